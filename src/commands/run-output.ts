import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFolder } from '../config/places.ts';
import { CaoError, messageOf } from '../errors.ts';
import { tally } from '../runs/reports.ts';
import type { Results } from '../runs/schedule.ts';
import type { Result, Task } from '../runs/task.ts';
import { printable } from '../status/escapes.ts';
import { flatten } from '../status/text.ts';
import { flush, onTerminal, print, wantsColour } from './shared/print.ts';
import { table } from './shared/table.ts';

const REPLY_WIDTH = 60;

/** Found out before any agent starts, and not after hours of work. */
export function writablePath(flag: string, path: string, kind: 'file' | 'folder'): string {
  try {
    const folder = kind === 'file' ? dirname(resolve(path)) : path;
    if (kind === 'file' && isFolder(resolve(path))) throw new Error('it is a folder');
    mkdirSync(folder, { recursive: true });
    accessSync(existsSync(path) ? path : folder, constants.W_OK);
    return resolve(path);
  } catch (cause) {
    throw new CaoError(
      'usage',
      `${flag} ${JSON.stringify(path)} cannot be written (${messageOf(cause)}). Choose another path.`,
      { cause },
    );
  }
}

export function writeParts(path: string, flags: 'w' | 'a', parts: Iterable<string>): void {
  const file = openSync(path, flags);
  try {
    for (const part of parts) writeFileSync(file, part);
  } finally {
    closeSync(file);
  }
}

function ending({ state, seconds, error, detail, branch, carried_over }: Result): string {
  if (carried_over) return 'passed in an earlier run.';
  const how = state === 'skipped' ? state : `${state.replace('_', ' ')} after ${seconds.toFixed(1)} s`;
  const line = `${how}${branch ? `, on the branch ${branch}` : ''}.${error ? ` ${error.message}` : ''}`;
  // The bar keeps a CI runner from taking a line of output for a command to itself.
  return [...line.split('\n'), ...(detail?.split('\n') ?? [])].join('\n  | ');
}

export interface Progress {
  say(task: Task, news: string): void;
  ended(task: Task, result: Result): void;
  stop(): void;
}

/** A line on stderr for each thing that happens. On a terminal, a spinner below them names what is running. */
export async function showProgress(total: number): Promise<Progress> {
  const isLive = onTerminal() && process.stderr.isTTY && process.stderr.columns > 0;
  const spinner = isLive
    ? (await import('ora')).default({ text: 'Starting', color: wantsColour() && 'cyan', discardStdin: false }).start()
    : undefined;
  const running = new Set<string>();
  let done = 0;
  function log(line: string): void {
    spinner?.clear();
    print.note(line);
    if (spinner)
      spinner.text = printable(`${total > 1 ? `${done}/${total} done. ` : ''}Running ${[...running].join(', ')}`);
  }
  return {
    say({ name }, news) {
      running.add(name);
      log(`cao: ${name}: ${news}`);
    },
    ended({ name }, result) {
      running.delete(name);
      done++;
      log(`cao: ${name}: ${total > 1 ? `[${done}/${total}] ` : ''}${ending(result)}`);
    },
    stop: () => void spinner?.stop(),
  };
}

export function printOne(result: Result, hasSchema: boolean, json: boolean | undefined): void {
  if (json) print.json(result);
  else if (!hasSchema && result.turn?.reply) print.result(result.turn.reply);
  else if (hasSchema && (result.data !== null || result.state === 'passed')) print.json(result.data);
}

export async function printMany(results: Results, total: number, json: boolean | undefined): Promise<void> {
  if (json) {
    let left = total;
    print.styled('[');
    for (const result of results()) {
      print.json(result, --left > 0 ? ',' : '');
      await flush();
    }
    return print.styled(']');
  }
  const rows = Array.from(results(), ({ name, provider, state, attempts, seconds, changed, branch, turn }) => {
    const reply = Array.from(flatten(turn?.reply?.slice(0, 4 * REPLY_WIDTH) ?? ''));
    const start = reply.length > REPLY_WIDTH ? [...reply.slice(0, REPLY_WIDTH - 1), '…'] : reply;
    return [
      name,
      provider,
      state,
      String(attempts),
      `${seconds.toFixed(1)}s`,
      changed ? 'yes' : 'no',
      branch ?? '-',
      turn?.id ?? '-',
      start.join(''),
    ];
  });
  print.result(table(['TASK', 'PROVIDER', 'STATE', 'ATTEMPTS', 'TIME', 'CHANGED', 'BRANCH', 'TURN', 'REPLY'], rows));
  print.note(`cao: ${tally(results)}.`);
}

export function printPlan(tasks: Task[], json: boolean | undefined): void {
  const views = tasks.map(({ name, agents, worktree, parents, spec }) => ({
    name,
    provider: agents[0].provider.id,
    agents: agents.map(({ profile }) => profile.name),
    in_worktree: worktree !== undefined,
    needs: parents.map((parent) => parent.name),
    message: spec.message ?? null,
    check: spec.check ?? [],
    assert: spec.assert ?? [],
  }));
  const rows = views.map((view) => [
    view.name,
    view.provider,
    view.agents.join(),
    view.in_worktree ? 'yes' : 'no',
    view.needs.join(', '),
  ]);
  if (json) print.json(views);
  else print.result(table(['TASK', 'PROVIDER', 'AGENTS', 'WORKTREE', 'NEEDS'], rows));
}
