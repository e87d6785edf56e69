import { spawnSync } from 'node:child_process';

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

/** The peak resident memory of a command, in MiB. */
export async function peakMiB(box, command) {
  const child = Bun.spawn(command, { cwd: box.cwd, env: box.env, stdout: 'ignore', stderr: 'ignore' });
  await child.exited;
  const { maxRSS } = child.resourceUsage();
  // Kibibytes or bytes, by platform and version.
  return maxRSS / (maxRSS > 2 ** 22 ? 2 ** 20 : 2 ** 10);
}

export function printTable(headings, rows) {
  const lines = [headings, headings.map(() => '---'), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const times = (value, floor) => `${(value / floor).toFixed(2)}×`;
