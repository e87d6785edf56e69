import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

// Highest first. A folder may import from its own row and those below; types may come from anywhere.
const LAYERS = [
  ['commands'],
  ['mcp', 'server', 'watch'],
  ['runs', 'flows', 'teams', 'doctor'],
  ['terminals', 'notices', 'conversations', 'store'],
  ['profiles', 'providers', 'config'],
  ['tmux', 'git'],
  ['status', 'system'],
];

test('imports run one way', () => {
  const rowOf = (path) => LAYERS.findIndex((row) => row.includes(path.split('/')[0]));
  const files = readdirSync(`${PROJECT}/src`, { recursive: true }).filter((file) => /\/.*\.ts$/.test(file));
  const upward = files.flatMap((file) =>
    [
      ...readFileSync(`${PROJECT}/src/${file}`, 'utf8').matchAll(
        /^import (?!type)[^;]*?from '(\.[^']+)'|import\('(\.[^']+)'\)/gm,
      ),
    ]
      .map(([, fixed, lazy]) => join(dirname(file), fixed ?? lazy))
      .filter((target) => rowOf(target) >= 0 && rowOf(target) < rowOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect([files.filter((file) => rowOf(file) < 0), upward]).toEqual([[], []]);
});
