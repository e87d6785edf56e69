import { statSync } from 'node:fs';
import type { Delivery } from '../status/records.ts';
import type { AgentEvent } from '../status/types.ts';
import { ifPresent, readBytes } from '../system/files.ts';
import { parseJsonLines } from '../system/json.ts';
import { stopwatch } from '../system/poll.ts';
import { placeOf, providerOf, type Terminal } from './terminal.ts';

const SEARCH_EVERY_MS = 100;

/** Looks for the transcript on disk, and records it if it is not the one known. */
export function locateTranscript(terminal: Terminal): void {
  const found = providerOf(terminal).transcript?.locate(placeOf(terminal));
  if (found && found.path !== terminal.journal.state.transcript) {
    terminal.journal.append({ type: 'conversation', id: found.conversation, transcript: found.path });
  }
}

/** Where the known transcript ends now. */
export function transcriptEnd({ journal }: Terminal): Delivery['transcript'] {
  const path = journal.state.transcript;
  return path ? { path, offset: ifPresent(() => statSync(path).size) ?? 0 } : undefined;
}

/** The events that a transcript has gained since a message was pasted. */
export class TranscriptTail {
  readonly #terminal: Terminal;
  readonly #start: Delivery['transcript'];
  #path: string | null = null;
  #offset = 0;
  #events: AgentEvent[] = [];
  #sinceSearch = stopwatch();

  constructor(terminal: Terminal, start: Delivery['transcript']) {
    this.#terminal = terminal;
    this.#start = start;
  }

  /** For while the message has not turned up: the agent may have begun a new file. */
  search(): void {
    if (this.#sinceSearch() < SEARCH_EVERY_MS) return;
    locateTranscript(this.#terminal);
    this.#sinceSearch = stopwatch();
  }

  /** The same array comes back until there is something new. */
  read(path: string | null): AgentEvent[] {
    const reader = providerOf(this.#terminal).transcript;
    if (path && path !== this.#path) {
      this.#path = path;
      this.#offset = path === this.#start?.path ? this.#start.offset : 0;
      this.#events = [];
    }
    const known = this.#path;
    const chunk = known && reader && ifPresent(() => readBytes(known, this.#offset));
    if (!chunk) return this.#events;
    const { lines, used } = parseJsonLines(chunk);
    const added = lines.flatMap(({ value }) => reader.events(value));
    this.#offset += used;
    if (added.length > 0) this.#events = [...this.#events, ...added];
    return this.#events;
  }
}
