import { join } from 'node:path';
import type { AgentEvent } from '../../status/types.ts';
import { type Loose, listOf, numberOf, objectOf, stringOf } from '../../system/json.ts';
import { hookSource, textOf } from '../common.ts';
import type { TranscriptReader } from '../provider.ts';

export const HOOKS = ['BeforeAgent', 'AfterAgent'];

const INJECTED = /^(<(session|hook)_context>|System: Please continue)/;

export function hookEvent(name: string, payload: Loose): AgentEvent | undefined {
  if (name === 'BeforeAgent') return { ...hookSource(payload), type: 'prompt', text: stringOf(payload.prompt) ?? '' };
  // Its `prompt_response` repeats lines, and it also fires after an API error: the transcript tells what happened.
  return name === 'AfterAgent' ? { ...hookSource(payload), type: 'end', ending: { state: 'completed' } } : undefined;
}

function modelEvents(record: Loose): AgentEvent[] {
  const text = textOf(record.content);
  const tokens = objectOf(record.tokens);
  const usage = {
    input_tokens: numberOf(tokens.input),
    output_tokens: numberOf(tokens.output) + numberOf(tokens.thoughts),
  };
  // A message that calls a tool is written first without its calls, and then again with them.
  const isReply = text !== '' && listOf(record.toolCalls).length === 0;
  return [
    { type: 'usage', requestId: stringOf(record.id) ?? '', usage },
    isReply ? { type: 'reply', text } : { type: 'working' },
  ];
}

export const transcript: TranscriptReader = {
  locate({ agentHome, conversation, disk }) {
    if (!conversation) return undefined;
    const path = disk
      .list(join(agentHome, 'tmp'))
      .map((project) => join(agentHome, 'tmp', project, 'chats'))
      .flatMap((chats) => disk.list(chats).map((name) => join(chats, name)))
      .sort()
      .findLast((file) => file.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
    return path ? { path, conversation } : undefined;
  },
  events(record) {
    const text = textOf(record.content);
    if (record.type === 'gemini') return modelEvents(record);
    if (record.type === 'user') {
      const isToolResult = listOf(record.content).some((part) => objectOf(part).functionResponse);
      return [
        isToolResult || INJECTED.test(text)
          ? { type: 'working' }
          : { type: 'prompt', text, at: stringOf(record.timestamp) },
      ];
    }
    if (record.type === 'error')
      return [{ type: 'end', ending: { state: 'failed', code: 'api_error', message: text } }];
    return record.type === 'info' && text.startsWith('Request cancelled')
      ? [{ type: 'end', ending: { state: 'interrupted' } }]
      : [];
  },
};
