import { GUARD } from '../common.ts';
import type { InputPlan, InputRequest, Provider } from '../provider.ts';
import { hookEvent, transcript } from './events.ts';
import { screen } from './screen.ts';

// A paste that is one path to a picture is replaced by the picture.
const NEEDS_GUARD = /^\s*[/!]|^[^\n]*\.(png|jpe?g|gif|webp)['"]?$/i;

/** The trailing space closes the popup that a last @word or $word opens, which would swallow Enter. */
const input = ({ text, raw }: InputRequest): InputPlan => ({
  paste: `${!raw && NEEDS_GUARD.test(text) ? GUARD : ''}${text} `,
});

export const codex: Provider = {
  id: 'codex',
  label: 'Codex',
  program: { name: 'codex', install: 'npm install -g @openai/codex' },
  testedWith: '0.177.3',
  enforcement: 'features off, and a read-only sandbox; no subagents',
  readsByShell: true,
  olderRelease: "unexpected argument '--no-daemon'",
  signIn: 'Set OPENAI_API_KEY, or run `codex login`; then launch again.',
  launch: async (request) => (await import('./launch.ts')).launch(request),
  screen,
  input,
  enterDelayMs: 0,
  hookEvent,
  transcript,
};
