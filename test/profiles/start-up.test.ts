import { expect, test, vi } from 'vitest';
import { loadProfile } from '../../src/profiles/profile.ts';
import { loadProvider } from '../../src/providers/load.ts';
import { scratchHome } from '../support/home.ts';

vi.mock('yaml', () => Promise.reject(new Error('yaml was loaded')));
vi.mock('zod/mini', () => Promise.reject(new Error('zod was loaded')));

test('with no files of the user, a launch loads neither yaml nor zod', async () => {
  const { context, write } = scratchHome();
  expect((await loadProfile('developer', context)).name).toBe('developer');
  expect((await loadProvider('demo', context)).id).toBe('demo');
  write('.config/cao/config.yaml', '');
  await expect(loadProvider('demo', context)).rejects.toThrow();
});
