import { sameDialog } from './dialog.ts';
import { LAUNCHED, move } from './latch.ts';
import { mend } from './mend.ts';
import type { JournalRecord, Outcome } from './records.ts';
import { claimResume, isStranded, resumed, unstrand } from './resume.ts';
import { isSettled } from './screen.ts';
import {
  isKept,
  isOpen,
  isTyped,
  lastTurnNumber,
  newestTurn,
  sameProcess,
  type TerminalState,
  type Turn,
} from './state.ts';
import { collect, delegate, dropTask, setWaiter, takeOn } from './tasks.ts';
import type { Sighting } from './types.ts';

type RecordOf<Type extends JournalRecord['type']> = Extract<JournalRecord, { type: Type }>;

const REMEMBERED_PROMPTS = 8;

const SHUT_DOWN: Outcome = {
  state: 'interrupted',
  error: { code: 'interrupted', message: 'The terminal was shut down during the turn. Launch a new one to go on.' },
};

const arm = (state: TerminalState, offset: number): TerminalState => ({
  ...state,
  latch: { ...state.latch, armed: true },
  freshFrom: offset,
});

/** Changes a turn only from the phases given: the first record to move it wins, and a late one does nothing. */
function advance(state: TerminalState, number: number, from: Turn['phase'][], change: Partial<Turn>): TerminalState {
  const turn = state.turns.find((candidate) => candidate.number === number);
  if (!turn || !from.includes(turn.phase)) return state;
  return { ...state, turns: state.turns.map((other) => (other === turn ? { ...turn, ...change } : other)) };
}

function queue(state: TerminalState, record: RecordOf<'queued'>): TerminalState {
  const { body, raw, at, sender, hops, key } = record;
  if (key !== undefined && state.keys.includes(key)) return state;
  const number = lastTurnNumber(state) + 1;
  const turn: Turn = { number, body, raw, sender, hops, key, phase: 'queued', queuedAt: at };
  const added: Turn = state.shutDown ? { ...turn, phase: 'withdrawn', endedAt: at } : turn;
  return takeOn({ ...state, turns: [...state.turns.filter(isKept), added] }, record, number);
}

/** An agent that takes an interrupted message back shows the reply before it again, which completes nothing. */
function unlessTakenBack(state: TerminalState, sighting: Sighting): Sighting {
  const { outcome, delivery } = newestTurn(state) ?? {};
  const isTakenBack = outcome?.state === 'interrupted' && delivery?.mark === sighting.mark;
  return isTakenBack && sighting.status === 'completed' ? { ...sighting, ...statusAfter(outcome) } : sighting;
}

function see(state: TerminalState, { sighting, since, confirmed }: RecordOf<'seen'>, offset: number): TerminalState {
  if (since < state.freshFrom || state.shutDown) return state;
  const latch = move(state.latch, unlessTakenBack(state, sighting), confirmed);
  if (latch === state.latch) return state;
  const opened = latch.dialog !== null && !sameDialog(latch.dialog, state.latch.dialog);
  const booted = state.booted || isSettled(latch.status);
  return { ...state, latch, booted, freshFrom: offset, questions: state.questions + Number(opened) };
}

function paste(
  state: TerminalState,
  { turn, courier, delivery, at }: RecordOf<'pasting'>,
  offset: number,
): TerminalState {
  if (!sameProcess(state.courier, courier) || state.turns.find(isOpen)?.number !== turn) return state;
  const next = advance(state, turn, ['queued'], { phase: 'pasting', delivery, startedAt: at });
  return next === state ? state : arm({ ...next, hooks: [] }, offset);
}

function hear(state: TerminalState, { event, body }: RecordOf<'hook'>, offset: number): TerminalState {
  if (event.promptId !== undefined && state.endedPrompts.includes(event.promptId)) return state;
  const heard = state.turns.some(isTyped)
    ? { ...state, hooks: [...state.hooks, { type: 'hook' as const, event, body }] }
    : state;
  if (event.type !== 'prompt') return heard;
  const conversation = state.conversation ?? event.conversation ?? null;
  // An agent started from this one's shell fires the same hooks, for a conversation of its own.
  if (event.conversation !== undefined && event.conversation !== conversation) return heard;
  return arm({ ...heard, conversation, transcript: event.transcript ?? state.transcript }, offset);
}

function statusAfter({ state, error }: Outcome): Pick<Sighting, 'status' | 'reason'> | undefined {
  if (state === 'completed') return { status: 'completed', reason: null };
  if (state === 'interrupted') return { status: 'idle', reason: 'interrupted' };
  return error?.code === 'api_error' || error?.code === 'not_signed_in'
    ? { status: 'error', reason: error.code }
    : undefined;
}

function end(state: TerminalState, record: RecordOf<'ended'>, offset: number): TerminalState {
  const { turn, outcome, sighting, promptId, at } = record;
  const next = advance(state, turn, ['queued', 'pasting', 'pasted', 'began'], {
    phase: 'ended',
    outcome,
    endedAt: at,
    ...(isStranded(state, turn, outcome) && { stranded: true }),
  });
  if (next === state) return state;
  const endedPrompts = state.endedPrompts.concat(promptId ?? []).slice(-REMEMBERED_PROMPTS);
  if (!sighting || state.latch.reason === 'exited') return { ...next, hooks: [], endedPrompts };
  const latch = { ...sighting, ...(isSettled(sighting.status) && statusAfter(outcome)), armed: false };
  return { ...next, hooks: [], endedPrompts, latch, freshFrom: offset };
}

function shutDown(state: TerminalState, at: string): TerminalState {
  const close = (turn: Turn): Turn => ({
    ...turn,
    ...(isTyped(turn) ? { phase: 'ended', outcome: SHUT_DOWN } : { phase: 'withdrawn' }),
    endedAt: at,
  });
  return {
    ...state,
    shutDown: true,
    hooks: [],
    turns: state.turns.map((turn) => (isOpen(turn) ? close(turn) : turn)),
    latch: { ...state.latch, status: 'error', reason: 'exited', dialog: null, draft: false },
  };
}

function apply(state: TerminalState, record: JournalRecord, offset: number): TerminalState {
  switch (record.type) {
    case 'started':
      // A second start in the same pane follows an exit, which is otherwise final.
      return {
        ...state,
        pane: record.pane,
        connected: false,
        ...(state.pane && !state.shutDown && { latch: LAUNCHED, freshFrom: offset }),
      };
    case 'connected':
      return { ...state, connected: true };
    case 'input':
      return arm(state, offset);
    case 'seen':
      return see(state, record, offset);
    case 'hook':
      return hear(state, record, offset);
    case 'queued':
      return queue(state, record);
    case 'withdrawn':
      return advance(unstrand(state, record.turn), record.turn, ['queued'], { phase: 'withdrawn', endedAt: record.at });
    case 'pasting':
      return paste(state, record, offset);
    case 'pasted':
      return advance(state, record.turn, ['pasting'], { phase: 'pasted' });
    case 'began':
      return advance(state, record.turn, ['pasting', 'pasted'], { phase: 'began' });
    case 'conversation':
      return { ...state, conversation: record.id ?? state.conversation, transcript: record.transcript ?? null };
    case 'interrupt':
      return advance(state, record.turn, ['pasting', 'pasted', 'began'], { interruptWanted: true });
    case 'ended':
      return end(state, record, offset);
    case 'starting':
      return { ...state, startingMs: record.timeoutMs };
    case 'launched':
      return { ...state, startingMs: null };
    case 'delegated':
      return delegate(state, record.key);
    case 'collected':
      return collect(state, record.key);
    case 'awaited':
      return setWaiter(state, record.key, record.waiter);
    case 'reported':
      return dropTask(state, record.key);
    case 'claimed':
      return state.courier === null || sameProcess(state.courier, record.replaces)
        ? { ...state, courier: record.courier }
        : state;
    case 'released':
      return sameProcess(state.courier, record.courier) ? { ...state, courier: null } : state;
    case 'resuming':
      return claimResume(state, record.by, record.replaces);
    case 'resumed':
      return resumed(state, record.pane, offset);
    case 'shutdown':
      return shutDown(state, record.at);
    default:
      return state;
  }
}

const ACTIVITY: JournalRecord['type'][] = ['started', 'input', 'hook', 'queued', 'pasting', 'ended', 'shutdown'];

/** The state after one more record. `offset` is where that record ends in the journal. */
export function reduce(state: TerminalState, record: JournalRecord, offset: number): TerminalState {
  const next = apply(mend(state, record), record, offset);
  return next !== state && ACTIVITY.includes(record.type) ? { ...next, lastActive: record.at } : next;
}
