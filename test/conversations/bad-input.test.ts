import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recentHookFailures } from '../../src/conversations/failures.ts';
import { CLAUDE, withHooks } from './support.ts';

const VALID = '{"session_id":"c1"}';

function setUp(options) {
  const box = withHooks(options);
  box.env.TMPDIR = box.root;
  for (const name of ['HOME', 'TMPDIR', 'XDG_STATE_HOME']) vi.stubEnv(name, box.env[name]);
  onTestFinished(() => vi.unstubAllEnvs());
  box.start = (input, more) => box.cao('hook', CLAUDE, 'SessionStart', { input, ...more });
  box.filesOutside = (state) =>
    readdirSync(box.root, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
      .filter((path) => !path.startsWith(`${state}/`));
  return box;
}

test.for([
  ['empty input', () => '', 'is empty'],
  ['malformed input', () => '{"session_id":', 'not a JSON object'],
  ['a list', () => '[]', 'not a JSON object'],
  ['huge input', () => JSON.stringify({ session_id: 'c1', prompt: 'x'.repeat(40 << 20) }), 'larger than 32 MiB'],
  ['an id that is a number', () => '{"session_id":7}', 'names no conversation'],
  ['an id that climbs', () => '{"session_id":"../../../x"}', '"../../../x" is not a conversation id'],
])('%s exits 0 in silence, and is only logged', async ([, input, logged]) => {
  const box = setUp();
  const before = box.filesOutside(box.state);
  expect(await box.start(input())).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(recentHookFailures(box.state)).toEqual([expect.stringContaining(logged)]);
  expect(readdirSync(box.state)).toEqual(['hooks.log']);
  expect(box.filesOutside(box.state)).toEqual(before);
});

test('input that has a byte order mark, is large, or is never closed is taken', async () => {
  const box = setUp();
  const open = new PassThrough();
  open.write('{"session_id":"c3"}');
  await box.start(`\ufeff${VALID}`);
  await box.start(JSON.stringify({ session_id: 'c2', prompt: 'é'.repeat(2 << 20) }));
  await box.start(open);
  expect((await box.json('conversations')).map(({ id }) => id)).toEqual(['c1', 'c2', 'c3']);
  expect(recentHookFailures(box.state)).toEqual([]);
});

test('outside a repository, the conversation and one note of it go in the state folder of the user', async () => {
  const box = setUp();
  const state = join(box.home, '.local/state/cao');
  const before = box.filesOutside(state);
  box.cwd = box.home;
  for (const _ of [1, 2]) expect(await box.start(VALID)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await box.conversation()).toMatchObject({ worktree: box.home });
  expect(box.filesOutside(state)).toEqual(before);
  for (const root of [state, box.state])
    expect(recentHookFailures(root)).toEqual([expect.stringContaining('is in no repository')]);
});

test.for([[['.git']], [['.git', '../home']]])(
  'with %j read-only, the banner still shows and the failure is logged',
  async ([folders]) => {
    const box = setUp({ unprivileged: true });
    for (const folder of folders) chmodSync(box.path(folder), 0o500);
    const result = await box.start(VALID);
    for (const folder of folders) chmodSync(box.path(folder), 0o700);
    expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('cao is tracking'), stderr: '' });
    // The log is read only by its owner.
    const getuid = vi.spyOn(process, 'getuid').mockReturnValue(box.user.uid ?? process.getuid());
    onTestFinished(() => getuid.mockRestore());
    expect(recentHookFailures(box.state).at(-1)).toMatch(/hook claude_code SessionStart: EACCES/);
  },
);
