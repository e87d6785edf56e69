import { expect, test } from 'vitest';
import { providerNamed } from '../../src/providers/index.ts';
import { say } from '../lab/model/server.ts';
import { cells, labFor } from './matrix.ts';

const REPLY = 'The *exact* reply, with `marks`.';

const broken = ({ rules }) => ({
  reply: '^new marker',
  rules: rules.map((rule) => (rule.status === 'processing' ? { ...rule, when: { last: '^new wording' } } : rule)),
});

test.for(cells({ from: 2, others: false }))(
  '$title: broken reply and busy rules cost no reply, and doctor names them',
  async (cell) => {
    const lab = await labFor(cell);
    const { id } = cell.agent;
    // Longer than a calm screen alone needs to end a turn.
    const message = `Go [[wait:3500]] ${say(REPLY)}`;
    const doctor = async () => {
      const { exitCode, stdout } = await lab.cao('doctor', '--live', id, '--message', message, '--json');
      const { checks } = JSON.parse(stdout);
      const unwell = checks.filter(({ state }) => state !== 'ok').map(({ name, state }) => `${name} ${state}`);
      expect(checks.find(({ name }) => name === 'turn')?.detail, stdout).toMatch(
        /^The reply came from the (hook|transcript)/,
      );
      return { exitCode, unwell, reply: await lab.ok('output', 'doctor') };
    };
    expect(await doctor()).toEqual({ exitCode: 0, unwell: [], reply: REPLY });

    const { layouts = [], ...main } = providerNamed(id).screen;
    const screen = { ...broken(main), layouts: layouts.map((layout) => ({ ...layout, ...broken(layout) })) };
    lab.write(`${lab.home}/.config/cao/providers/${id}.yaml`, JSON.stringify({ screen }));
    expect(await doctor()).toEqual({
      exitCode: 1,
      unwell: ['screen-busy failed', 'screen-reply failed'],
      reply: REPLY,
    });
    expect(await lab.json('status')).toEqual([]);
  },
);
