import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Agent, drawEntries } from './kit/agent.mjs';
import { startServers } from './kit/mcp.mjs';
import { columns, cut, readFlags, refuse, rule, wrap } from './kit/terminal.mjs';
import { builtIn, fire } from './kit/tools.mjs';

const { values, positionals } = readFlags({
  ...Object.fromEntries(
    ['model', 'provider', 'toolsets', 'resume', 'source', 'profile'].map((name) => [name, 'string']),
  ),
  yolo: 'boolean',
  'accept-hooks': 'boolean',
});
if (positionals[0] !== 'chat') refuse('hermes: error: this stand-in only has `chat`');

const path = join(process.env.HERMES_HOME ?? join(process.env.HOME, '.hermes'), 'config.yaml');
const config = existsSync(path) ? parse(readFileSync(path, 'utf8')) : {};
const session_id = randomUUID();
const report = (event, extra) =>
  fire(values['accept-hooks'] ? config.hooks?.[event] : [], { hook_event_name: event, session_id, extra });

const edge = (start, end = '') => start.padEnd(columns() - 1 - end.length, '─') + end;
const kinds = {
  user: ({ text }) => [...cut(`● ${text}`), ''],
  note: ({ text }) => [...wrap(text, '  '), ''],
  reply: ({ text }) => [edge(' ─  ⚕ Hermes  '), ...wrap(text, '     '), ''],
  done: () => [edge(' '), ''],
  tool: ({ tool, text }) => wrap(`${tool.name} ${text}`, '    ', '  ┊ '),
  error: ({ text }) => [...cut(`Error: ${text}`), ''],
  interrupted: () => ['⚡ Interrupted', ''],
};

function drawDialog({ labels, selected, about }) {
  const rows = labels.map((label, index) => `${index === selected ? '❯' : ' '} ${label}`);
  const lines = cut(['Dangerous Command', about.text, '', ...rows].join('\n'), columns() - 5);
  return [edge('╭', '╮'), ...lines.map((line) => `│ ${line.padEnd(columns() - 5)} │`), edge('╰', '╯')];
}

function drawBox({ turn, draft, dialog }) {
  const bar = ` ${values.model ?? 'stand-in'} │ 1K/1M │ [░░░░░░░░░░] 1% │ 5s │ ${turn ? '⏱' : '⏲'} 1s`;
  const lines = draft.split('\n').length;
  const typed = lines > 5 || draft.length > 800 ? `[Pasted text #1: ${lines} lines]` : draft;
  const line =
    turn && !dialog ? `⚕ ❯ ${typed || 'msg=interrupt · /queue · /bg · /steer · Ctrl+C cancel'}` : `❯ ${typed}`;
  return [bar.slice(0, columns() - 1), rule(), ...cut(line), rule(), ''];
}

const agent = new Agent({
  stopKey: 'C-c',
  choices: { 'Allow once': 'once', 'Allow always': 'always', Reject: 'no' },
  onPrompt: (user_message) => report('pre_llm_call', { user_message }),
  async onEnd({ reply, failed, interrupted = false }) {
    if (reply !== undefined) await report('post_llm_call', { assistant_response: reply });
    await report('on_session_end', { completed: reply !== undefined, failed: Boolean(failed), interrupted });
  },
  draw: (state) => [
    'A stand-in for Hermes Agent.',
    '',
    ...drawEntries(state, kinds),
    ...(state.dialog ? drawDialog(state.dialog) : []),
    ...drawBox(state),
  ],
});
const servers = Object.entries(config.mcp_servers ?? {}).map(([name, server]) => [
  name,
  { ...server, timeout: (server.timeout ?? 120) * 1000 },
]);
const tools = [
  ...builtIn({ shell: 'terminal', read: 'read_file', write: 'write_file' }),
  ...(await startServers(Object.fromEntries(servers))),
];
agent.ready({
  system: process.env.HERMES_EPHEMERAL_SYSTEM_PROMPT ?? '',
  tools: tools.map((tool) => ({ ...tool, trusted: values.yolo || tool.kind !== 'shell' })),
});
