// Draws Claude Code's screen, with no hooks and no transcript, and misbehaves as $MOCK (JSON) says.
// $MOCK_LOG gets its start, every read from its input, and every message that it takes.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';

const options = JSON.parse(process.env.MOCK ?? '{}');
const log = (entry) => appendFileSync(process.env.MOCK_LOG, `${JSON.stringify(entry)}\n`);
const write = (text) => process.stdout.write(text);
const state = { draft: '', busy: false, dialog: options.dialog, selected: 0, pastedAt: 0, frame: 0 };
let drawnRows = 0;

function bottom() {
  const rule = '─'.repeat(process.stdout.columns);
  if (state.dialog) {
    const choices = ['No, exit', 'Yes, go on'].map(
      (label, row) => ` ${row === state.selected ? '❯' : ' '} ${row + 1}. ${label}`,
    );
    return [rule, ` ${state.dialog}`, ...choices, ' enter to confirm · esc to cancel'];
  }
  const shown = state.draft.length > 100 || state.draft.includes('\n') ? '[Pasted text #1]' : state.draft;
  const footer = state.busy
    ? 'esc to interrupt'
    : `? for shortcuts${options.repaints ? ` · tip ${state.frame++}` : ''}`;
  return [rule, `❯ ${shown}`, rule, `  ${footer}`];
}

/** Adds lines to the conversation, and draws the bottom again under them. */
function paint(...added) {
  const rows = bottom();
  write(`${drawnRows ? `\x1b[${drawnRows}A` : ''}\r\x1b[J${[...added, ...rows].join('\r\n')}\r\n`);
  drawnRows = rows.length;
}

function reply(text) {
  const lines = options.lines
    ? Array.from({ length: options.lines }, (_, row) => `row ${row + 1}`)
    : [`Got ${text.length}`];
  state.busy = false;
  paint(...lines.map((line, row) => `${row === 0 ? '●' : ' '} ${line}`), '', '✻ Worked for 1s', '');
}

/** Starved of processor time: it neither draws nor reads. */
function grind() {
  for (const end = Date.now() + (options.grindMs ?? 0); Date.now() < end; );
}

function submit() {
  grind();
  const text = state.draft.trim();
  log({ type: 'message', text });
  state.draft = '';
  paint();
  setTimeout(() => {
    state.busy = true;
    paint(`❯ ${text.split('\n')[0].slice(0, 60)}`, '');
    setTimeout(() => reply(text), 400);
  }, options.silentMs ?? 0);
}

function press(key) {
  if (state.dialog) {
    if (key === '\x1b[B') grind();
    if (key === '\x1b[B' && options.resets-- > 0) {
      // Drawn afresh: the cursor is back at once, and that shows a moment later.
      setImmediate(() => Object.assign(state, { selected: 0 }));
      setTimeout(paint, 100);
    }
    if (key === '\x1b[B') state.selected = 1 - state.selected;
    if (key === '\r' && state.selected === 0) process.exit(0);
    if (key === '\r') state.dialog = undefined;
  } else if (key === '\r') {
    if (state.draft && Date.now() - state.pastedAt >= (options.deafMs ?? 0) && !existsSync(options.deafWhile ?? ''))
      submit();
  } else if (key === '\x15') state.draft = '';
  else if (key >= ' ' && key !== '\x7f') state.draft += key;
}

let pending = '';
function take(bytes) {
  log({ type: 'bytes', bytes });
  pending += bytes;
  while (pending) {
    const [whole, pasted] = pending.match(/^\x1b\[200~([\s\S]*?)\x1b\[201~/) ?? [];
    if (!whole && pending.startsWith('\x1b[200~')) return;
    const used = whole ?? pending.match(/^(\x1b\[.|.)/su)[0];
    pending = pending.slice(used.length);
    if (!whole) press(used);
    else Object.assign(state, { draft: state.draft + pasted, pastedAt: Date.now(), dialog: options.dialogOnPaste });
  }
  paint();
}

const children = options.children
  ? [
      spawn('sh', ['-c', 'trap "" HUP TERM; while :; do sleep 1; done'], { stdio: 'ignore' }).pid,
      spawn('sh', ['-c', 'sleep 1000 &'], { stdio: 'ignore', detached: true }).pid,
    ]
  : [];
log({ type: 'start', args: process.argv.slice(2), env: process.env, cwd: process.cwd(), children });
if (options.crash) {
  write(`${options.crash}\n`);
  process.exit(7);
}
process.stdin.setRawMode(true).setEncoding('utf8').on('data', take);
if (options.blank) write('Something that no rule knows\r\n');
else {
  write(`${options.alternate ? '\x1b[?1049h' : ''}\x1b[?2004h`);
  paint(' Claude Code v0 (a mock)', '');
  if (options.repaints) setInterval(paint, 30);
}
