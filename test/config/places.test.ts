import { expect, test } from 'vitest';
import { sandbox } from '../support/fixtures.ts';

test('a ~ in XDG_STATE_HOME is the home folder, unless state is already in a folder of that name', async () => {
  const box = sandbox();
  box.cwd = box.root;
  box.env.XDG_STATE_HOME = '~/state';
  expect((await box.json('info')).state).toBe(`${box.home}/state/cao`);
  box.write('../~/state/cao/version', '1\n');
  expect((await box.json('info')).state).toBe(`${box.root}/~/state/cao`);
});
