import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CaoError } from '../errors.ts';
import type { Definition } from '../providers/yaml/definition.ts';
import type { ProcessId } from '../status/records.ts';
import { disk, PRIVATE_FILE, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';
import { parseObject } from '../system/json.ts';
import { Journal } from './journal.ts';
import { createRoot, noteRoot } from './root.ts';

/** What is fixed at a terminal's launch. This is a stored format: add to it, and change nothing. */
export interface Launch {
  id: string;
  name: string;
  session: string;
  provider: string;
  /** The provider's YAML definition as it was at launch, if it has one. */
  definition?: Definition;
  profile: string;
  model: string | null;
  consent: string;
  /** Whether the agent was given hooks that report to cao. */
  hooks: boolean;
  allowedTools: string[];
  workingDirectory: string;
  /** The worktree that cao opened for it. */
  worktree?: { path: string; branch: string };
  /** The private folder of launch files, outside the git dir because they can hold keys. */
  launchFolder: string;
  /** Where the agent keeps its transcripts. */
  agentHome: string;
  /** The conversation's id, where the agent lets cao choose it. */
  conversation: string | null;
  /** The terminal that started it, and how many stand above it. */
  caller: string | null;
  depth: number;
  /** The profiles that it may start, as globs; null is any. */
  delegates: string[] | null;
  trustRepo: boolean;
  tmux: { program: string; socket?: string };
  launcher: ProcessId;
  launchedAt: string;
  /** Its place among the terminals of one launch. */
  position: number;
}

export const isTerminalId = (text: string): boolean => /^[0-9a-f]{8}$/.test(text);

export const randomHex = (bytes: number): string =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(bytes))).toString('hex');

/** The files of one terminal. */
export class TerminalStore {
  readonly root: string;
  readonly launch: Launch;
  readonly #folder: string;
  #journal: Journal | undefined;

  private constructor(root: string, launch: Launch) {
    this.root = root;
    this.launch = launch;
    this.#folder = join(root, 'terminals', launch.id);
  }

  static create(root: string, launch: Launch): TerminalStore {
    const store = new TerminalStore(root, launch);
    createRoot(root);
    noteRoot(root);
    mkdirSync(join(store.#folder, 'bodies'), PRIVATE_FOLDER);
    writeFileSync(join(store.#folder, 'journal'), '', { ...PRIVATE_FILE, flag: 'wx' });
    writeFileSync(join(root, 'live', launch.id), '', PRIVATE_FILE);
    // Written last: until it is there, the terminal does not exist.
    replaceFile(join(store.#folder, 'launch.json'), JSON.stringify(launch));
    return store;
  }

  static open(root: string, id: string): TerminalStore | undefined {
    const launch = isTerminalId(id) ? parseObject(disk.read(join(root, 'terminals', id, 'launch.json'))) : undefined;
    return launch?.id === id ? new TerminalStore(root, launch as unknown as Launch) : undefined;
  }

  /** Oldest first. `live` is an index of those not shut down, so that old terminals cost nothing. */
  static list(root: string, which: 'live' | 'terminals'): TerminalStore[] {
    return disk
      .list(join(root, which))
      .flatMap((id) => TerminalStore.open(root, id) ?? [])
      .sort(
        ({ launch: one }, { launch: other }) =>
          one.launchedAt.localeCompare(other.launchedAt) || one.position - other.position,
      );
  }

  get folder(): string {
    return this.#folder;
  }

  get journal(): Journal {
    this.#journal ??= new Journal(this.#folder);
    return this.#journal;
  }

  /** Stores a message or a reply, and returns the name to record for it. */
  writeBody(text: string): string {
    const name = randomHex(8);
    writeFileSync(join(this.#folder, 'bodies', name), text, PRIVATE_FILE);
    return name;
  }

  readBody(name: string): string {
    try {
      return readFileSync(join(this.#folder, 'bodies', name), 'utf8');
    } catch (cause) {
      throw new CaoError('state', `A stored message or reply cannot be read. Check the files in ${this.#folder}.`, {
        cause,
      });
    }
  }

  saveLastScreen(screen: string): void {
    replaceFile(join(this.#folder, 'screen'), screen);
  }

  lastScreen(): string | undefined {
    return disk.read(join(this.#folder, 'screen'));
  }

  /** For hooks and couriers, which have nobody to tell. */
  log(text: string): void {
    appendFileSync(join(this.#folder, 'log'), `${new Date().toISOString()} ${text}\n`, PRIVATE_FILE);
  }

  retire(): void {
    rmSync(join(this.root, 'live', this.launch.id), { force: true });
  }

  erase(): void {
    this.retire();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
