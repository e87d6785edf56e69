import { expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { withDemo } from '../support/fixtures.ts';
import { PROJECT } from '../support/sandbox.ts';

const BUILDS = { binary: ['cao'], bundle: [process.execPath, `${PROJECT}/dist/cao.mjs`] };
const couriers = (box) => box.processes().filter(({ command }) => / courier /.test(command));

test.for(Object.keys(BUILDS))("the %s's sender leaves a courier that needs no later command", async (build) => {
  const box = await withDemo();
  const { pane } = await box.terminal('dev');
  const [program, ...args] = BUILDS[build];
  expect((await box.run(program, [...args, 'send', 'dev', '--async', '--no-such-flag'])).exitCode).toBe(2);
  expect((await box.run(program, [...args, 'send', 'dev', '--async', 'hello'])).exitCode).toBe(0);
  await eventually(
    async () => (await box.tmux('capture-pane', '-p', '-t', pane)).includes('You said: hello'),
    'the reply',
  );
  await eventually(() => couriers(box).length === 0, 'the couriers to end');
});

test('a sender that is killed before it has a message leaves no courier', async () => {
  const box = await withDemo();
  const sender = box.cao('send', 'dev', '-', { stdin: 'pipe' });
  await eventually(() => couriers(box).length === 1, 'a courier to stand by');
  sender.kill('SIGKILL');
  await eventually(() => couriers(box).length === 0, 'it to end');
  expect(await box.terminal('dev')).toMatchObject({ turn: null });
});
