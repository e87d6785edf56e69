import { tally } from '../runs/reports.ts';
import type { Results } from '../runs/schedule.ts';
import type { Result, Task } from '../runs/task.ts';
import { flatten } from '../status/text.ts';
import { flush, print } from './shared/print.ts';
import { table } from './shared/table.ts';

const REPLY_WIDTH = 60;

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
