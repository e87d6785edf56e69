import { appendFileSync, type FSWatcher, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Entry, JournalRecord } from '../status/records.ts';
import { reduce } from '../status/reducer.ts';
import { INITIAL_STATE, isOpen, type TerminalState, type Turn } from '../status/state.ts';
import { disk, PRIVATE_FILE, readBytes, replaceFile } from '../system/files.ts';
import { numberOf, parseJsonLines, parseObject } from '../system/json.ts';

import { stopwatch } from '../system/poll.ts';

const SNAPSHOT_EVERY_BYTES = 8192;
/** Raise it whenever TerminalState changes shape. An older snapshot is then passed over, and the journal replayed. */
const SNAPSHOT_SHAPE = 1;
const UNWATCHED_POLL_MS = 25;
// A watcher drops a change that comes right after another, so each wake-up is followed by one more look.
const SECOND_LOOK_MS = 3;

/** A terminal's append-only log, and the state that it folds to. Any number of processes may share it. */
export class Journal {
  state: TerminalState = INITIAL_STATE;
  /** How many bytes have been folded. */
  offset = 0;
  readonly #folder: string;
  readonly #path: string;
  /** Turns that the state has let go of while this journal was reading. */
  readonly #past = new Map<number, Turn>();
  #snapshotOffset = 0;
  #watcher: FSWatcher | null | undefined;
  #wake: (() => void) | undefined;
  #justWoken = false;

  constructor(folder: string, { fromStart = false } = {}) {
    this.#folder = folder;
    this.#path = join(folder, 'journal');
    const snapshot = fromStart ? undefined : parseObject(disk.read(join(folder, 'snapshot.json')));
    if (snapshot?.shape === SNAPSHOT_SHAPE && numberOf(snapshot.offset) <= statSync(this.#path).size) {
      this.state = snapshot.state as TerminalState;
      this.offset = this.#snapshotOffset = numberOf(snapshot.offset);
    }
    this.refresh();
  }

  refresh(): TerminalState {
    const { lines, used } = parseJsonLines(readBytes(this.#path, this.offset));
    for (const { value, end } of lines) {
      if (value.type === 'queued') {
        for (const turn of this.state.turns) if (!isOpen(turn)) this.#past.set(turn.number, turn);
      }
      this.state = reduce(this.state, value as JournalRecord, this.offset + end);
    }
    this.offset += used;
    return this.state;
  }

  /** Returns the state with this entry, and all that came before it, folded in: that is how a race is settled. */
  append(entry: Entry): TerminalState {
    // One write that starts with a newline, so a record torn by a crash cannot spoil the next.
    appendFileSync(this.#path, `\n${JSON.stringify({ ...entry, at: new Date().toISOString() })}\n`, PRIVATE_FILE);
    this.refresh();
    if (this.offset - this.#snapshotOffset >= SNAPSHOT_EVERY_BYTES) {
      const snapshot = { shape: SNAPSHOT_SHAPE, offset: this.offset, state: this.state };
      replaceFile(join(this.#folder, 'snapshot.json'), JSON.stringify(snapshot));
      this.#snapshotOffset = this.offset;
    }
    return this.state;
  }

  #known(): Turn[] {
    return [...this.#past.values(), ...this.state.turns];
  }

  /** Every turn there has been, oldest first. This reads the whole journal. */
  history(): Turn[] {
    return new Journal(this.#folder, { fromStart: true }).#known().sort((one, other) => one.number - other.number);
  }

  findTurn(test: (turn: Turn) => boolean): Turn | undefined {
    return this.#known().find(test) ?? this.history().find(test);
  }

  /** Waits until the journal grows, or for this long, and reads what is new. */
  async changed(limitMs: number): Promise<TerminalState> {
    this.#watch();
    const seen = this.offset;
    this.refresh();

    const elapsed = stopwatch();
    // A wake-up can be for this process's own record, so only growth ends the wait.
    while (this.offset === seen && elapsed() < limitMs) {
      const longestMs = this.#justWoken ? SECOND_LOOK_MS : this.#watcher ? limitMs : UNWATCHED_POLL_MS;
      this.#justWoken = false;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.max(0, Math.min(limitMs - elapsed(), longestMs)));
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
      this.refresh();
    }
    return this.state;
  }

  /** Lets go of the watcher, which a process that outlives many terminals would run out of. */
  close(): void {
    this.#watcher?.close();
    this.#watcher = null;
  }

  #watch(): void {
    if (this.#watcher !== undefined) return;
    try {
      this.#watcher = watch(this.#path, { persistent: false }, () => {
        this.#justWoken = true;
        this.#wake?.();
      });
      this.#watcher.on('error', () => {
        this.#watcher = null;
      });
    } catch {
      // The system is out of watchers, so this process polls.
      this.#watcher = null;
    }
  }
}
