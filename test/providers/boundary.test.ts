import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { providers } from '../../src/providers/index.ts';
import { PROJECT } from '../support/sandbox.ts';

test('nothing outside src/providers names an agent', () => {
  // Two of the names are also ordinary words, so only their whole ids count.
  const names = providers.map(({ id }) => (/^(cursor|q)_/.test(id) ? id : id.split('_')[0]));
  const pattern = new RegExp(`\\b(${names.join('|')})`, 'i');
  const files = readdirSync(`${PROJECT}/src`, { recursive: true }).filter((file) => /^(?!providers).*\.ts$/.test(file));
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => pattern.test(readFileSync(`${PROJECT}/src/${file}`, 'utf8')))).toEqual([]);
});
