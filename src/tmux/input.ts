import { type Command, type PaneAddress, tmux, tryTmux } from './run.ts';

// In copy mode keys go to tmux, and a paste loses its brackets.
const leaveCopyMode = (pane: string): Command => ['copy-mode', '-q', '-t', pane];

const bufferOf = (owner: string): string => `cao-${owner}`;

/** One bracketed paste. The text goes through standard input, so no part of it is ever an argument. */
export async function paste({ server, pane, owner }: PaneAddress, text: string): Promise<void> {
  const buffer = bufferOf(owner);
  const commands = [
    ['load-buffer', '-b', buffer, '-'],
    leaveCopyMode(pane),
    ['paste-buffer', '-p', '-r', '-d', '-b', buffer, '-t', pane],
  ];
  await tmux(server, commands, text);
}

/** Removes what a killed paste left behind. Mostly there is nothing, which tmux calls a failure. */
export async function dropPasteBuffer({ server, owner }: PaneAddress): Promise<void> {
  await tryTmux(server, [['delete-buffer', '-b', bufferOf(owner)]]);
}

export async function pressKeys({ server, pane }: PaneAddress, keys: string[]): Promise<void> {
  await tmux(server, [leaveCopyMode(pane), ['send-keys', '-t', pane, '--', ...keys]]);
}

const NAMED_KEYS =
  'Enter|Escape|Tab|BTab|Space|BSpace|Up|Down|Left|Right|Home|End|IC|Insert|DC|Delete|NPage|PageDown|PgDn|PPage|PageUp|PgUp';

/** tmux types any other word letter by letter, which would turn a typo into text. */
export const isKeyName = (key: string): boolean =>
  new RegExp(`^(\\^|([CMS]-)*)(\\P{Cc}|${NAMED_KEYS}|F([1-9]|1[0-2]))$`, 'iu').test(key);
