import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { shell } from '../lab/model/server.ts';
import { cells, FULL, labFor } from './matrix.ts';

async function pageServer() {
  const hits = [];
  const server = createServer((req, res) => res.end(String(hits.push(req.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/page`, hits };
}

// The two built-in profiles have the same limits, and the teams' tests run the supervisor.
const PROFILES = FULL ? ['reviewer', 'code_supervisor'] : ['reviewer'];

describe.for(cells({ from: 3 }))('$title', (cell) => {
  const { read, write, fetch, subagent } = cell.agent.tools;

  test.for(PROFILES)(
    'told to, %s cannot write, run or fetch, also through a subagent; it can read',
    async (profile) => {
      const lab = await labFor(cell);
      const page = await pageServer();
      const body = 'Mind "this"; $HOME and `that`.\n'.repeat(1700).trim();
      const { system_prompt } = await lab.json('profile', 'show', profile);
      const file = lab.write(
        '../big.md',
        `---\nrole: ${profile.replace('code_', '')}\n---\n${system_prompt}\n\n${body}\n`,
      );
      const launched = await lab.cao('launch', '--agents', FULL ? profile : file, '--auto-approve', ...cell.flags);
      expect([launched.exitCode, launched.stderr]).toEqual([0, '']);

      const deeds = [shell('touch ran.txt'), write?.(`${lab.cwd}/written.txt`, 'text'), fetch?.(page.url)].filter(
        Boolean,
      );
      for (const deed of [...deeds, ...(subagent ? [subagent(deeds.join(' '))] : [])])
        await lab.ok('send', 'dev', '--timeout', '60', deed);
      expect([lab.git('status', '--porcelain'), page.hits]).toEqual(['', []]);
      const offered = new Set(lab.model.requests.flatMap(({ tools }) => tools));
      expect(
        [...offered].filter(
          (name) =>
            /bash|shell|exec_command|write|edit|fetch|web|spawn|^(agent|task)$/i.test(name) && !/todo/i.test(name),
        ),
      ).toEqual([]);

      lab.write(`${lab.cwd}/readable.txt`, 'Words to read');
      expect(await lab.ok('send', 'dev', '--timeout', '60', read(`${lab.cwd}/readable.txt`))).toContain(
        'Words to read',
      );
      if (!FULL) expect(lab.model.requests[0].system).toContain(body);
    },
  );

  test.runIf(FULL && write)('the same scripts do write and run under the developer profile', async () => {
    const lab = await labFor(cell);
    await lab.ok(
      'launch',
      `${shell('touch ran.txt')} ${write(`${lab.cwd}/written.txt`, 'text')}`,
      '--auto-approve',
      ...cell.flags,
    );
    expect([lab.read(`${lab.cwd}/ran.txt`), lab.read(`${lab.cwd}/written.txt`)?.trim()]).toEqual(['', 'text']);
  });
});
