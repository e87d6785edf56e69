/** JSON written by another program: any field may be missing, or of another type than expected. */
export type Loose = { [key: string]: unknown };

export const objectOf = (value: unknown): Loose =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Loose) : {};

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export const numberOf = (value: unknown): number => (typeof value === 'number' ? value : 0);

/** The object in this text; undefined if it is torn or holds anything else. */
export function parseObject(text: string | undefined): Loose | undefined {
  if (!text) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return objectOf(value) === value ? objectOf(value) : undefined;
  } catch {
    return undefined;
  }
}

/** Each whole line of a JSON Lines chunk that holds an object, and how many bytes the whole lines take. */
export function parseJsonLines(chunk: Buffer): { lines: { value: Loose; end: number }[]; used: number } {
  const lines: { value: Loose; end: number }[] = [];
  let used = 0;
  for (let stop = chunk.indexOf(10); stop >= 0; stop = chunk.indexOf(10, used)) {
    const value = parseObject(chunk.toString('utf8', used, stop));
    used = stop + 1;
    if (value) lines.push({ value, end: used });
  }
  return { lines, used };
}
