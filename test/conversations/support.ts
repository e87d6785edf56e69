import { join } from 'node:path';
import { ConversationStore } from '../../src/store/conversation-store.ts';
import { sandbox } from '../support/fixtures.ts';

export const [CLAUDE, CURSOR, GEMINI, CODEX] = ['claude_code', 'cursor_cli', 'gemini_cli', 'codex'];

/** A sandbox in which tests play the agents' hooks, through the binary. The conversation is "c1" unless named. */
export function withHooks(options) {
  const box = sandbox(options);
  box.state = box.path('.git/cao');
  box.paths = {
    [CLAUDE]: join(box.home, '.claude/projects/-repo/c1.jsonl'),
    [CURSOR]: join(box.home, '.cursor/projects/repo/agent-transcripts/c1.jsonl'),
    [GEMINI]: join(box.home, '.gemini/tmp/repo/chats/session-c1.jsonl'),
    [CODEX]: join(box.home, '.codex/sessions/2026/01/02/rollout-c1.jsonl'),
  };
  box.hook = (agent, event, payload = {}, { flags = [], ...more } = {}) =>
    box.ok('hook', agent, event, ...flags, { input: JSON.stringify({ session_id: 'c1', ...payload }), ...more });
  box.store = (id = 'c1') => new ConversationStore(box.state, id);
  box.conversation = async (id = 'c1') => (await box.json('conversations')).find((view) => view.id === id);
  return box;
}
