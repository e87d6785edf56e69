import { join } from 'node:path';
import type { AgentEvent } from '../../status/types.ts';
import type { Loose } from '../../system/json.ts';
import type { Provider } from '../provider.ts';
import { screen } from './screen.ts';

const TRANSCRIPT = 'transcript.jsonl';

/** The demo agent writes cao's own events, to its hook and to its transcript. */
const eventsIn = (record: Loose): AgentEvent[] =>
  (record.type === 'prompt' && typeof record.text === 'string') || (record.type === 'end' && record.ending)
    ? [record as unknown as AgentEvent]
    : [];

export const demo: Provider = {
  id: 'demo',
  label: 'The demo agent',
  program: { run: async (args) => (await import('./agent.ts')).run(args) },
  testedWith: 'built in',
  enforcement: 'it has no tools',
  resumes: true,
  signIn: 'Launch it again.',
  launch: async ({ folder, conversation, hookCommand }) => ({
    args: [conversation, join(folder, TRANSCRIPT), hookCommand?.('event') ?? ''],
    agentHome: folder,
    namesConversation: true,
  }),
  screen,
  input: ({ text, raw }) => ({ paste: raw || !text.startsWith('/') ? text : ` ${text}` }),
  enterDelayMs: 0,
  hookEvent: (_name, payload) => eventsIn(payload)[0],
  transcript: {
    locate: ({ agentHome, conversation }) =>
      conversation ? { path: join(agentHome, TRANSCRIPT), conversation } : undefined,
    events: eventsIn,
  },
};
