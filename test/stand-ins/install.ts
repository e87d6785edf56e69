import { join } from 'node:path';
import { findProgram } from '../../src/system/files.ts';
import { shellQuote } from '../../src/system/shell.ts';
import { PROJECT } from '../support/sandbox.ts';

export const STAND_INS = {
  kiro_cli: { program: 'kiro-cli', file: 'kiro.mjs' },
  q_cli: { program: 'q', file: 'q.mjs' },
  cursor_cli: { program: 'cursor-agent', file: 'cursor.mjs' },
  hermes: { program: 'hermes', file: 'hermes.mjs' },
};

/** Puts a provider's stand-in on a sandbox's PATH. All the stand-ins of a sandbox share one log and one set of gates. */
export function installStandIn(sandbox, provider, program = STAND_INS[provider].program) {
  const folder = join(sandbox.root, 'stand-ins');
  const log = join(folder, 'log.jsonl');
  if (sandbox.read(log) === undefined) sandbox.write(log, '');
  const command = shellQuote(findProgram('node'), join(PROJECT, 'test/stand-ins', STAND_INS[provider].file));
  sandbox.write(
    join(sandbox.bin, program),
    `#!/bin/sh\nSTAND_IN_FOLDER=${shellQuote(folder)} exec ${command} "$@"\n`,
    0o755,
  );
  const records = (type) =>
    sandbox
      .read(log)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((record) => record.type === type);
  return {
    /** What a model would have been sent: `{terminal, system, user, tools, results}`. */
    requests: () => records('request'),
    /** `{terminal, args}` for each start, and `{terminal, text}` for each `/command` and `!command`. */
    starts: () => records('start'),
    commands: () => records('command'),
    /** Ends a `[[hold:NAME]]` or a `[[pause:NAME]]`. */
    open: (name) => sandbox.write(join(folder, name), ''),
  };
}
