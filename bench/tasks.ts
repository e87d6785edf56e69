import { Sandbox } from '../test/support/sandbox.ts';
import { median, ms, peakMiB, printTable, runSync, timed } from './measure.ts';

const ROUNDS = 9;
const SIZES = [10, 100, 1000];
const DEMO = ['--provider', 'demo', '--auto-approve'];

/** What `run` adds to a launch and a turn. Its own time includes the shutdown. */
async function overhead(box) {
  const samples = { launch: [], run: [], checked: [] };
  const cao = (...args) => timed(() => runSync(box, `${box.bin}/cao`, args));
  for (let round = 0; round < ROUNDS; round++) {
    samples.launch.push(await cao('launch', 'Go', ...DEMO));
    await cao('shutdown', '--all');
    samples.run.push(await cao('run', 'Go', ...DEMO));
    samples.checked.push(await cao('run', 'Go', ...DEMO, '--worktree', '--check', 'true'));
  }
  const floor = median(samples.launch);
  const row = (label, values) => [label, ms(median(values)), ms(median(values) - floor)];
  printTable(
    ['Demo agent', 'Median', 'Added'],
    [row('launch and turn', samples.launch), row('run', samples.run), row('run --worktree --check', samples.checked)],
  );
}

async function growth(box) {
  const rows = [];
  for (const size of SIZES) {
    const tasks = Array.from({ length: size }, (_, index) => ({ message: `Task ${index}`, agents: 'reviewer' }));
    const file = box.write('../tasks.yaml', JSON.stringify({ tasks }));
    const command = [`${box.bin}/cao`, 'run', '--tasks', file, '--jobs', '4', '--junit', '../junit.xml', ...DEMO];
    let peak = 0;
    const taken = await timed(async () => {
      peak = await peakMiB(box, command);
    });
    if (!box.read('../junit.xml').includes(`tests="${size}" failures="0" errors="0"`))
      throw new Error('A task failed.');
    rows.push([size, `${(taken / 1000).toFixed(1)} s`, ms(taken / size), `${peak.toFixed(0)} MiB`]);
  }
  printTable(['Demo tasks, --jobs 4', 'Time', 'For each', 'Peak memory'], rows);
}

export async function benchRun() {
  const box = new Sandbox();
  try {
    await overhead(box);
    await growth(box);
  } finally {
    await box.dispose();
  }
}
