import { execFile, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const RUN = {
  shell: ({ command }, signal) =>
    new Promise((resolve) =>
      execFile('/bin/bash', ['-c', command], { signal }, (_error, stdout, stderr) => resolve((stdout + stderr).trim())),
    ),
  read: ({ path }) => readFileSync(path, 'utf8'),
  write: ({ path, content = '' }) => writeFileSync(path, content) ?? 'written',
};

/** `names` gives the agent's own name for each of `shell`, `read` and `write`. */
export const builtIn = (names) => Object.entries(names).map(([kind, name]) => ({ kind, name, run: RUN[kind] }));

/** Runs each hook to its end, with the payload on its standard input. */
export async function fire(hooks = [], payload) {
  for (const { command } of hooks) {
    const child = spawn('/bin/bash', ['-c', command], { stdio: ['pipe', 'ignore', 'ignore'] });
    child.stdin.on('error', () => {}).end(JSON.stringify({ cwd: process.cwd(), ...payload }));
    await new Promise((resolve) => child.on('close', resolve));
  }
}
