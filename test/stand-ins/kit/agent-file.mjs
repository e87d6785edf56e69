// What Q and Kiro share: the agent file, and the line-by-line interface.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { drawEntries } from './agent.mjs';
import { startServers } from './mcp.mjs';
import { cut, spinner } from './terminal.mjs';
import { builtIn, fire } from './tools.mjs';

export const readAgent = (folder, name) =>
  name ? JSON.parse(readFileSync(join(process.env.HOME, folder, `${name}.json`), 'utf8')) : { tools: ['*'] };

const isIn = (list = [], { name, server }) =>
  (server ? [`@${server}`, `@${server}/${name}`] : [name, '@builtin']).some((word) => list.includes(word));

export async function settingsOf(file, trustsAll) {
  const all = [
    ...builtIn({ shell: 'execute_bash', read: 'fs_read', write: 'fs_write' }),
    ...(await startServers(file.mcpServers)),
  ];
  const tools = all.filter((tool) => file.tools?.includes('*') || isIn(file.tools, tool));
  return {
    system: file.prompt ?? '',
    tools: tools.map((tool) => ({ ...tool, trusted: trustsAll || isIn(file.allowedTools, tool) })),
  };
}

export function hooksOf({ hooks = {} }, common = {}) {
  const report = (event, fields) => fire(hooks[event], { hook_event_name: event, ...common, ...fields });
  return {
    onPrompt: (prompt) => report('userPromptSubmit', { prompt }),
    onEnd: ({ reply }) => reply !== undefined && report('stop'),
  };
}

export function promptLook(product, name, trustsAll) {
  const prompt = `${name ? `[${name}] ` : ''}2% ${trustsAll ? '!' : ''}> `;
  const question = "\nAllow this action? Use 't' to trust this tool from now on. [y/n/t]:\n";
  const kinds = {
    user: ({ text }) => `${prompt}${text}\n`,
    note: ({ text }) => `${text}\n`,
    reply: ({ text }) => (text ? `> ${text}\n` : []),
    tool: ({ tool, text, answer, result }) => [
      `🛠️  Using tool: ${tool.name}\n ⋮\n ● ${text}`,
      ...(answer ? [question, `${prompt}${answer}`] : []),
      ...(result === undefined ? [] : [`\n${result}\n\n ⋮\n ● Completed in 0.1s\n`]),
    ],
    error: ({ text }) => `${product} is having trouble responding right now:\n   0: ${text}\n`,
    interrupted: () => '^C\n',
  };
  function bottom({ starting, dialog, turn, draft, entries }) {
    if (starting) return [`${spinner()} 0 of 1 mcp servers initialized. ctrl-c to start chatting now`];
    if (dialog || !turn) return [...(dialog ? [question] : []), prompt + draft];
    const last = entries.at(-1);
    return last.kind === 'user' || last.result !== undefined ? [`${spinner()} Thinking...`] : [];
  }
  return {
    stopKey: 'C-c',
    typedAnswers: true,
    choices: { y: 'once', n: 'no', t: 'always' },
    draw: (agent) =>
      cut([`Welcome to a stand-in for ${product}.\n`, ...drawEntries(agent, kinds), ...bottom(agent)].join('\n')),
  };
}
