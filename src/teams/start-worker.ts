import { realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pathFrom, repoRoot } from '../config/places.ts';
import { CaoError } from '../errors.ts';
import { gitCommonDir } from '../git/common-dir.ts';
import { isPath } from '../profiles/lookup.ts';
import { mayStart } from '../profiles/profile.ts';
import { ifPresent } from '../system/files.ts';
import { numberOf } from '../system/json.ts';
import { launch } from '../terminals/launch.ts';
import { agentFor, READY_LIMIT_MS } from '../terminals/request.ts';
import { listedTerminals } from '../terminals/targets.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Client } from './client.ts';
import { checkLimit } from './limits.ts';

const OUTSIDE_SESSION = `cao-mcp-${process.pid}`;

export interface WorkerRequest {
  agent_profile: string;
  provider?: string | null;
  model?: string | null;
  working_directory?: string | null;
  use_worktree?: boolean | null;
}

function checkAllowed({ launch: { delegates, profile } }: Terminal, wanted: string): void {
  if (!delegates || mayStart(delegates, wanted)) return;
  const next = delegates.length > 0 ? `Use one of: ${delegates.join(', ')}.` : 'Do the task yourself.';
  throw new CaoError('usage', `The profile "${profile}" may not start ${JSON.stringify(wanted)}. ${next}`);
}

/** A checkout may be a stranger's, and a profile can name programs to run. */
function checkTrusted({ terminal, profiles }: Client, wanted: string): void {
  const path = pathFrom(profiles.cwd, wanted);
  const checkout = repoRoot(profiles.cwd) + sep;
  const isInside =
    isPath(wanted) && [path, ifPresent(() => realpathSync(path))].some((form) => form?.startsWith(checkout));
  if (!isInside || profiles.trustRepo || terminal?.launch.delegates?.includes(wanted)) return;
  throw new CaoError(
    'usage',
    `${JSON.stringify(wanted)} is a file of this checkout, which was launched without --trust-repo. Use a name from find_profiles.`,
  );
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
  checkTrusted(client, request.agent_profile);
  const session = caller?.launch.session ?? OUTSIDE_SESSION;
  checkLimit('CAO_MAX_DEPTH', caller ? caller.launch.depth + 1 : 1, env);
  checkLimit(
    'CAO_MAX_TERMINALS',
    listedTerminals().filter((other) => other.launch.session === session).length + 1,
    env,
  );

  const wanted = { agent_profile: request.agent_profile, provider: request.provider ?? undefined };
  const { profile, provider } = await agentFor(wanted, profiles, caller?.launch.provider);
  const workingDirectory = folderFor(client, request.working_directory || '.');
  const [worker] = await launch(
    {
      agents: [{ profile, provider }],
      consent: client.consent,
      session,
      join: true,
      model: request.model || undefined,
      workingDirectory,
      worktree: request.use_worktree ? {} : undefined,
      env: environment.pairs,
      parent: caller && { terminal: caller, env: environment.base },
      hooks: caller?.launch.hooks ?? true,
      agentArgs: [],
      // Trust was given to one repository.
      trustRepo: profiles.trustRepo && gitCommonDir(workingDirectory) === gitCommonDir(profiles.cwd),
      announce: profiles.warn,
    },
    {
      timeoutMs: numberOf(profile.fields.provider_init_timeout) * 1000 || READY_LIMIT_MS,
      signal: new AbortController().signal,
      inBackground: true,
    },
  );
  return worker as Terminal;
}

let previous: Promise<unknown> = Promise.resolve();

/** Opens a worker's window. One at a time, so that calls made at once cannot pass a limit together. */
export function startWorker(client: Client, request: WorkerRequest): Promise<Terminal> {
  const started = previous.then(() => start(client, request));
  previous = started.catch(() => undefined);
  return started;
}
