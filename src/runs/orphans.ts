import { rmSync } from 'node:fs';
import type { ProcessId } from '../status/records.ts';
import { sameProcess } from '../status/state.ts';
import { dismissWorker } from '../teams/handoff.ts';
import { shutDown } from '../terminals/shutdown.ts';
import { listedTerminals } from '../terminals/targets.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { workersUnder } from '../terminals/tree.ts';
import { commitWork } from '../terminals/worktree.ts';
import { endChecks } from './check.ts';
import { runFolder } from './running.ts';

/** Ends a task's terminals, and then their workers: by then nothing can start another. */
export async function endTeam(root: string, terminals: Terminal[]): Promise<void> {
  await Promise.all(terminals.map(shutDown));
  const workers = terminals.flatMap(({ launch }) => workersUnder(launch.id, listedTerminals(root)));
  for (const worker of workers) if (!worker.journal.refresh().shutDown) await dismissWorker(worker);
}

/** Ends what a run has left running, and commits its worktrees. Returns how many terminals that was. */
export async function clearRun(root: string, owner: ProcessId): Promise<number> {
  const terminals = listedTerminals(root).filter(({ launch }) => sameProcess(launch.launcher, owner));
  for (const { launch } of terminals) endChecks(launch.id);
  await endTeam(root, terminals);
  for (const terminal of terminals) await commitWork(terminal);
  rmSync(runFolder(root, owner), { recursive: true, force: true });
  return terminals.length;
}
