const bare = (word: string): string => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Edits between two words; swapping two neighbours counts as one. */
function distance(one: string, other: string): number {
  const rows = [Array.from({ length: other.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let row = 1; row <= one.length; row++) {
    const cells = [row];
    rows.push(cells);
    for (let column = 1; column <= other.length; column++) {
      const isSwap = one[row - 1] === other[column - 2] && one[row - 2] === other[column - 1];
      const change = at(row - 1, column - 1) + (one[row - 1] === other[column - 1] ? 0 : 1);
      const swap = isSwap ? at(row - 2, column - 2) + 1 : change;
      cells.push(Math.min(change, swap, at(row - 1, column) + 1, at(row, column - 1) + 1));
    }
  }
  return at(one.length, other.length);
}

/** The known word that this one is probably a misspelling of. */
export function meant(word: string, known: string[]): string | undefined {
  const typed = bare(word.slice(0, 80));
  return known
    .map((candidate) => ({ candidate, edits: distance(typed, bare(candidate)) }))
    .filter(({ candidate, edits }) => edits <= Math.max(1, Math.floor(candidate.length / 4)))
    .sort((one, other) => one.edits - other.edits)[0]?.candidate;
}

/** The next step after an unknown word. */
export function suggest(word: string, known: string[]): string {
  const near = meant(word, known);
  return near ? `Write "${near}" if you meant that.` : `Use one of: ${known.join(', ')}.`;
}
