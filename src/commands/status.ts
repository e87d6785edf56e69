import { printable } from '../status/escapes.ts';
import type { Status } from '../status/types.ts';
import { observeAll } from '../terminals/observe.ts';
import { findAll, liveTerminals } from '../terminals/targets.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { inTreeOrder } from '../terminals/tree.ts';
import { terminalView } from '../terminals/views.ts';
import type { JsonOption } from './shared/options.ts';
import { print, wantsColour } from './shared/print.ts';

const HEADINGS = ['ID', 'NAME', 'SESSION', 'PROVIDER', 'STATUS', 'QUEUED'];
const STATUS_COLUMN = HEADINGS.indexOf('STATUS');
const COLOURS = {
  idle: 'green',
  completed: 'green',
  processing: 'cyan',
  waiting_user_answer: 'yellow',
  error: 'red',
  unknown: 'gray',
} as const satisfies Record<Status, string>;

async function table(terminals: Terminal[]): Promise<string> {
  const views = inTreeOrder(terminals).map(({ terminal, depth }) => ({ ...terminalView(terminal), depth }));
  const chalk = wantsColour() ? (await import('chalk')).default : undefined;
  const rows = views.map(({ id, name, session_name, provider, status, reason, queued, depth }) =>
    [
      id,
      depth > 0 ? `${'  '.repeat(depth - 1)}└ ${name}` : name,
      session_name,
      provider,
      reason ? `${status} (${reason})` : status,
      String(queued),
    ].map(printable),
  );
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[], status?: Status): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .map((cell, column) => (chalk && status && column === STATUS_COLUMN ? chalk[COLOURS[status]](cell) : cell))
      .join('  ')
      .trimEnd();
  return [line(HEADINGS), ...rows.map((row, index) => line(row, views[index]?.status))].join('\n');
}

export async function status(targets: string[], { json, quiet }: JsonOption & { quiet?: boolean }): Promise<number> {
  const terminals = targets.length > 0 ? findAll(targets) : liveTerminals();
  await observeAll(terminals);
  const views = terminals.map(terminalView);
  if (json) print.json(views);
  else if (quiet) for (const view of views) print.result(view.status);
  else if (views.length === 0) print.note('No terminals are running here. Start one with `cao launch`.');
  else {
    print.styled(await table(terminals));
    for (const { id, question } of views) {
      if (question)
        print.note(`\n${id} asks:\n${(await import('./shared/outcome.ts')).describeQuestion(id, question)}`);
    }
  }
  if (!json && !quiet && targets.length === 0) (await import('./conversations.ts')).printOtherConversations(terminals);
  return 0;
}
