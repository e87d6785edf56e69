import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/fixtures.ts';
import { PROJECT } from '../support/sandbox.ts';

// The sample is what a released cao wrote. It never changes: a new format gets a sample of its own.
const SAMPLE = `${PROJECT}/fixtures/state/format-1`;

test('state in format 1 opens whole, and takes new terminals', async () => {
  const box = sandbox();
  cpSync(SAMPLE, box.path('.git/cao'), { recursive: true });
  expect(await box.json('output', 'sample', '--all')).toMatchObject(
    JSON.parse(readFileSync(`${SAMPLE}.turns.json`, 'utf8')),
  );
  expect(await box.terminal('dev')).toMatchObject({ session_name: 'cao-sample', provider: 'demo', reason: 'exited' });
  expect(await box.json('conversations', '--all')).toContainEqual(
    expect.objectContaining({ id: 'by-hand', turns: 1, status: 'ended' }),
  );
  expect(await box.ok('launch', 'hello', '--provider', 'demo')).toBe('You said: hello');
});
