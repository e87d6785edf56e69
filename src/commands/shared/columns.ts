import { printable } from '../../status/escapes.ts';

/** Rows as lines of aligned columns. A cell stays on its line, whatever it holds. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\t\n\r]/g, ' ')));
  const widths = (cells[0] ?? []).map((_, index) =>
    cells.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
  );
  return cells
    .map((row) => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)))
    .map((row) => row.join('  ').trimEnd())
    .join('\n');
}
