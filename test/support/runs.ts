import { SaxesParser } from 'saxes';

export const DEMO = ['--provider', 'demo', '--auto-approve'];

/** Writes a task file outside the repo, and returns the arguments that run it. */
export const taskFile = (box, file) => [
  '--tasks',
  box.write('../tasks.yaml', typeof file === 'string' ? file : JSON.stringify(file)),
];

export const byName = (results, pick = ({ state }) => state) =>
  Object.fromEntries(results.map((result) => [result.name, pick(result)]));

/** What is running in a sandbox, but for a tmux server on its way out. */
export const leftIn = async (box) => ({
  panes: await box.tmux('list-panes', '-a'),
  processes: box
    .processes()
    .map(({ command }) => command)
    .filter((command) => !/tmux|courier/.test(command)),
});

export const NOTHING = { panes: '', processes: [] };

/** Every element in document order, by a strict XML parser, which throws at any fault. */
export function elementsOf(xml) {
  const [all, open] = [[], []];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    open.push({ ...attributes, tag: name, text: '' });
    all.push(open.at(-1));
  });
  parser.on('text', (text) => open.length > 0 && Object.assign(open.at(-1), { text: open.at(-1).text + text }));
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return all;
}
