import type { ScreenRules } from '../../status/rules.ts';

const WAITING = { status: 'waiting_user_answer', box: false } as const;
// Dots under tmux, braille elsewhere.
const SPINNER = '(\\.{1,3}|[\\u2800-\\u28ff]) ';

export const screen: ScreenRules = {
  // It ends a draft with a zero-width space.
  erase: '\\u200b',
  box: {
    top: '^─{3}',
    bottom: '^─{3}',
    // Shell mode shows "!" for a prompt. Keeping it in the text makes even an empty box there a draft.
    prompt: '^([>*]( |$)|(?=!))',
    placeholder: '^Type your message or @path/to/file$',
    collapsed: '^\\[Pasted Content \\d+ chars\\]( #\\d+)?$',
  },
  // The busy line counts as an entry: it wraps at any indent, and queued messages are drawn under it.
  entry: `^  ([✦>$●✕⚠△] |[╭┌]─|${SPINNER})`,
  echo: '^  [>$] ',
  reply: '^  ✦ ',
  dialog: { top: '^ {0,3}[╭┌]─', bottom: '^ {0,3}[╰└]─', cursor: '[›❯]', freeText: '^(> )?Type something' },
  rules: [
    {
      id: 'sign-in',
      status: 'error',
      reason: 'not_signed_in',
      box: false,
      when: { dialog: 'Terms of Services and Privacy Notice|^Select Authentication Method', footer: '┘$' },
    },
    {
      id: 'trust',
      ...WAITING,
      reason: 'trust',
      when: { dialog: '^Do you trust this folder\\?' },
      accept: '^Trust folder',
    },
    { id: 'question', ...WAITING, reason: 'question', when: { dialog: '❯ (\\[.\\] )?\\d+\\. .*Esc: Cancel$' } },
    { id: 'permission', ...WAITING, reason: 'permission', when: { dialog: '1\\. Yes, allow once' } },
    { id: 'confirmation', ...WAITING, reason: 'dialog', when: { last: `^${SPINNER}Waiting for user` } },
    { id: 'menu', ...WAITING, reason: 'dialog', when: { dialog: '[›❯] \\d+\\. |Esc to (close|cancel|go back)' } },

    { id: 'starting', status: 'unknown', box: true, when: { footer: `^${SPINNER}|^$` } },
    { id: 'spinner', status: 'processing', box: true, when: { last: `^${SPINNER}` } },
    {
      id: 'background',
      status: 'processing',
      kind: 'background',
      box: true,
      when: { footer: '\\d local agent|Active agents \\([1-9]' },
    },
    // A refused tool is marked "-", and ends the turn.
    {
      id: 'interrupted',
      status: 'idle',
      reason: 'interrupted',
      box: true,
      when: { last: '^● Request cancelled|^╭─+╮ │ - ' },
    },
    { id: 'api-error', status: 'error', reason: 'api_error', box: true, when: { last: '^✕ \\[API Error' } },
    { id: 'done', status: 'completed', box: true, when: { last: '^[✦ ]' }, unless: { last: 'Qwen Code \\(v\\d' } },
    { id: 'prompt', status: 'idle', box: true },
  ],
};
