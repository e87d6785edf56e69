import { onTestFinished } from 'vitest';
import { AGENTS } from '../lab/agents/index.ts';
import { Lab, PLACES } from '../lab/lab.ts';
import { IS_ROOT } from '../support/sandbox.ts';

export const FULL = process.env.CAO_TEST_MATRIX === 'full';
const USERS = IS_ROOT ? ['root', 'unprivileged'] : ['unprivileged'];
const SETTINGS = PLACES.flatMap((place) => USERS.map((user) => ({ user, place })));

/**
 * The settings that a scenario runs in. The full matrix is every user in every place. The cut takes `count` of
 * them, starting at `from` and one further for each agent, so that the scenarios between them meet all.
 */
export function cells({ from = 0, count = 1, hooks = [true] } = {}) {
  return AGENTS.flatMap((agent, row) =>
    hooks.flatMap((hooked, column) => {
      const start = from + row + column * 3;
      const cut = Array.from(
        { length: Math.min(count, SETTINGS.length) },
        (_, index) => SETTINGS[(start + index) % SETTINGS.length],
      );
      return (FULL ? SETTINGS : cut).map(({ user, place }) => ({
        agent,
        user,
        place,
        flags: ['--provider', agent.id, '--name', 'dev', ...(hooked ? [] : ['--no-hooks'])],
        title: `${agent.id}, ${user}, ${place}${hooked ? '' : ', no hooks'}`,
      }));
    }),
  );
}

export const openLab = ({ agent, user, place }, agents = [agent]) =>
  Lab.open({ agents, unprivileged: user === 'unprivileged', place });

/** A lab that lasts as long as the running test. */
export async function labFor(cell, agents) {
  const lab = await openLab(cell, agents);
  onTestFinished(() => lab.dispose());
  return lab;
}

/** A message as the model got it, less what an agent may add at its ends. */
export const received = ({ unwrap = (text) => text }, { user }) => unwrap(user).replace(/^[\s\u2060]+|\s+$/g, '');
