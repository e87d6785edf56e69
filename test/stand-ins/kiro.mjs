// With STAND_IN_HANG set, the TUI never gets ready. With STAND_IN_NO_CREDITS, it is an account with no credits line.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, drawEntries } from './kit/agent.mjs';
import { hooksOf, promptLook, readAgent, settingsOf } from './kit/agent-file.mjs';
import { columns, readFlags, refuse, rule, spinner, spread, wrap } from './kit/terminal.mjs';

const { values, positionals } = readFlags({
  agent: 'string',
  model: 'string',
  'agent-engine': 'string',
  'resume-id': 'string',
  resume: 'boolean',
  'trust-all-tools': 'boolean',
  'require-mcp-startup': 'boolean',
  'legacy-ui': 'boolean',
});
if (positionals[0] !== 'chat') refuse('error: this stand-in only has `chat`');
if (!/^v[123]$/.test(values['agent-engine'] ?? 'v2')) refuse("error: invalid value for '--agent-engine'");
const { 'trust-all-tools': trustsAll, 'legacy-ui': isLegacy } = values;

const kinds = {
  user: ({ text }) => [rule(), ...wrap(text, '  '), ''],
  note: ({ text }) => [...wrap(text, '  '), ''],
  reply: ({ text }) => (text ? [...wrap(text, '  '), ''] : []),
  tool: (entry) => {
    const glyph = agent.dialog?.about === entry ? '↓' : entry.result === undefined ? '◑' : '●';
    return [...wrap(`${entry.tool.name} ${entry.text}`, '  ', `${glyph} `), ''];
  },
  done: () => (process.env.STAND_IN_NO_CREDITS ? [] : ['▸ Credits: 0.01 • Time: 1s', '']),
  error: ({ text }) => [...wrap(`Kiro is having trouble responding right now: ${text}`, '  ', '● '), ''],
  interrupted: () => ['● Cancelled', ''],
};

function drawDialog({ labels, selected, about }) {
  const rows = labels.map((label, index) => ` ${index === selected ? '❯' : ' '} ${label}`);
  if (about.tool)
    return [
      rule(),
      ...wrap(`${about.tool.name} requires approval`, ' '),
      ...rows,
      rule(),
      ' ESC to close | Tab to edit',
    ];
  const keys = wrap('esc to cancel · ↑↓ to navigate · ↵ to select', ' ');
  return [...wrap('Warning: Kiro is running in trust all tools mode', ' '), '', ...rows, '', ...keys];
}

function drawBox({ starting, turn, draft, entries }) {
  const isThinking = turn && entries.at(-1).kind === 'user';
  const placeholder = turn ? 'Kiro is working · type to queue a message' : 'ask a question or describe a task ↵';
  return [
    ...(starting ? ['● Initializing...'] : []),
    ...(isThinking ? [`${spinner()} Thinking... (esc to cancel)`, ''] : []),
    ...(trustsAll && !starting ? [rule(), ...wrap('Trust All Tools active, so nothing asks first', ' ')] : []),
    rule(),
    ...spread(starting ? '' : `${values.agent} · ${values.model ?? 'auto'}`, '~/repo · (main)'),
    '',
    ...wrap(draft || placeholder, ' '),
    turn ? '' : '/copy to clipboard'.padStart(columns() - 1),
  ];
}

const tui = {
  stopKey: 'escape',
  choices: {
    'Yes, single permission': 'once',
    'Trust, always allow in this session': 'always',
    'No (Tab to edit)': 'no',
  },
  draw: (state) => [
    ...wrap('Welcome to the new Kiro CLI stand-in.', '    '),
    '',
    ...drawEntries(state, kinds),
    ...(state.dialog ? drawDialog(state.dialog) : drawBox(state)),
  ],
};

const file = readAgent('.kiro/agents', values.agent);
const agent = new Agent(
  isLegacy
    ? { ...promptLook('Kiro', values.agent, trustsAll), ...hooksOf(file) }
    : { ...tui, ...hooksOf(file, { session_id: randomUUID() }) },
);
const consents = { 'No, exit': false, 'Yes, I accept': true, "Yes, and don't ask again": true };
if (trustsAll && !isLegacy && !(await agent.choose(consents, {}))) process.exit(0);
agent.paint();
// Long enough for a launch that trusts the placeholder to lose its first message.
const [settings] = await Promise.all([settingsOf(file, trustsAll), sleep(isLegacy ? 0 : 300)]);
if (isLegacy || !process.env.STAND_IN_HANG) agent.ready(settings);
