import { Sandbox } from '../test/support/sandbox.ts';
import { launchDemos, median, medians, ms, peakMiB, printTable, runSync, timed, times } from './measure.ts';

const RUNS = 101;
const FLEETS = [1, 100, 300];

export async function benchStatus() {
  const box = new Sandbox();
  try {
    const cao = `${box.bin}/cao`;
    await box.ok('launch', 'hello', '--provider', 'demo', '--name', 'dev');
    const { pane } = await box.terminal('dev');
    const [bare, status] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      bare.push(await timed(() => runSync(box, `${box.bin}/tmux`, ['capture-pane', '-p', '-e', '-t', pane])));
      status.push(await timed(() => runSync(box, cao, ['status'])));
    }
    const memory = `${(await peakMiB(box, [cao, 'status'])).toFixed(0)} MiB`;
    printTable(
      ['Median', 'capture-pane', 'cao', 'Ratio', 'Peak memory'],
      [['status of one terminal', ms(median(bare)), ms(median(status)), times(median(status), median(bare)), memory]],
    );
  } finally {
    await box.dispose();
  }
}

/** Each fleet has a repository and a tmux server of its own, and every terminal has had a turn. */
export async function benchScale() {
  const boxes = FLEETS.map(() => new Sandbox());
  const cao = (box, ...args) => runSync(box, `${box.bin}/cao`, args);
  try {
    for (const [index, box] of boxes.entries()) {
      await launchDemos(box, FLEETS[index]);
      for (const { id } of await box.json('status')) cao(box, 'send', id, 'hello');
      if (cao(box, 'status', '-q') !== 'completed\n'.repeat(FLEETS[index])) throw new Error('A status is wrong.');
    }
    const taken = await medians(
      31,
      boxes.map((box) => () => timed(() => cao(box, 'status'))),
    );
    printTable(
      ['Terminals', 'cao status', 'Of one'],
      FLEETS.map((count, index) => [count, ms(taken[index]), times(taken[index], taken[0])]),
    );
  } finally {
    for (const box of boxes) await box.dispose();
  }
}
