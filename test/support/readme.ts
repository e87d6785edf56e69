import { readFileSync } from 'node:fs';
import { PROJECT } from './sandbox.ts';

/** The command lines of the README's code blocks, without their comments, by the heading that they stand under. */
export function readmeExamples() {
  const sections = readFileSync(`${PROJECT}/README.md`, 'utf8').split(/^#+ /m);
  const linesOf = (section) =>
    [...section.matchAll(/^```\w*\n(.*?)\n```/gms)]
      .flatMap(([, block]) => block.split('\n'))
      .map((line) => line.replace(/\s+# .*/, ''));
  return Object.fromEntries(
    sections.map((section) => [section.split('\n')[0], linesOf(section)]).filter(([, lines]) => lines.length > 0),
  );
}
