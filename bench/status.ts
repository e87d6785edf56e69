import { Sandbox } from '../test/support/sandbox.ts';
import { median, ms, peakMiB, printTable, runSync, timed, times } from './measure.ts';

const RUNS = 101;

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
