import { providerNamed } from '../providers/index.ts';
import { isTyped } from '../status/state.ts';
import type { AgentEvent } from '../status/types.ts';
import type { Loose } from '../system/json.ts';
import { textIn, withText } from './hook-text.ts';
import { summonCourier } from './summon.ts';
import type { Terminal } from './terminal.ts';

/** Records what a hook that was given at launch reports, and returns it. */
export function recordHook(
  terminal: Terminal,
  providerName: string,
  eventName: string,
  payload: Loose,
): AgentEvent | undefined {
  const provider = providerNamed(providerName);
  const event = provider.id === terminal.launch.provider ? provider.hookEvent?.(eventName, payload) : undefined;
  if (!event) return undefined;
  const text = textIn(event);
  // What a person types in the pane, and its reply, are not cao's to keep.
  const body = text && terminal.journal.state.turns.some(isTyped) ? terminal.writeBody(text) : undefined;
  terminal.journal.append({ type: 'hook', event: text ? withText(event, '') : event, body });
  summonCourier(terminal);
  return event;
}
