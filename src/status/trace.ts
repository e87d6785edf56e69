import { skeleton } from './text.ts';
import type { AgentEvent, Ending, Usage } from './types.ts';

type Prompt = Extract<AgentEvent, { type: 'prompt' }>;

export interface Sent {
  /** Undefined for one of the agent's own commands, which may expand to any prompt. */
  text: string | undefined;
  at: string;
}

/** What one stream of events, hooks or transcript, says about one turn. */
export interface Trace {
  /** The agent's record of taking this message. */
  prompt?: Prompt;
  /** The agent took some other text first, and never this. */
  foreign?: boolean;
  reply?: string;
  ending?: Ending;
  usage?: Usage;
  /** Another turn has begun since. */
  superseded?: boolean;
}

// A transcript is flushed late, so an earlier turn's prompt can land after this turn's offset, with the same text.
const isEarlier = (prompt: Prompt, sent: Sent): boolean =>
  prompt.at !== undefined && Date.parse(prompt.at) < Date.parse(sent.at);

const total = (usages: Usage[]): Usage => ({
  input_tokens: usages.reduce((sum, usage) => sum + usage.input_tokens, 0),
  output_tokens: usages.reduce((sum, usage) => sum + usage.output_tokens, 0),
});

/** Follows the events after a prompt, taking only those of its conversation and its turn. */
function follow(prompt: Prompt, events: AgentEvent[], inOrder: boolean): Trace {
  const trace: Trace = { prompt };
  const ownIds = new Set([prompt.promptId]);
  const usages = new Map<string, Usage>();
  let messageId: string | undefined;
  for (const event of events) {
    if (event.conversation !== prompt.conversation) continue;
    if (event.type === 'resumed') ownIds.add(event.promptId);
    const isOwn = event.promptId !== undefined && ownIds.has(event.promptId);
    if (event.type === 'prompt' && !isOwn && (inOrder || event.promptId === undefined)) {
      trace.superseded = true;
      break;
    }
    if (event.promptId !== undefined && prompt.promptId !== undefined && !isOwn) continue;
    if (event.type === 'usage') usages.set(event.requestId, event.usage);
    else if (event.type === 'end') {
      // An agent that a stop hook sends back to work ends twice; one that failed may still mark the turn as over.
      if (!trace.ending || trace.ending.state === 'completed') trace.ending = event.ending;
    } else if (event.type === 'reply') {
      if (trace.ending?.state === 'failed') trace.ending = undefined;
      const continues = trace.reply !== undefined && event.messageId !== undefined && event.messageId === messageId;
      trace.reply = continues ? `${trace.reply}\n${event.text}` : event.text;
      messageId = event.messageId;
    } else if (event.type !== 'working' || !trace.ending) {
      trace.reply = trace.ending = undefined;
    }
  }
  return usages.size > 0 ? { ...trace, usage: total([...usages.values()]) } : trace;
}

/**
 * `inOrder` is true for a transcript. Hooks can announce a message that a person queued before the running turn
 * ends, so there only an id, or the lack of ids, tells turns apart.
 */
export function traceTurn(events: AgentEvent[], sent: Sent, inOrder: boolean): Trace {
  const prompts = events.filter((event): event is Prompt => event.type === 'prompt' && !isEarlier(event, sent));
  const wanted = prompts.length > 0 ? skeleton(sent.text ?? '') : '';
  const prompt = prompts.find(({ text }) => skeleton(text).includes(wanted));
  if (!prompt) return { foreign: prompts.length > 0 };
  return follow(prompt, events.slice(events.indexOf(prompt) + 1), inOrder);
}
