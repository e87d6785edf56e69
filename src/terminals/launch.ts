import { homedir } from 'node:os';
import { join } from 'node:path';
import { CaoError } from '../errors.ts';
import type { Profile } from '../profiles/profile.ts';
import { describeLimits, limitsOf } from '../profiles/tools.ts';
import type { Consent, Environment, Provider } from '../providers/provider.ts';
import { launchRoot, stateRoot } from '../store/root.ts';
import { randomHex, TerminalStore } from '../store/terminal-store.ts';
import { disk } from '../system/files.ts';
import { thisProcess } from '../system/processes.ts';
import { MARKER, selfCommand } from '../system/self.ts';
import { shellQuote } from '../system/shell.ts';
import { launchServer, type Server } from '../tmux/run.ts';
import { hasSession, openWindow } from '../tmux/windows.ts';
import { messageFolderIn } from './input.ts';
import { removeScript, saveEnvironment, scriptIn, startScript, writeLaunchFiles } from './launch-files.ts';
import { checkName, freeName, sessionName } from './names.ts';
import { locateProgram } from './program.ts';
import { awaitEitherTry } from './second-try.ts';
import { mayDelegate, serversFor } from './servers.ts';
import { shutDown } from './shutdown.ts';
import { listedTerminals } from './targets.ts';
import { addressOf, type Terminal } from './terminal.ts';
import type { WaitOptions } from './wait.ts';

export interface Agent {
  profile: Profile;
  provider: Provider;
}

export interface LaunchOptions {
  agents: Agent[];
  consent: Consent;
  session?: string;
  /** Add to the session if it exists. */
  join: boolean;
  name?: string;
  model?: string;
  workingDirectory: string;
  /** On top of the environment of this process, or of `parent`. */
  env: Environment;
  /** For a worker: its caller, and the environment that the caller was launched in. */
  parent?: { terminal: Terminal; env: Environment };
  hooks: boolean;
  agentArgs: string[];
  trustRepo: boolean;
  /** Told of each thing that was asked for and cannot be done. */
  announce(warning: string): void;
}

interface Seat extends Agent {
  name: string;
  command: string[];
  position: number;
}

interface Venue {
  root: string;
  server: Server;
  session: string;
  launchedAt: string;
}

export function commandOf({ id, label, program }: Provider, path: string | undefined, profile?: Profile): string[] {
  if ('run' in program) return [...selfCommand(), 'agent', id];
  const found = locateProgram(program, path, profile?.fields);
  if (found) return [found];
  throw new CaoError(
    'not_installed',
    `${label} is not installed: "${program.name}" is not on the PATH. Install it with \`${program.install}\`.`,
  );
}

const environmentOf = ({ parent, env }: LaunchOptions): Environment => ({ ...(parent?.env ?? process.env), ...env });

function seats(options: LaunchOptions, { root, session }: Venue, joining: boolean): Seat[] {
  const { agents, name } = options;
  const neighbours = joining ? listedTerminals(root).filter(({ launch }) => launch.session === session) : [];
  const taken = new Set(neighbours.map(({ launch }) => launch.name));
  if (name !== undefined && taken.has(checkName('terminal name', name))) {
    throw new CaoError('usage', `The session ${session} has a terminal named "${name}". Choose another --name.`);
  }
  return agents.map((agent, position) => {
    const free = freeName(name ?? agent.profile.name, taken);
    taken.add(free);
    return {
      ...agent,
      name: free,
      position,
      command: commandOf(agent.provider, environmentOf(options).PATH, agent.profile),
    };
  });
}

/** Records a terminal and writes its launch files. `made` learns of it before anything that could be left behind. */
async function prepare(seat: Seat, options: LaunchOptions, venue: Venue, made: Terminal[]): Promise<Terminal> {
  const { provider, profile } = seat;
  const { consent, workingDirectory } = options;
  const id = randomHex(4);
  const folder = join(launchRoot(), `cao-${id}-${randomHex(6)}`);
  const env = environmentOf(options);
  const caller = options.parent?.terminal.launch;
  const model = (provider.profileModelWins ? profile.model : undefined) ?? options.model ?? profile.model;
  const conversation = crypto.randomUUID();
  const allowedTools = consent === 'yolo' ? ['*'] : profile.allowedTools;
  const limits = limitsOf(allowedTools);
  const isUnenforced = limits !== undefined && provider.enforcement === null;
  const plan = await provider.launch({
    terminalId: id,
    conversation,
    consent,
    model,
    prompt: [profile.prompt, limits && describeLimits(limits)].filter(Boolean).join('\n\n'),
    fields: profile.fields,
    limits,
    mcpServers: serversFor({
      id,
      root: venue.root,
      provider,
      profile,
      allowedTools,
      workingDirectory,
      messageFolder: messageFolderIn(folder),
    }),
    trustRepo: options.trustRepo,
    workingDirectory,
    folder,
    messageFolder: messageFolderIn(folder),
    hookCommand: options.hooks ? (event) => shellQuote(...selfCommand(), 'hook', provider.id, event) : undefined,
    env,
    home: env.HOME || homedir(),
    isRoot: process.getuid?.() === 0,
    disk,
  });
  const unmet = [
    ...(isUnenforced ? ['its tool limits are NOT ENFORCED: the agent is only told of them'] : []),
    ...(plan.unmet ?? []),
  ];
  for (const what of unmet) options.announce(`profile "${profile.name}" on ${provider.id}: ${what}.`);
  const terminal = TerminalStore.create(venue.root, {
    id,
    name: seat.name,
    session: venue.session,
    provider: provider.id,
    definition: provider.definition,
    profile: profile.name,
    model: model ?? null,
    consent,
    hooks: options.hooks && provider.hookEvent !== undefined,
    allowedTools,
    workingDirectory,
    launchFolder: folder,
    agentHome: plan.agentHome,
    conversation: plan.namesConversation ? conversation : null,
    caller: caller?.id ?? null,
    depth: caller ? caller.depth + 1 : 0,
    delegates: profile.delegates ?? null,
    trustRepo: options.trustRepo,
    tmux: venue.server,
    launcher: thisProcess(),
    launchedAt: venue.launchedAt,
    position: seat.position,
  });
  made.push(terminal);
  const identity = { [MARKER]: id, CAO_STATE_DIR: venue.root, CAO_SESSION_NAME: venue.session };
  const script = (args: string[]): string =>
    startScript(
      [...seat.command, ...args, ...options.agentArgs],
      { ...env, ...plan.env, ...identity },
      workingDirectory,
    );
  writeLaunchFiles(folder, plan, script(plan.args), plan.secondTry && script(plan.secondTry));
  if (mayDelegate(terminal.launch))
    saveEnvironment(folder, { base: options.parent?.env ?? process.env, pairs: options.env });
  return terminal;
}

/** Waits for all; the first failure cancels the other waits, and is thrown once they have let go. */
async function awaitAll(terminals: Terminal[], ready: WaitOptions, { announce }: LaunchOptions): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([ready.signal, failure.signal]);
  await Promise.all(
    terminals.map((terminal) =>
      awaitEitherTry(terminal, { ...ready, signal }, announce).catch((error) => failure.abort(error)),
    ),
  );
  failure.signal.throwIfAborted();
}

/**
 * Starts one terminal for each agent, and returns when each is ready or asks something. A failure undoes them all.
 * `inBackground` returns as soon as the windows are open, and leaves the rest to the courier of each one's first message.
 */
export async function launch(
  options: LaunchOptions,
  ready: WaitOptions & { inBackground?: boolean },
): Promise<Terminal[]> {
  const session = sessionName(
    options.session === undefined ? randomHex(4) : checkName('session name', options.session),
  );
  if (options.name !== undefined) checkName('terminal name', options.name);
  const caller = options.parent?.terminal;
  const server = (caller && addressOf(caller)?.server) ?? launchServer();
  const venue = { root: caller?.root ?? stateRoot(), server, session, launchedAt: new Date().toISOString() };
  const joining = options.join && (await hasSession(venue.server, session));
  const made: Terminal[] = [];
  try {
    for (const seat of seats(options, venue, joining)) {
      const terminal = await prepare(seat, options, venue, made);
      const { id: owner, name, launchFolder } = terminal.launch;
      if (ready.inBackground) terminal.journal.append({ type: 'starting', timeoutMs: ready.timeoutMs });
      const place = seat.position > 0 || joining ? 'existing' : options.join ? 'either' : 'new';
      const pane = await openWindow(venue.server, { session, place, name, owner, script: scriptIn(launchFolder) });
      terminal.journal.append({ type: 'started', pane });
    }
    if (ready.inBackground) return made;
    await awaitAll(made, ready, options);
    for (const terminal of made) removeScript(terminal.launch.launchFolder);
    return made;
  } catch (error) {
    await Promise.allSettled(made.map((terminal) => shutDown(terminal).finally(() => terminal.erase())));
    throw error;
  }
}
