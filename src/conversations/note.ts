import { gitCommonDir } from '../git/common-dir.ts';
import { trackerNamed, trackers } from '../providers/tracking.ts';
import { ConversationStore } from '../store/conversation-store.ts';
import { stateRoot } from '../store/root.ts';
import { ifPresent } from '../system/files.ts';
import type { Loose } from '../system/json.ts';
import { MARKER } from '../system/self.ts';
import { bannerFor, type Firing, track } from './track.ts';
import type { Report } from './types.ts';

export interface HookCall {
  provider: string;
  event: string;
  installed: boolean;
}

export type Source = Pick<Firing, 'agent' | 'tracker'> & { report: Report | undefined };

function sourceOf({ provider, event }: HookCall, payload: Loose, launched: Source | undefined): Source {
  const tracker = trackerNamed(provider);
  if (tracker) return { agent: tracker.id, tracker, report: tracker.report(event, payload, process.env) };
  if (launched) return launched;
  throw new Error(`outside a cao terminal, the provider must be one of ${trackers.map(({ id }) => id).join(', ')}`);
}

/** Notes a hook in its conversation's log, and returns what the hook must print. */
export function noteHook(
  call: HookCall,
  payload: Loose,
  launched: Source | undefined,
  fail: (error: unknown) => undefined,
): string | undefined {
  const attempt = <T>(step: () => T): T | undefined => {
    try {
      return step();
    } catch (error) {
      return fail(error);
    }
  };
  const { report, ...source } = sourceOf(call, payload, launched);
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
