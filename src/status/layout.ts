import type { Line } from './escapes.ts';
import { type BoxRules, matches, regex, type ScreenRules } from './rules.ts';
import { flatten } from './text.ts';

const LEAD_REACH = 5;
const FOOTER_LINES = 3;

export interface Box {
  /** All that the box shows, and only what was typed or pasted into it. */
  shown: string;
  typed: string;
}

/** A screen cut into its parts, top to bottom. */
export interface Layout {
  conversation: string[];
  hints: string[];
  box: Box | undefined;
  footer: string[];
}

interface BoxPlace {
  /** The first line that belongs to the box, its lead included. */
  start: number;
  top: number;
  bottom: number;
}

function findBox(lines: string[], rules: BoxRules): BoxPlace | undefined {
  const bottom = lines.findLastIndex((line) => matches(rules.bottom, line));
  const top = lines.findLastIndex((line, index) => index < bottom && matches(rules.top, line));
  if (top < 0 || bottom - top < 2 || !matches(rules.prompt, lines[top + 1])) return undefined;
  if (!rules.lead) return { start: top, top, bottom };
  const start = lines.findLastIndex((line, index) => index < top && matches(rules.lead, line));
  return start >= 0 && top - start <= LEAD_REACH ? { start, top, bottom } : undefined;
}

function readBox(lines: Line[], rules: BoxRules): Box {
  const promptWidth = lines[0]?.text.match(regex(rules.prompt))?.[0].length ?? 0;
  const join = (part: keyof Line): string =>
    lines
      .map((line) => line[part])
      .join('\n')
      .slice(promptWidth)
      .trim();
  const shown = join('text');
  if (matches(rules.collapsed, flatten(shown))) return { shown, typed: shown };
  return { shown, typed: matches(rules.placeholder, flatten(shown)) ? '' : join('solid') };
}

export function layOut(screen: Line[], rules: ScreenRules): Layout {
  const lines = screen.map(({ text }) => text);
  const place = findBox(lines, rules.box);
  if (!place) {
    const footer = lines.filter(Boolean).slice(-FOOTER_LINES);
    return { conversation: lines.slice(0, lines.findLastIndex(Boolean) + 1), hints: [], box: undefined, footer };
  }
  const above = lines.slice(0, place.start);
  const end = above.findLastIndex((line) => line !== '' && !matches(rules.hint, line)) + 1;
  return {
    conversation: above.slice(0, end),
    hints: above.slice(end),
    box: readBox(screen.slice(place.top + 1, place.bottom), rules.box),
    footer: lines.slice(place.bottom + 1),
  };
}

/** The conversation's entries, each as its lines. The first may have lost its start off the top of the screen. */
export function entriesOf(conversation: string[], rules: ScreenRules): string[][] {
  const entries: string[][] = [];
  for (const line of conversation) {
    const current = entries.at(-1);
    if (current && !matches(rules.entry, line)) current.push(line);
    else entries.push([line]);
  }
  return entries;
}
