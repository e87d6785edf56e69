import type { Line } from './escapes.ts';
import { type BoxRules, matches, type Pattern, regex, type ScreenRules } from './rules.ts';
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
  /** The first line that belongs to the box, its lead and its frame included. */
  start: number;
  /** Its text is the lines from `first` up to `end`. */
  first: number;
  end: number;
  footer: number;
}

function findEnd(lines: string[], rules: BoxRules): number {
  if (rules.bottom) return lines.findLastIndex((line) => matches(rules.bottom, line));
  const prompt = lines.findLastIndex((line) => matches(rules.prompt, line));
  const footer = lines.findIndex((line, index) => index > prompt && matches(rules.footer, line));
  if (footer >= 0) return footer;
  return lines.findLastIndex(Boolean) === prompt ? prompt + 1 : -1;
}

function findBox(lines: string[], rules: BoxRules): BoxPlace | undefined {
  const end = findEnd(lines, rules);
  const top = lines.findLastIndex((line, index) => index < end && matches(rules.top ?? rules.prompt, line));
  const first = rules.top ? top + 1 : top;
  if (top < 0 || first >= end || !(matches(rules.prompt, lines[first]) || matches(rules.scrolled, lines[top])))
    return undefined;
  const place = { start: top, first, end, footer: rules.bottom ? end + 1 : end };
  if (!rules.lead) return place;
  const start = lines.findLastIndex((line, index) => index < top && matches(rules.lead, line));
  return start >= 0 && top - start <= LEAD_REACH ? { ...place, start } : undefined;
}

function erased({ text, solid }: Line, pattern: Pattern): Line {
  const spans = [...text.matchAll(regex(pattern, 'gu'))].reverse();
  const cut = (line: string): string =>
    spans.reduce((rest, span) => rest.slice(0, span.index) + rest.slice(span.index + span[0].length), line).trimEnd();
  return { text: cut(text), solid: cut(solid) };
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

export function layOut(drawn: Line[], rules: ScreenRules): Layout {
  const { erase } = rules;
  const screen = erase ? drawn.map((line) => erased(line, erase)) : drawn;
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
    box: readBox(screen.slice(place.first, place.end), rules.box),
    footer: lines.slice(place.footer),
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
