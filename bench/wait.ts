import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TerminalStore } from '../src/store/terminal-store.ts';
import { claudeCode } from '../test/lab/agents/claude-code.ts';
import { Lab } from '../test/lab/lab.ts';
import { printTable, processorMs, timed } from './measure.ts';

const SETTLE_MS = 3000;
const SAMPLE_MS = 30_000;

const mebibytes = (pid, file, field) =>
  Number(readFileSync(`/proc/${pid}/${file}`, 'utf8').match(new RegExp(`^${field}:\\s+(\\d+)`, 'm'))[1]) / 1024;

/** A blocking send and its courier, while a real agent spins on a model that does not answer. */
export async function benchWait() {
  if (!existsSync('/proc/self/stat')) return console.log('The part "wait" needs /proc.\n');
  const lab = await Lab.open({ agents: [claudeCode] });
  try {
    const id = await lab.ok('launch', '--provider', claudeCode.id, '--auto-approve');
    const sender = lab.cao('send', id, 'Think [[hold:long]] [[say:Done]]');
    await lab.heard('Think');
    await sleep(SETTLE_MS);
    const pids = [sender.pid, TerminalStore.open(lab.path('.git/cao'), id).journal.state.courier.pid];
    const before = processorMs(pids);
    const elapsed = await timed(() => sleep(SAMPLE_MS));
    const share = ((processorMs(pids) - before) * 100) / elapsed;
    const sum = (file, field) =>
      `${pids.reduce((total, pid) => total + mebibytes(pid, file, field), 0).toFixed(0)} MiB`;
    const row = [
      'sender, courier and tmux calls',
      `${share.toFixed(1)}%`,
      sum('status', 'VmHWM'),
      sum('smaps_rollup', 'Pss'),
    ];
    lab.model.open('long');
    if ((await sender).stdout !== 'Done') throw new Error('cao returned the wrong reply.');
    printTable(['A long turn', 'Of a core', 'Peak memory, summed', 'With shared pages divided'], [row]);
  } finally {
    await lab.dispose();
  }
}
