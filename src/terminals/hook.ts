import { providerNamed } from '../providers/index.ts';
import { isTyped } from '../status/state.ts';
import { parseObject } from '../system/json.ts';
import { textIn, withText } from './hook-text.ts';
import { summonCourier } from './summon.ts';
import type { Terminal } from './terminal.ts';

/** Records what an agent's hook reports. */
export function recordHook(terminal: Terminal, providerName: string, eventName: string, payload: string): void {
  const provider = providerNamed(providerName);
  const fields = parseObject(payload.replace(/^\ufeff/, ''));
  if (!fields) throw new Error('its input is not a JSON object');
  const event = provider.id === terminal.launch.provider ? provider.hookEvent?.(eventName, fields) : undefined;
  if (!event) return;
  const text = textIn(event);
  // What a person types in the pane, and its reply, are not cao's to keep.
  const body = text && terminal.journal.state.turns.some(isTyped) ? terminal.writeBody(text) : undefined;
  terminal.journal.append({ type: 'hook', event: text ? withText(event, '') : event, body });
  summonCourier(terminal);
}
