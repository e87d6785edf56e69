import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fold } from '../../src/conversations/fold.ts';
import { agentAt, chooseOwner } from '../../src/conversations/ownership.ts';
import { CLAUDE, CODEX, CURSOR, GEMINI, withHooks } from './support.ts';

const KNOWN = [CLAUDE, CURSOR];
const ROOTS = [
  { agent: CLAUDE, folder: '/home/u/.claude/projects' },
  { agent: CURSOR, folder: '/home/u/.cursor/projects' },
];
const ownerOf = (box, id) => fold(box.store(id).records()).owner;

describe('the markers', () => {
  test('a stored hint reads back, and a missing one reads as empty', () => {
    const box = withHooks();
    expect(box.store().hint()).toBe('');
    box.store().claimHint(CURSOR, KNOWN);
    expect(box.store().hint()).toBe(CURSOR);
    expect(box.read('.git/cao/conversations/c1.agent')).toBe(CURSOR);
  });

  test('the second claim is told that it lost, and changes nothing', () => {
    const store = withHooks().store();
    expect([CURSOR, CLAUDE].map((agent) => store.claimHint(agent, KNOWN))).toEqual([true, false]);
    expect(store.hint()).toBe(CURSOR);
  });

  test.for(['', 'unknown'])('a claim as %j leaves no file', async (agent) => {
    const box = withHooks();
    expect(box.store().claimHint(agent, KNOWN)).toBe(false);
    await box.hook(agent, 'SessionStart');
    expect(existsSync(join(box.state, 'conversations'))).toBe(false);
  });

  test('an id that could leave the folder is refused by both claims', () => {
    const box = withHooks();
    for (const id of ['../x', '..', 'a/b', 'a\\b', '', 'a\0', 'a\n']) {
      expect(() => box.store(id).claimHint(CLAUDE, KNOWN)).toThrow('is not a conversation id');
      expect(() => box.store(id).claimBanner(CLAUDE)).toThrow('is not a conversation id');
    }
  });

  test('the banner is won once, and again after clearing, which also removes the hint', async () => {
    const box = withHooks();
    const store = box.store();
    store.claimHint(CLAUDE, KNOWN);
    expect([store.claimBanner(CLAUDE), store.claimBanner(CLAUDE)]).toEqual([true, false]);
    await box.ok('conversations', '--clear', 'c1');
    expect((await box.cao('conversations', '--clear', 'c1')).exitCode).toBe(5);
    expect([store.hint(), store.claimBanner(CLAUDE)]).toEqual(['', true]);
  });

  test("a start stores the hint, and a second agent's start leaves it alone", async () => {
    const box = withHooks();
    await box.hook(CURSOR, 'sessionStart');
    await box.hook(CLAUDE, 'SessionStart');
    expect(box.store().hint()).toBe(CURSOR);
  });

  test('the first agent that can show the banner does, in its own form', async () => {
    const box = withHooks();
    expect(await box.hook(CURSOR, 'sessionStart')).toBe('');
    expect(JSON.parse(await box.hook(CLAUDE, 'SessionStart')).systemMessage).toMatch(/^cao is tracking/);
    expect(await box.hook(CODEX, 'SessionStart')).toBe('');
    expect(await box.hook(GEMINI, 'SessionStart', { session_id: 'c2' })).toMatch(/^cao is tracking/);
    expect(await box.hook(GEMINI, 'SessionStart', { session_id: 'c2' })).toBe('');
  });
});

describe('the choice of owner', () => {
  test.for([
    ['/home/u/.cursor/projects/repo/c1.jsonl', CURSOR],
    ['/home/u/.cursor/projects', CURSOR],
    ['/home/u/.cursor/projects/..c1', CURSOR],
    ['/home/u/.cursor/projects-old/c1.jsonl', undefined],
    ['/home/u/.cursor/projects/../c1.jsonl', undefined],
    ['/home/u/.Cursor/projects/c1.jsonl', undefined],
    ['', undefined],
  ])('%j is evidence of %s', ([path, agent]) => expect(agentAt(path, ROOTS, 'linux')).toBe(agent));

  test('case is ignored on Windows', () => {
    const roots = [{ agent: CURSOR, folder: 'C:\\Users\\U\\.cursor' }];
    expect(agentAt('c:\\users\\u\\.Cursor\\c1.jsonl', roots, 'win32')).toBe(CURSOR);
    expect(agentAt('D:\\Users\\U\\.cursor\\c1.jsonl', roots, 'win32')).toBeUndefined();
  });

  test.for([
    ['a path beats the hint', undefined, '/home/u/.cursor/projects/c1', CLAUDE, CURSOR],
    ['with no path, the hint decides', undefined, undefined, CURSOR, CURSOR],
    ['an unrelated path leaves the firing agent', undefined, '/tmp/c1', undefined, CLAUDE],
    ['so does its own path', undefined, '/home/u/.claude/projects/c1', undefined, CLAUDE],
    ['a path that disagrees replaces the owner', CLAUDE, '/home/u/.cursor/projects/c1', CLAUDE, CURSOR],
    ['one that agrees does not', CURSOR, '/home/u/.cursor/projects/c1', CLAUDE, CURSOR],
    ['nor does an absent one', CURSOR, undefined, CLAUDE, CURSOR],
  ])("in Claude's hook, %s", ([, known, path, hint, owner]) => {
    expect(chooseOwner(known, { agent: CLAUDE, hint, evidence: agentAt(path, ROOTS) })).toBe(owner);
  });

  test("Claude's turn with no path is saved as the hint's", async () => {
    const box = withHooks();
    await box.hook(CURSOR, 'sessionStart');
    await box.hook(CLAUDE, 'UserPromptSubmit');
    expect(ownerOf(box)).toBe(CURSOR);
  });

  test('a later turn repairs the owner and the stored path', async () => {
    const box = withHooks();
    await box.hook(CLAUDE, 'UserPromptSubmit', { transcript_path: box.paths[CLAUDE] });
    expect(await box.conversation()).toMatchObject({ provider: CLAUDE, transcript_path: box.paths[CLAUDE] });
    await box.hook(CLAUDE, 'UserPromptSubmit', { transcript_path: box.paths[CURSOR] });
    expect(await box.conversation()).toMatchObject({ provider: CURSOR, transcript_path: box.paths[CURSOR] });
  });

  test('first turns that race against a wrong hint end with Cursor', async () => {
    const box = withHooks();
    const cursorTurn = () => box.hook(CURSOR, 'beforeSubmitPrompt', { transcript_path: box.paths[CURSOR] });
    await box.hook(CLAUDE, 'SessionStart');
    await Promise.all([box.hook(CLAUDE, 'UserPromptSubmit'), cursorTurn()]);
    await cursorTurn();
    expect(ownerOf(box)).toBe(CURSOR);
  });

  test("cursor_version is proof of Cursor, and the project's variable proves nothing", async () => {
    const box = withHooks();
    const payload = { session_id: undefined, conversation_id: 'c1', cursor_version: '2026.1', transcript_path: null };
    await box.hook(CLAUDE, 'SessionStart');
    await box.hook(CLAUDE, 'UserPromptSubmit', payload);
    await box.hook(GEMINI, 'BeforeAgent', { session_id: 'c2' }, { env: { CLAUDE_PROJECT_DIR: box.repo } });
    expect([ownerOf(box), ownerOf(box, 'c2')]).toEqual([CURSOR, GEMINI]);
  });

  test.for([
    [CURSOR, 'CURSOR_DATA_DIR', 'projects'],
    [CODEX, 'CODEX_HOME', 'archived_sessions'],
    [GEMINI, 'GEMINI_CLI_HOME', '.gemini/tmp'],
    [CLAUDE, 'CLAUDE_CONFIG_DIR', 'projects'],
  ])('the root of %s is found through %s and a link', async ([agent, variable, root]) => {
    const box = withHooks();
    const [real, link] = [box.path('../real'), box.path('../link')];
    mkdirSync(real);
    symlinkSync(real, link);
    const firing = agent === CLAUDE ? CODEX : CLAUDE;
    const payload = { transcript_path: join(real, root, 'a/c1.jsonl') };
    await box.hook(firing, 'UserPromptSubmit', payload, { env: { [variable]: link } });
    expect(ownerOf(box)).toBe(agent);
  });
});

describe('forwarded events', () => {
  const EVENTS = ['Stop', 'PreCompact', 'SubagentStart', 'SubagentStop', 'PostModelSwitch', 'SessionEnd'];

  test("are not mistaken for the owner's own where a long log no longer shows who that is", async () => {
    const box = withHooks();
    await box.hook(CURSOR, 'beforeSubmitPrompt', { cursor_version: '2026.1' });
    const at = new Date().toISOString();
    for (let turn = 0; turn < 200; turn++) box.store().append({ at, type: 'turn-start', agent: CLAUDE });
    await box.hook(CLAUDE, 'Stop');
    expect(await box.conversation()).toMatchObject({ provider: CURSOR, status: 'active' });
    await box.hook(CURSOR, 'stop');
    expect(await box.conversation()).toMatchObject({ provider: CURSOR, status: 'idle' });
  });

  test("leave another agent's conversation unchanged", async () => {
    const box = withHooks();
    await box.hook(CURSOR, 'beforeSubmitPrompt', { model: 'first' });
    const before = [await box.conversation(), box.store().records()];
    for (const event of EVENTS) await box.hook(CLAUDE, event, { model: 'second', cursor_version: '2026.1' });
    expect([await box.conversation(), box.store().records()]).toEqual(before);
    expect(before[0]).toMatchObject({ provider: CURSOR, status: 'active', model: 'first', ended_at: null });
  });

  test.for([
    ['from the owner', CLAUDE, 'UserPromptSubmit'],
    ["with only another agent's hint", CURSOR, 'sessionStart'],
    ['with no state', CLAUDE, 'Notification'],
  ])('are handled %s', async ([, agent, opening]) => {
    const box = withHooks();
    await box.hook(agent, opening);
    const before = box.store().records().length;
    for (const event of EVENTS) await box.hook(CLAUDE, event, { model: 'second' });
    expect(box.store().records()).toHaveLength(before + EVENTS.length);
    expect(await box.conversation()).toMatchObject({ status: 'ended', model: 'second', ended_at: expect.any(String) });
  });

  test('are handled when the state is unreadable', async () => {
    const box = withHooks();
    box.write('.git/cao/conversations/c1.jsonl', '{"type":7}\n\0\0{"at":"2026-01-01T00:00:00Z","ty');
    await box.hook(CLAUDE, 'SessionEnd');
    expect(await box.conversation()).toMatchObject({ status: 'ended' });
  });

  test("a non-owner's turn start is handled, and counts once with the owner's", async () => {
    const box = withHooks();
    await box.hook(CURSOR, 'beforeSubmitPrompt', { generation_id: 'g1' });
    await box.hook(CLAUDE, 'UserPromptSubmit', { generation_id: 'g2' });
    expect(fold(box.store().records())).toMatchObject({ owner: CURSOR, turn: 'g2', turns: 2 });
    await box.hook(CURSOR, 'beforeSubmitPrompt', { generation_id: 'g2' });
    expect(await box.conversation()).toMatchObject({ provider: CURSOR, turns: 2 });
  });
});

test('200 rounds of racing hooks each end with the right owner, one turn and one banner', async () => {
  const box = withHooks();
  for (let round = 0; round < 200; round++) {
    const evidence = round % 2 ? { cursor_version: '2026.1' } : { transcript_path: box.paths[CURSOR] };
    const payload = { session_id: `c${round}`, generation_id: 'g1' };
    const hooks = [
      [CLAUDE, 'SessionStart', payload],
      [CLAUDE, 'SessionStart', payload],
      [CURSOR, 'sessionStart', payload],
      [CLAUDE, 'UserPromptSubmit', payload],
      [CURSOR, 'beforeSubmitPrompt', { ...payload, ...evidence }],
    ];
    const order = [...hooks.slice(round % 5), ...hooks.slice(0, round % 5)];
    const printed = await Promise.all(order.map((hook) => box.hook(...hook)));
    expect(printed.filter(Boolean)).toHaveLength(1);
  }
  const outcomes = (await box.json('conversations')).map(({ provider, turns }) => `${provider} ${turns}`);
  expect(outcomes).toEqual(Array(200).fill(`${CURSOR} 1`));
}, 300_000);
