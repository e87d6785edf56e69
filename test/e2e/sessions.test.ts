import { expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { sandbox, withDemo } from '../support/fixtures.ts';

const launch = (box, ...flags) => box.ok('launch', '--provider', 'demo', ...flags);

test('a target is an id, a name, SESSION/NAME, a session or an id prefix', async () => {
  const box = sandbox();
  const [first, second] = (await launch(box, '--agents', 'developer,developer', '--session-name', 'a')).split('\n');
  const other = await launch(box, '--session-name', 'b');
  const ids = async (target) => (await box.json('status', target)).map(({ id }) => id);
  expect(await Promise.all([first, 'developer-2', 'b/developer', 'cao-a', 'a', other.slice(0, 6)].map(ids))).toEqual([
    [first],
    [second],
    [other],
    [first, second],
    [first, second],
    [other],
  ]);
  expect((await box.json('send', 'a', 'hi')).terminal_id).toBe(first);
  expect(await box.cao('status', 'developer')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(other) });
  await box.ok('shutdown', '--session', 'a');
  expect(await ids('developer')).toEqual([other]);
});

test('a session name in use is refused, unless --join adds to it', async () => {
  const box = await withDemo('--session-name', 's');
  expect((await box.cao('launch', '--provider', 'demo', '--session-name', 's')).exitCode).toBe(2);
  await launch(box, '--session-name', 's', '--join');
  expect(await box.tmux('list-windows', '-t', 'cao-s', '-F', '#W')).toBe('dev\ndeveloper');
});

test('20 launches at once on empty state are all recorded', async () => {
  const box = sandbox();
  const ids = await Promise.all(Array.from({ length: 20 }, () => launch(box)));
  expect((await box.json('status')).map(({ id }) => id).sort()).toEqual(ids.sort());
  expect((await box.tmux('list-panes', '-a', '-F', '#{@cao_terminal}')).split('\n').sort()).toEqual(ids);
});

test("a user's tmux config and a missing locale change nothing", async () => {
  const box = sandbox();
  box.useTmuxConfig('test/support/tmux.conf');
  box.env.LANG = undefined;
  const [first, ...others] = (await launch(box, '--agents', 'developer,developer,developer')).split('\n');
  await box.ok('shutdown', first);
  for (const id of others) expect(await box.ok('send', id, `für ${id}`)).toBe(`You said: für ${id}`);
});

test('after tmux restarts, a pane with the same id is not taken for the terminal', async () => {
  const box = await withDemo();
  const { pane } = await box.terminal('dev');
  await box.tmux('kill-server');
  await eventually(() => box.processes().length === 0, 'tmux to end');
  expect(await box.openSession('sh')).toBe(pane);
  expect((await box.cao('send', 'dev', 'touch ran.txt')).exitCode).toBe(4);
  await box.ok('shutdown', 'dev');
  expect([box.read('ran.txt'), await box.tmux('list-panes', '-a', '-F', '#{pane_id}')]).toEqual([undefined, pane]);
});

test('CAO_TMUX_SOCKET names a private server, which is remembered', async () => {
  const box = sandbox();
  await launch(box, '--name', 'dev', { env: { CAO_TMUX_SOCKET: 'private' } });
  expect([await box.tmux('ls'), await box.ok('send', 'dev', 'hi')]).toEqual(['', 'You said: hi']);
});

test('a torn journal record harms no other', async () => {
  const box = await withDemo();
  await box.ok('send', 'dev', 'before');
  await box.run('sh', ['-c', `printf '\\n{"type":"que' >>.git/cao/terminals/${box.id}/journal`]);
  await box.ok('send', 'dev', 'after');
  expect((await box.json('output', 'dev', '--all')).map(({ reply }) => reply)).toEqual([
    'You said: before',
    'You said: after',
  ]);
});

test('on a terminal, launch asks once and attaches', async () => {
  const box = sandbox();
  const outer = (...args) => box.tmux('-L', 'outer', ...args);
  const shows = (text) => eventually(async () => (await outer('capture-pane', '-p')).includes(text), `"${text}"`);
  await box.openSession('unset TMUX; cao launch hello --provider demo; cat', {
    socket: 'outer',
    flags: ['-x', '120', '-y', '30'],
  });
  await shows(`Folder: ${box.repo}`);
  await shows('[Y/n]');
  expect(await box.json('status')).toEqual([]);
  await outer('send-keys', 'y', 'Enter');
  await shows('You said: hello');
  await outer('send-keys', await box.tmux('show', '-gv', 'prefix'), 'd');
  await shows('The agents run on');
  expect(await box.ok('status', '-q')).toBe('completed');
});
