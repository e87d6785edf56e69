import type { Rule, ScreenRules } from '../../status/rules.ts';

const RULE = '^─{8}';
const HEADING = '^ ?─+ +⚕ .*';
const ERROR = '^(?:Error:|ERROR:|Traceback \\(most recent|hermes .{0,80}failed:)';
const DANGER = '^ {0,2}(?:⚠\\S? +)?(?:DANGEROUS COMMAND|危险命令)';
const BAR = '^ ?\\S.{0,60} │ .{0,120}(?:[⏱⏲]|%)';
const SPINNER = '^ {0,2}(?:\\S{1,12} ){0,2}(?:musing\\.\\.\\.|Initializing agent)';
export const BUSY = '^msg=interrupt';
const PERMISSION = { status: 'waiting_user_answer', reason: 'permission' } as const;

const rules: Rule[] = [
  {
    id: 'plain-approval',
    ...PERMISSION,
    when: { last: `${DANGER}.*\\[o/s/a/D\\]:(?: ─.*)?$` },
    choices: {
      'Allow once': ['o', 'Enter'],
      'Allow for this session': ['s', 'Enter'],
      'Allow always': ['a', 'Enter'],
      Deny: ['d', 'Enter'],
    },
  },
  { id: 'approval', ...PERMISSION, when: { last: '^╭.{0,400}Dangerous Command.*Allow once' } },
  { id: 'question', status: 'waiting_user_answer', reason: 'question', when: { last: '^╭.{0,400}needs your input' } },
  {
    id: 'hook-consent',
    ...PERMISSION,
    box: false,
    when: { footer: '\\[y/N\\]:?$' },
    choices: { Yes: ['y', 'Enter'], No: ['n', 'Enter'] },
  },
  { id: 'interrupt-hint', status: 'processing', box: true, when: { box: BUSY } },
  { id: 'timer', status: 'processing', when: { hints: '⏱|musing\\.\\.\\.|Initializing agent' } },
  { id: 'timer-below', status: 'processing', when: { footer: '│ ⏱|⚕ ❯ msg=interrupt' } },
  { id: 'api-error', status: 'error', reason: 'api_error', box: true, when: { last: ERROR } },
  { id: 'interrupted', status: 'idle', reason: 'interrupted', box: true, when: { last: '^⚡ Interrupt' } },
  { id: 'done', status: 'completed', box: true, when: { last: '^─' } },
  { id: 'prompt', status: 'idle', box: true },
];

const prompt = '^(?:\\S{1,40} ){0,2}[❯✦](?: |$)';

const shared = {
  entry: `^● |^ ?─+ +⚕|^ ?─{8}|^╭|^ {0,2}┊ |^⚡ |${ERROR}|${DANGER}`,
  hint: `${BAR}|${SPINNER}|^ {0,2}↑/↓ to select`,
  echo: '^● ',
  reply: HEADING,
  dialog: { top: '^╭', subject: `^╭|${DANGER}`, cursor: '❯' },
  rules,
};

export const screen: ScreenRules = {
  ...shared,
  box: { top: RULE, bottom: RULE, prompt, placeholder: BUSY, collapsed: '^\\[Pasted text #\\d+[^\\]]{0,300}\\]$' },
  // For a prompt that is not between two rules.
  layouts: [{ ...shared, hint: `${shared.hint}|${RULE}`, box: { prompt, footer: BAR, placeholder: BUSY } }],
};
