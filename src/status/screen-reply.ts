import { parseLines } from './escapes.ts';
import { entriesOf, layOut } from './layout.ts';
import { matches, regex, type ScreenRules } from './rules.ts';
import { skeleton } from './text.ts';

const ECHO_SAMPLE = 40;

export interface ScreenReply {
  text: string;
  /** False when the start of the reply has scrolled away. */
  complete: boolean;
}

interface Exchange {
  echo: string[] | undefined;
  after: string[][];
  isAtTop: boolean;
}

const unindent = (lines: string[]): string =>
  lines
    .map((line) => line.replace(/^ {1,2}/, ''))
    .join('\n')
    .trim();

export function isEchoOf(message: string, echo: string, rules: ScreenRules): boolean {
  const shown = echo.replace(regex(rules.echo), '');
  return matches(rules.box.collapsed, shown) || skeleton(message).startsWith(skeleton(shown).slice(0, ECHO_SAMPLE));
}

function newestExchange(screen: string, rules: ScreenRules): Exchange {
  const entries = entriesOf(layOut(parseLines(screen), rules).conversation, rules);
  const at = entries.findLastIndex(([first]) => matches(rules.echo, first));
  return { echo: entries[at], after: entries.slice(at + 1), isAtTop: at === 0 };
}

/** The newest reply as it is drawn. Given a message, there is none if the screen shows that it answers another. */
export function replyOnScreen(screen: string, rules: ScreenRules, message?: string): ScreenReply | undefined {
  const { echo, after, isAtTop } = newestExchange(screen, rules);
  if (echo && message !== undefined && !isEchoOf(message, echo[0] ?? '', rules)) return undefined;
  if (!rules.reply) {
    const text = [...(echo ?? []).slice(1), ...after.flat()].join('\n').replace(/^\n+|\s+$/g, '');
    return { text, complete: echo !== undefined };
  }
  const [first, ...rest] = after.findLast(([line]) => matches(rules.reply, line)) ?? [];
  if (first !== undefined) return { text: unindent([first.replace(regex(rules.reply), ''), ...rest]), complete: true };
  // Some agents pin the message to the top of the screen, above what is left of a long reply.
  const [top = []] = after;
  const pinned = isAtTop && echo ? echo.slice(1) : [];
  const tail = unindent(echo || matches(rules.entry, top[0]) ? pinned : top);
  return tail ? { text: tail, complete: false } : undefined;
}

/** What the agent drew under one of its own commands, which is no reply and has no reply marker. */
export function outputOnScreen(screen: string, rules: ScreenRules, command: string): string {
  const { echo, after } = newestExchange(screen, rules);
  return echo && isEchoOf(command, echo[0] ?? '', rules) ? unindent([...echo.slice(1), ...after.flat()]) : '';
}
