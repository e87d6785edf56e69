import { CaoError } from '../errors.ts';
import { type Choice, choicesFor, type OpenDialog, sameDialog } from '../status/dialog.ts';
import { reportOf } from '../status/report.ts';
import { matches } from '../status/rules.ts';
import { skeleton } from '../status/text.ts';
import { stopwatch, until } from '../system/poll.ts';
import { CONTROL_CHARACTERS } from './input.ts';
import { pasteInto, press } from './keyboard.ts';
import { observe } from './observe.ts';
import { takesEffect } from './rest.ts';
import { requireRunning } from './send.ts';
import { providerOf, type Terminal } from './terminal.ts';

const SELECT_LIMIT_MS = 20_000;
// Agents drop keys that come just as a dialog opens, so a key with no effect is pressed again.
const MOVE_AGAIN_MS = 200;
const STAYS_MS = 400;
const STAYS_LIMIT_MS = 5000;
const ENTER_AGAIN_MS = 1500;
const ENTERS = 3;
const REDRAW_LIMIT_MS = 2000;

const stillOpen = ({ launch }: Terminal): CaoError =>
  new CaoError(
    'needs_answer',
    `The dialog did not take the answer. Look at it with \`cao attach ${launch.id}\`, or press keys with \`cao key\`.`,
  );

/** A screen that no rule knows may be caught in the middle of a redraw, with its dialog still open. */
async function openDialog(terminal: Terminal): Promise<OpenDialog | undefined> {
  const known = await until(async () => {
    const { reading } = await observe(terminal);
    return reading.status === 'unknown' ? undefined : reading;
  }, REDRAW_LIMIT_MS);
  return known?.dialog ?? undefined;
}

/** The dialog as it is now; undefined once it has given way to anything else. */
async function reread(terminal: Terminal, dialog: OpenDialog): Promise<OpenDialog | undefined> {
  const now = (await observe(terminal)).reading.dialog;
  return now && sameDialog(now, dialog) ? now : undefined;
}

/**
 * Moves the cursor, and sees it arrive and stay: in some dialogs, Enter on the wrong line exits or approves, and a
 * dialog that has just opened may be drawn afresh with the cursor back where it began.
 */
async function select(terminal: Terminal, dialog: OpenDialog, index: number): Promise<void> {
  const elapsed = stopwatch();
  for (let isSure = true; ; ) {
    const now = await openDialog(terminal);
    const selected = now && sameDialog(now, dialog) ? now.selected : undefined;
    if (selected === index && isSure) return;
    if (selected === undefined || elapsed() > SELECT_LIMIT_MS) throw stillOpen(terminal);
    // With no cursor drawn, the dialog is not taking keys yet.
    if (selected >= 0 && selected !== index) await press(terminal, [selected < index ? 'Down' : 'Up']);
    const hasMoved = async (): Promise<boolean> => (await reread(terminal, dialog))?.selected !== selected;
    if (selected === index) isSure = !(await takesEffect(terminal, hasMoved, STAYS_MS, STAYS_LIMIT_MS));
    else {
      await takesEffect(terminal, hasMoved, MOVE_AGAIN_MS + elapsed() / 2);
      isSure = false;
    }
  }
}

async function fillIn(terminal: Terminal, { index, text = '' }: Choice): Promise<void> {
  // Selecting the choice may have changed its label, and the text may go in a box of its own.
  const field = async (): Promise<string | undefined> => {
    const { dialog, typed } = (await observe(terminal)).reading;
    return dialog ? skeleton(`${dialog.choices[index]} ${typed}`) : undefined;
  };
  const before = await until(field, SELECT_LIMIT_MS);
  if (!before) throw stillOpen(terminal);
  await pasteInto(terminal, text);
  if (!(await until(async () => ((await field()) ?? before) !== before, SELECT_LIMIT_MS))) throw stillOpen(terminal);
}

/** For a choice whose keys open a field of its own. Each step waits for the agent to draw the one before. */
async function fillInField(terminal: Terminal, keys: string[], text: string): Promise<void> {
  const drawn = async (): Promise<string | undefined> => (await observe(terminal)).capture?.screen;
  for (const step of [() => press(terminal, keys), () => pasteInto(terminal, text)]) {
    const before = await drawn();
    await step();
    if (!(await until(async () => (await drawn()) !== before, SELECT_LIMIT_MS))) throw stillOpen(terminal);
  }
}

/** Some agents go on to ask whether the answer is meant. */
async function confirm(terminal: Terminal): Promise<void> {
  const { dialog, rule } = (await observe(terminal)).reading;
  const index = dialog?.choices.findIndex((label) => matches(rule?.confirm, label)) ?? -1;
  if (dialog && index >= 0) await choose(terminal, dialog, { index });
}

/** Picks a choice in the open dialog, and sees it close. */
export async function choose(terminal: Terminal, dialog: OpenDialog, choice: Choice): Promise<void> {
  const takesEscape = matches(providerOf(terminal).screen.dialog.escape, dialog.choices[choice.index]);
  const keys = takesEscape ? ['Escape'] : dialog.keys?.[choice.index];
  if (keys) {
    if (choice.text !== undefined) await fillInField(terminal, keys, choice.text);
    await press(terminal, choice.text === undefined ? keys : ['Enter']);
    if (await until(async () => !(await reread(terminal, dialog)), SELECT_LIMIT_MS)) return;
    throw stillOpen(terminal);
  }
  await select(terminal, dialog, choice.index);
  if (choice.text !== undefined) await fillIn(terminal, choice);
  for (let pressed = 0; pressed < ENTERS; pressed++) {
    // A slow agent may close the dialog only now, for the Enter before.
    const now = await reread(terminal, dialog);
    if (!now && pressed > 0) return;
    if (now?.selected !== choice.index) await select(terminal, dialog, choice.index);
    await press(terminal, ['Enter']);
    if (await takesEffect(terminal, async () => !(await reread(terminal, dialog)), ENTER_AGAIN_MS)) return;
  }
  throw stillOpen(terminal);
}

/** Answers the open question; given an id, only if it is still that question. */
export async function answer(terminal: Terminal, reply: string, questionId?: string): Promise<void> {
  const { id } = terminal.launch;
  const dialog = await openDialog(terminal);
  requireRunning(terminal);
  const { question } = reportOf(terminal.journal.state);
  if (!dialog || !question)
    throw new CaoError('usage', `Terminal ${id} has no open question. Use \`cao send\` for a message.`);
  if (questionId !== undefined && questionId !== question.id) {
    throw new CaoError(
      'usage',
      `Question ${questionId} is no longer open, so nothing was answered. See the open one with \`cao status ${id}\`.`,
    );
  }
  if (!reply.trim() || CONTROL_CHARACTERS.test(reply))
    throw new CaoError('usage', 'The answer is empty or holds control characters. Give a number or plain text.');
  const { screen } = providerOf(terminal);
  const [choice, ...others] = choicesFor(reply, dialog, screen);
  if (!choice || others.length > 0) {
    const listed = dialog.choices.map((label, index) => `${index + 1} (${label})`).join(', ');
    const next = listed ? `Use one of: ${listed}.` : `This dialog lists none: press keys with \`cao key ${id}\`.`;
    throw new CaoError('usage', `${JSON.stringify(reply)} does not name one choice. ${next}`);
  }
  if (dialog.keys && choice.text === undefined && matches(screen.dialog.freeText, dialog.choices[choice.index]))
    throw new CaoError('usage', 'That choice takes text. Give the text itself as the answer.');
  await choose(terminal, dialog, choice);
  await confirm(terminal);
}
