import type { Provider } from '../provider.ts';
import { hookEvent } from '../q-cli/events.ts';
import { input } from '../q-cli/input.ts';
import { screen } from './screen.ts';

export const kiroCli: Provider = {
  id: 'kiro_cli',
  label: 'Kiro CLI',
  program: { name: 'kiro-cli', install: 'curl -fsSL https://cli.kiro.dev/install | bash' },
  testedWith: null,
  enforcement: 'an allow-list, `tools`, in its agent file',
  signIn: 'Run `kiro-cli login`, then launch again.',
  launch: async (request) => (await import('./launch.ts')).launch(request),
  screen,
  input,
  enterDelayMs: 300,
  hookEvent,
};
