import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const median = (values) => [...values].sort((one, other) => one - other)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs a command to its end, and returns its output. Nothing else is done meanwhile, so the model must not be needed. */
export function runSync(box, program, args, input) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: box.cwd, env: box.env, encoding: 'utf8', input });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited ${status}: ${stderr}`);
  return stdout;
}

// A child's peak starts at its parent's size, so the parent must be smaller than this process is.
const PEAK = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2 ** 20 if sys.platform == 'darwin' else 2 ** 10))`;

/** The peak resident memory of a command, in MiB. */
export const peakMiB = async (box, command) => Number((await box.run('python3', ['-c', PEAK, ...command])).stdout);

/** The processor time of these processes and of the children that they have waited for. It needs /proc. */
export const processorMs = (pids) =>
  pids
    .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15))
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);

/** The median time of each piece of work. They take turns, so that a slow moment falls on all. */
export async function medians(rounds, works) {
  const samples = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) samples[index].push(await work());
  }
  return samples.map(median);
}

export async function launchDemos(box, count) {
  for (let made = 0; made < count; made += 10) {
    const agents = Array(Math.min(10, count - made)).fill('developer');
    await box.ok('launch', '--provider', 'demo', '--agents', agents.join(), '--ready-timeout', '0');
  }
}

export function printTable(headings, rows) {
  const lines = [headings, headings.map(() => '---'), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const times = (value, floor) => `${(value / floor).toFixed(2)}×`;
