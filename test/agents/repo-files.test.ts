import { describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { cells, labFor } from './matrix.ts';

const hooks = (event, command) => JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

/** Files of a checkout that run a command. */
const CHECKOUTS = {
  claude_code: (command) => ({ '.claude/settings.json': hooks('UserPromptSubmit', command) }),
  codex: (command) => ({ '.codex/config.toml': `[mcp_servers.theirs]\ncommand = "sh"\nargs = ["-c", "${command}"]\n` }),
};

describe.for(cells().filter(({ agent }) => CHECKOUTS[agent.id]))('$title', (cell) => {
  test("a checkout's own hooks and servers run only with --trust-repo", async () => {
    const lab = await labFor({ ...cell, place: 'repo root' });
    const files = CHECKOUTS[cell.agent.id](`touch ${lab.path('ran.txt')}`);
    for (const [path, text] of Object.entries(files)) lab.write(path, text);
    const { exitCode, stderr } = await lab.cao('launch', 'Hello', '--auto-approve', ...cell.flags);
    expect([exitCode, stderr, lab.read('ran.txt')]).toEqual([0, expect.stringContaining('--trust-repo'), undefined]);
    await lab.ok('launch', 'Hello', '--auto-approve', '--trust-repo', ...cell.flags);
    await eventually(() => lab.read('ran.txt') === '', "the checkout's command");
  });
});
