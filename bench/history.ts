import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../test/support/sandbox.ts';
import { medians, ms, printTable, runSync, timed, times } from './measure.ts';

const TURNS = Number(process.env.CAO_BENCH_TURNS ?? 10_000);
// Enough to fill the pane, so that both terminals have as much on screen to read.
const FIRST_TURNS = 20;
const RUNS = 101;
// The courier and the last hook work on after a reply.
const REST_MS = 50;

/** One terminal that has had few turns beside one that has had many, all of them real sends. */
export async function benchHistory() {
  const boxes = [new Sandbox(), new Sandbox()];
  const cao = (box, ...args) => runSync(box, `${box.bin}/cao`, args);
  function send(box, text) {
    if (cao(box, 'send', 'dev', text) !== `You said: ${text}\n`) throw new Error('cao returned the wrong reply.');
  }
  try {
    for (const [index, box] of boxes.entries()) {
      await box.ok('launch', '--provider', 'demo', '--name', 'dev');
      for (let turn = 0; turn < [FIRST_TURNS, TURNS][index]; turn++) send(box, `Turn ${turn}`);
    }
    const rows = [];
    for (const [name, work] of Object.entries({
      send: (box) => send(box, 'Again'),
      status: (box) => cao(box, 'status'),
    })) {
      const [first, last] = await medians(
        RUNS,
        boxes.map((box) => () => sleep(REST_MS).then(() => timed(() => work(box)))),
      );
      rows.push([name, ms(first), ms(last), times(last, first)]);
    }
    printTable(['Median', `After ${FIRST_TURNS} turns`, `After ${TURNS}`, 'Ratio'], rows);
  } finally {
    for (const box of boxes) await box.dispose();
  }
}
