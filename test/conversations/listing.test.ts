import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fold } from '../../src/conversations/fold.ts';
import { SILENCE_LIMIT_MS, statusOf } from '../../src/conversations/status.ts';
import { eventually } from '../support/eventually.ts';
import { CLAUDE, CODEX, CURSOR, GEMINI, withHooks } from './support.ts';

const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);

test.for([
  ['turn-start:a turn-end:a turn-start:b', 2, true],
  ['turn-end:a turn-start:a', 1, false],
  ['turn-start:a turn-start:a turn-end:a turn-start:b turn-end:a', 2, true],
  ['turn-start:a turn-end:a turn-start:b turn-end:b turn-start:a', 2, false],
  ['turn-start:a compaction start', 1, true],
  ['turn-start:a resumed:b turn-end:b', 1, false],
  ['turn-start:a end start', 1, false],
  ['turn-start turn-start::installed turn-end turn-start::installed turn-start', 2, true],
])('the hooks "%s" make %i turns, and working is %s', ([hooks, turns, working]) => {
  const records = hooks.split(' ').map((hook) => {
    const [type, turn, installed] = hook.split(':');
    return { at: '', agent: CLAUDE, type, turn: turn || undefined, installed };
  });
  expect(fold(records)).toMatchObject({ turns, working });
  expect(fold(records).endedAt).toBeUndefined();
});

test.for([
  [{ alive: undefined }, 'active'],
  [{ alive: false }, 'ended'],
  [{ activity: 'idle' }, 'idle'],
  [{ silentMs: SILENCE_LIMIT_MS + 1 }, 'ended'],
  [{ silentMs: SILENCE_LIMIT_MS + 1, inTerminal: true }, 'active'],
  [{ silentMs: SILENCE_LIMIT_MS + 1, activity: 'background' }, 'active'],
])('a turn with no end and the signs %j is %s', ([signs, status]) => {
  expect(statusOf({ working: true }, { alive: true, silentMs: 0, ...signs })).toBe(status);
});

test('a conversation in a linked worktree has the JSON of the contract, wherever its hook runs', async () => {
  const box = withHooks();
  box.git('worktree', 'add', '-q', '../linked');
  const worktree = box.path('../linked');
  const payload = { model: 'm1', workspace_roots: [join(worktree, 'sub')], transcript_path: box.paths[CURSOR] };
  const statuses = [];
  for (const event of ['sessionStart', 'beforeSubmitPrompt', 'stop', 'sessionEnd']) {
    await box.hook(CURSOR, event, payload, { cwd: box.home });
    statuses.push((await box.conversation()).status);
  }
  expect(statuses).toEqual(['idle', 'active', 'idle', 'ended']);
  expect(await box.conversation()).toEqual({
    id: 'c1',
    provider: CURSOR,
    model: 'm1',
    status: 'ended',
    turns: 1,
    worktree,
    transcript_path: box.paths[CURSOR],
    terminal_id: null,
    started_at: TIME,
    last_active: TIME,
    ended_at: TIME,
  });
});

test('an agent that is killed ends its conversation, and resuming opens it again', async () => {
  const box = withHooks();
  const script = `require('child_process').execSync('cao hook codex UserPromptSubmit; true', { input: '{"session_id":"c1"}' });
    setInterval(() => {}, 1000);`;
  const agent = box.run(process.execPath, ['-e', script]);
  await eventually(async () => (await box.conversation())?.status === 'active', 'the turn to start');
  agent.kill('SIGKILL');
  await agent;
  expect(await box.ok('status')).toBe('');
  expect(await box.conversation()).toMatchObject({ status: 'ended', ended_at: TIME });
  expect(readdirSync(join(box.state, 'conversations/open'))).toEqual([]);
  await box.hook(CODEX, 'SessionStart');
  expect(await box.ok('status')).toMatch(/^c1 +codex +- +idle +1 /m);
});

test("a turn that the transcript shows was cancelled is over, but an earlier turn's mark does not count", async () => {
  const box = withHooks();
  const cancelled = '{"type":"info","content":"Request cancelled."}\n';
  const transcript_path = box.write(box.paths[GEMINI], cancelled);
  await box.hook(GEMINI, 'BeforeAgent', { transcript_path });
  expect((await box.conversation()).status).toBe('active');
  appendFileSync(transcript_path, cancelled);
  expect((await box.conversation()).status).toBe('idle');
});

test('status shows each agent once, and its --json and -q stay about terminals', async () => {
  const box = withHooks();
  const id = await box.ok('launch', '--provider', 'demo', '--name', 'dev');
  await box.ok('send', 'dev', 'hello');
  await box.hook(CLAUDE, 'UserPromptSubmit', { model: 'm\x1b[31m\n1' }, { env: { CAO_TERMINAL_ID: id } });
  expect((await box.ok('status')).split('\n')).toEqual([
    expect.stringMatching(/^ID /),
    expect.stringMatching(/ dev /),
    '',
    expect.stringMatching(/^CONVERSATION /),
    expect.stringMatching(/^c1 +claude_code +m 1 +active +1 /),
  ]);
  expect(await box.ok('status', '-q')).toBe('completed');
  expect(await box.json('status')).toMatchObject([{ id }]);
  expect(await box.json('conversations')).toMatchObject([
    { provider: 'demo', turns: 1, terminal_id: id },
    { id: 'c1', terminal_id: null },
  ]);
});
