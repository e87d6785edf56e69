import { CaoError } from '../errors.ts';

const UNIT_MS: Record<string, number> = { '': 1000, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Milliseconds; 0 is no limit. */
export function parseDuration(flag: string, text: string): number {
  const [, amount, unit = ''] = text.match(/^(\d+(?:\.\d+)?|\.\d+)(ms|s|m|h|d)?$/) ?? [];
  if (amount) return Number(amount) * (UNIT_MS[unit] ?? 0);
  throw new CaoError(
    'usage',
    `${flag} ${JSON.stringify(text)} is not a duration. Use seconds, or a form such as 90s, 10m or 2h.`,
  );
}
