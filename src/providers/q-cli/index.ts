import type { Provider } from '../provider.ts';
import { hookEvent } from './events.ts';
import { input } from './input.ts';
import { screen } from './screen.ts';

export const qCli: Provider = {
  id: 'q_cli',
  label: 'Amazon Q CLI',
  program: { name: 'q', install: 'brew install --cask amazon-q' },
  testedWith: null,
  enforcement: 'an allow-list, `tools`, in its agent file',
  signIn: 'Run `q login`, then launch again.',
  launch: async (request) => (await import('./launch.ts')).launch(request),
  screen,
  input,
  enterDelayMs: 300,
  hookEvent,
};
