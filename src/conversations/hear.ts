import { messageOf } from '../errors.ts';
import { gitCommonDir } from '../git/common-dir.ts';
import { trackerNamed, trackers } from '../providers/tracking.ts';
import type { AgentEvent } from '../status/types.ts';
import { ConversationStore } from '../store/conversation-store.ts';
import { stateRoot } from '../store/root.ts';
import { TerminalStore } from '../store/terminal-store.ts';
import { ifPresent } from '../system/files.ts';
import type { Loose } from '../system/json.ts';
import { MARKER } from '../system/self.ts';
import { logHookFailure } from './failures.ts';
import { readPayload } from './payload.ts';
import { bannerFor, type Firing, track } from './track.ts';
import type { Report, ReportType } from './types.ts';

export interface HookCall {
  provider: string;
  event: string;
  installed: boolean;
}

type Source = Pick<Firing, 'agent' | 'tracker'> & { report: Report | undefined };

const TYPES: Partial<Record<AgentEvent['type'], ReportType>> = {
  prompt: 'turn-start',
  resumed: 'resumed',
  end: 'turn-end',
};

function logFailure({ provider, event }: HookCall, error: unknown): void {
  const text = `hook ${provider} ${event}: ${messageOf(error)}`;
  try {
    logHookFailure(stateRoot(), text);
  } catch {
    // The state folder is of another format, or cannot even be found.
    logHookFailure(undefined, text);
  }
}

/** Passes a launch's hook on to its terminal. What that makes of it serves for an agent with no tracker. */
async function tellTerminal({ provider, event, installed }: HookCall, payload: Loose): Promise<Source | undefined> {
  const id = installed ? undefined : process.env[MARKER];
  const terminal = id ? TerminalStore.open(stateRoot(), id) : undefined;
  if (!terminal) return undefined;
  const heard = (await import('../terminals/hook.ts')).recordHook(terminal, provider, event, payload);
  const { launch, journal } = terminal;
  const type = heard && TYPES[heard.type];
  const conversation = heard?.conversation ?? journal.state.conversation ?? launch.conversation;
  const known = { model: launch.model ?? undefined, folder: launch.workingDirectory };
  return {
    agent: launch.provider,
    tracker: undefined,
    report:
      type && conversation
        ? { ...known, type, id: conversation, turn: heard.promptId, transcript: heard.transcript }
        : undefined,
  };
}

function sourceOf({ provider, event }: HookCall, payload: Loose, launched: Source | undefined): Source {
  const tracker = trackerNamed(provider);
  if (tracker) return { agent: tracker.id, tracker, report: tracker.report(event, payload, process.env) };
  if (launched) return launched;
  throw new Error(`outside a cao terminal, the provider must be one of ${trackers.map(({ id }) => id).join(', ')}`);
}

async function handle(call: HookCall): Promise<string | undefined> {
  const fail = (error: unknown): undefined => void logFailure(call, error);
  const attempt = <T>(step: () => T): T | undefined => {
    try {
      return step();
    } catch (error) {
      return fail(error);
    }
  };
  const payload = await readPayload();
  const { report, ...source } = sourceOf(call, payload, await tellTerminal(call, payload).catch(fail));
  if (!report) return undefined;
  // A hook in the user's own settings may be run from the folder that holds them.
  ifPresent(() => process.chdir(report.folder ?? '.'));
  if (!report.id) throw new Error('its input names no conversation');
  const store = new ConversationStore(stateRoot(), report.id);
  const firing = { ...source, report, payload, installed: call.installed, attempt };
  const isAstray = !process.env.CAO_STATE_DIR && !gitCommonDir(process.cwd());
  if (isAstray && attempt(() => store.records().length === 0)) {
    fail(`${process.cwd()} is in no repository, so \`cao conversations\` lists ${store.id} only outside one`);
  }
  attempt(() => track(store, firing));
  // In a cao terminal it would tell nothing new, and would be one more thing on the screen to read.
  return process.env[MARKER] ? undefined : bannerFor(store, firing);
}

/** Handles one hook, and returns what it must print. A failure is logged, and never thrown. */
export const hear = (call: HookCall): Promise<string | undefined> =>
  handle(call).catch((error: unknown) => void logFailure(call, error));
