import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { CaoError } from '../errors.ts';
import { gitCommonDir } from '../git/common-dir.ts';
import { loadProfile } from '../profiles/profile.ts';
import { providerNamed } from '../providers/index.ts';
import { ifPresent } from '../system/files.ts';
import { launch } from '../terminals/launch.ts';
import { listedTerminals } from '../terminals/targets.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Client } from './client.ts';
import { checkLimit } from './limits.ts';

const READY_LIMIT_MS = 120_000;

export interface WorkerRequest {
  agent_profile: string;
  provider?: string | null;
  model?: string | null;
  working_directory?: string | null;
}

function checkAllowed({ launch: { delegates, profile } }: Terminal, wanted: string): void {
  // A star stops at a slash, so that it cannot match the path of a file that the agent wrote.
  const fits = (glob: string): boolean =>
    new RegExp(`^${glob.replace(/[^\w*?]/g, '\\$&').replaceAll('*', '[\\w-]*').replaceAll('?', '[\\w-]')}$`).test(wanted.replace(/^builtin:/, ''));
  if (delegates === null || delegates.some(fits)) return;
  const next = delegates.length > 0 ? `Use one of: ${delegates.join(', ')}.` : 'Do the task yourself.';
  throw new CaoError('usage', `The profile "${profile}" may not start ${JSON.stringify(wanted)}. ${next}`);
}

function folderFor({ profiles: { cwd } }: Client, wanted: string): string {
  const folder = resolve(cwd, wanted);
  if (ifPresent(() => statSync(folder))?.isDirectory()) return realpathSync(folder);
  throw new CaoError('usage', `working_directory ${JSON.stringify(folder)} is not a folder. Check the path.`);
}

async function start(client: Client, request: WorkerRequest): Promise<Terminal> {
  const { terminal: caller, environment, profiles } = client;
  const env = { ...environment.base, ...environment.pairs };
  if (caller) checkAllowed(caller, request.agent_profile);
  const session = caller?.launch.session ?? OUTSIDE_SESSION;
  checkLimit('CAO_MAX_DEPTH', caller ? caller.launch.depth + 1 : 1, env);
  checkLimit('CAO_MAX_TERMINALS', listedTerminals().filter((other) => other.launch.session === session).length + 1, env);

  const profile = await loadProfile(request.agent_profile, profiles);
  const named = request.provider || profile.provider || caller?.launch.provider || (await defaultProvider(profiles, env));
  const workingDirectory = folderFor(client, request.working_directory || '.');
  const [worker] = await launch(
    {
      agents: [{ profile, provider: providerNamed(named) }],
      consent: client.consent,
      session,
      join: true,
      model: request.model || undefined,
      workingDirectory,
      env: environment.pairs,
      parent: caller && { terminal: caller, env: environment.base },
      hooks: caller?.launch.hooks ?? true,
      agentArgs: [],
      // Trust was given to one repository.
      trustRepo: profiles.trustRepo && gitCommonDir(workingDirectory) === gitCommonDir(profiles.cwd),
      announce: profiles.warn,
    },
    { timeoutMs: READY_LIMIT_MS, signal: new AbortController().signal, inBackground: true },
  );
  return worker as Terminal;
}

const OUTSIDE_SESSION = `cao-mcp-${process.pid}`;
let previous: Promise<unknown> = Promise.resolve();

/** Opens a worker's window. One at a time, so that calls made at once cannot pass a limit together. */
export function startWorker(client: Client, request: WorkerRequest): Promise<Terminal> {
  const started = previous.then(() => start(client, request));
  previous = started.catch(() => undefined);
  return started;
}
