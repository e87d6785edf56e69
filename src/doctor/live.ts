import { mkdirSync, realpathSync } from 'node:fs';
import type { Context } from '../config/context.ts';
import { userConfig, userState } from '../config/places.ts';
import { CaoError } from '../errors.ts';
import { locateProfile } from '../profiles/lookup.ts';
import { profileAt } from '../profiles/profile.ts';
import { loadProvider } from '../providers/load.ts';
import { reportOf } from '../status/report.ts';
import { type Reading, readScreen } from '../status/screen.ts';
import { replyOnScreen } from '../status/screen-reply.ts';
import { isOpen, type Turn } from '../status/state.ts';
import { PRIVATE_FOLDER } from '../system/files.ts';
import { sleep, stopwatch, until } from '../system/poll.ts';
import { inputFor } from '../terminals/input.ts';
import { launch } from '../terminals/launch.ts';
import { observe, screenOf } from '../terminals/observe.ts';
import { enqueue } from '../terminals/send.ts';
import { shutDown } from '../terminals/shutdown.ts';
import { current, providerOf, type Terminal } from '../terminals/terminal.ts';
import { turnView } from '../terminals/views.ts';
import { awaitOwnTurn, type WaitOptions } from '../terminals/wait.ts';
import { Witness } from '../terminals/witness.ts';
import { judgeEvidence, type Observed } from './evidence.ts';
import { type Finding, failed, ok } from './finding.ts';

export const PROBE = 'This is a connection test. Use no tools, and answer with one short sentence about the sea.';

const SAMPLE_EVERY_MS = 50;
const FLUSH_LIMIT_MS = 3000;

async function screenAlone(terminal: Terminal): Promise<Reading> {
  const { capture, reading } = await observe(terminal);
  return capture ? readScreen(capture, providerOf(terminal).screen) : reading;
}

/** The turn ran at least from when it began until the conversation on screen last changed. */
async function watch(
  terminal: Terminal,
  turn: Turn,
  isOver: () => boolean,
): Promise<Pick<Observed, 'during' | 'busyMs'>> {
  const during: Reading[] = [];
  let running: (() => number) | undefined;
  let busyMs = 0;
  while (!isOver()) {
    const askedAt = running?.() ?? 0;
    const reading = await screenAlone(terminal);
    const now = current(terminal, turn);
    if (now.phase !== 'queued' && (running || isOpen(now))) {
      if (now.phase === 'began') running ??= stopwatch();
      if (reading.mark !== during.at(-1)?.mark) busyMs = askedAt;
      during.push(reading);
    }
    await sleep(SAMPLE_EVERY_MS);
  }
  return { during, busyMs };
}

async function runTurn(terminal: Terminal, message: string, wait: WaitOptions): Promise<Finding[]> {
  const provider = providerOf(terminal);
  const queued = enqueue(terminal, message);
  let isOver = false;
  const [{ turn, stop }, watched] = await Promise.all([
    awaitOwnTurn(terminal, queued, wait).finally(() => {
      isOver = true;
    }),
    watch(terminal, queued, () => isOver),
  ]);
  if (stop === 'cancelled') throw new CaoError('interrupted', 'Cancelled. Nothing is left running.', { exitCode: 130 });
  const { state, reply, reply_source: source, error } = turnView(terminal, turn);
  const cause = error?.message ?? `It did not complete (${stop ?? state}).`;
  const verdict =
    state === 'completed' && !error ? ok('turn', `The reply came from the ${source}: ${reply}`) : failed('turn', cause);
  if (!turn.delivery) return [verdict];

  const input = inputFor(terminal, turn);
  const witness = new Witness(terminal, turn, input);
  // Whichever source ended the turn, the others may still be on their way.
  await until(async () => {
    const { hooks, transcript } = (await witness.look()) ?? {};
    const isWritten = transcript?.ending || transcript?.reply !== undefined;
    return (!provider.hookEvent || hooks?.ending) && (!provider.transcript || isWritten);
  }, FLUSH_LIMIT_MS);
  const { hooks = {}, transcript = {} } = (await witness.look()) ?? {};
  const after = await screenAlone(terminal);
  const onScreen = replyOnScreen((await screenOf(terminal, true)) ?? '', provider.screen, input.paste);
  const observed = { ...watched, after, onScreen, hooks, transcript, reply: reply ?? '' };
  const rulesFile = provider.definition?.path ?? userConfig('providers', `${provider.id}.yaml`);
  return [verdict, ...judgeEvidence(provider, observed, rulesFile)];
}

/**
 * Launches the agent, runs one turn and shuts it down. It works in an empty folder of cao's own, so that answering
 * the trust dialog trusts none of the user's, and it approves no tool.
 */
export async function checkLive(
  name: string,
  message: string,
  context: Context,
  wait: WaitOptions,
): Promise<Finding[]> {
  const provider = await loadProvider(name, context);
  const profile = await profileAt(await locateProfile('builtin:developer', context), context);
  const folder = userState('cao-doctor');
  mkdirSync(folder, PRIVATE_FOLDER);
  const options = {
    agents: [{ profile, provider }],
    consent: 'ask' as const,
    join: false,
    name: 'doctor',
    workingDirectory: realpathSync(folder),
    env: context.env,
    hooks: true,
    agentArgs: [],
    trustRepo: false,
    announce: context.warn,
  };
  let terminal: Terminal;
  try {
    [terminal] = (await launch(options, wait)) as [Terminal];
  } catch (error) {
    if (!(error instanceof CaoError) || wait.signal.aborted) throw error;
    return [failed('launch', [error.message, error.detail ?? []].flat().join('\n'))];
  }
  try {
    const { question } = reportOf(terminal.journal.state);
    const fix = 'Run the agent by itself and answer it, or give it a rule with "accept".';
    if (question) return [failed('launch', `It stopped at a dialog:\n${question.text}`, fix)];
    return [ok('launch', 'It came to its prompt.'), ...(await runTurn(terminal, message, wait))];
  } finally {
    await shutDown(terminal);
  }
}
