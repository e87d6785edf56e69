import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sandbox } from '../support/fixtures.ts';
import { Sandbox } from '../support/sandbox.ts';

let box: Sandbox;
beforeAll(async () => {
  box = new Sandbox();
  await box.ok('launch', '--provider', 'demo', '--name', 'dev');
  box.write('large.txt', 'x'.repeat(1024 * 1024 + 1));
  box.write('latin1.txt', Buffer.from([0x63, 0x61, 0x66, 0xe9]));
  box.write('broken.md', '---\nname: a\nmodel: [b\n---\nText');
});
afterAll(() => box.dispose());

/** One line, with a cause and then a next step. */
const ONE_LINE = /^cao: .+[.?)] [A-Z].+$/;

test.for([
  ['launch --provider nope', 2, 'usage', 'claude_code'],
  ['launch --provider demo --agents nope', 2, 'usage', 'developer'],
  ['launch --provider demo --agents missing.md', 2, 'usage', 'does not exist'],
  ['launch --provider demo --agents broken.md', 2, 'usage', 'broken.md:'],
  ['launch --provider demo --session-name a.b', 2, 'usage', 'session name'],
  ['launch --provider demo --name a:b', 2, 'usage', 'terminal name'],
  ['launch --provider demo --env NOVALUE', 2, 'usage', 'NAME=value'],
  ['launch --provider demo --working-directory nowhere', 2, 'usage', 'not a folder'],
  ['launch --provider demo --ask --yolo', 2, 'usage', '--ask'],
  ['launch --provider demo --ready-timeout soon', 2, 'usage', '90s'],
  ['launch', 2, 'usage', '--provider'],
  ['launch --provider codex', 1, 'not_installed', 'npm install'],
  ['send nobody hi', 5, 'not_found', 'cao status'],
  ['status ../../x', 5, 'not_found', 'cao status'],
  ['send dev', 2, 'usage', 'no message'],
  ['send dev -', 2, 'usage', 'empty'],
  ['send dev --message=\t', 2, 'usage', 'empty'],
  ['send dev --file large.txt', 2, 'usage', '1 MiB'],
  ['send dev --file /dev/zero', 2, 'usage', '1 MiB'],
  ['send dev --file latin1.txt', 2, 'usage', 'UTF-8'],
  ['send dev hi --timeout 5x', 2, 'usage', 'not a duration'],
  ['send dev hi --timeout=-1', 2, 'usage', 'not a duration'],
  ['send dev hi --nope', 2, 'usage', '--nope'],
  ['answer dev yes', 2, 'usage', 'no open question'],
  ['key dev Entre', 2, 'usage', 'not a key'],
  ['attach dev', 2, 'usage', 'needs a terminal'],
  ['shutdown', 2, 'usage', '--all'],
  ['explain', 2, 'usage', '--screen'],
  ['status -C nowhere', 2, 'usage', 'not a folder'],
])('cao %s exits %i', async ([line, exitCode, code, named]) => {
  const result = await box.cao(...line.split(' '), '--json');
  expect(result.stderr).toMatch(ONE_LINE);
  expect(result.stderr).toContain(named);
  expect([result.exitCode, JSON.parse(result.stdout)]).toEqual([
    exitCode,
    { error: { code, message: result.stderr.slice(5) } },
  ]);
  expect(await box.json('status')).toMatchObject([{ name: 'dev', turn: null }]);
});

test('an endless message on standard input is refused', async () => {
  const { exitCode, stderr } = await box.run('sh', ['-c', 'yes | cao send dev -']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('larger than 1 MiB')]);
});

test('a missing tmux is named, with how to get it', async () => {
  const bare = sandbox();
  rmSync(`${bare.bin}/tmux`);
  const { exitCode, stderr } = await bare.cao('launch', '--provider', 'demo', { env: { PATH: bare.bin } });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^cao: tmux was not found\. Install it .*$/)]);
});

test('state of a newer format is refused, and left as it is', async () => {
  const newer = sandbox();
  newer.write('.git/cao/version', '99\n');
  expect((await newer.json('launch', '--provider', 'demo')).error).toMatchObject({
    code: 'state',
    message: expect.stringContaining('Upgrade'),
  });
  expect(newer.read('.git/cao/version')).toBe('99\n');
});

test.for(['', '{', '[]', '{"type":"end"}'])('a hook with the input %j exits 0 and prints nothing', async (input) => {
  const { id } = await box.terminal('dev');
  const result = await box.cao('hook', 'demo', 'event', { input, env: { CAO_TERMINAL_ID: id } });
  expect(result).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(await box.ok('status', '-q')).toBe('idle');
});

test("a repo's .env is not read", async () => {
  const repo = sandbox();
  repo.write('.env', 'CAO_PROVIDER=demo\n');
  expect((await repo.cao('launch')).exitCode).toBe(2);
});
