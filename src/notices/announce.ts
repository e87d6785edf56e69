import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../config/config.ts';
import { isFolder } from '../config/places.ts';
import { createOnce } from '../system/create-once.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../system/files.ts';
import { addressOf, type Terminal } from '../terminals/terminal.ts';
import { attachedClients, showMessage } from '../tmux/clients.ts';
import type { Notice } from './notice.ts';

async function tellTmux(terminal: Terminal, { summary }: Notice): Promise<void> {
  const server = addressOf(terminal)?.server;
  if (server) await showMessage(server, await attachedClients(server), `cao: ${summary}`);
}

/** The command reads a file and is not waited for, so a slow one holds up no turn and may outlive the courier. */
async function runCommand(terminal: Terminal, notice: Notice, path: string): Promise<void> {
  const { workingDirectory, trustRepo } = terminal.launch;
  const cwd = isFolder(workingDirectory) ? workingDirectory : '/';
  const { notify } = await loadConfig({ cwd, trustRepo, env: {}, warn: () => undefined });
  if (!notify) return;
  writeFileSync(path, `${JSON.stringify(notice)}\n`, PRIVATE_FILE);
  const [input, log] = [openSync(path, 'r'), openSync(join(terminal.folder, 'log'), 'a', PRIVATE_FILE.mode)];
  rmSync(path);
  spawn('/bin/sh', ['-c', notify], { cwd, detached: true, stdio: [input, 'ignore', log] })
    .on('error', (error) => terminal.log(`notify: ${error.message}`))
    .unref();
  for (const file of [input, log]) closeSync(file);
}

/** Tells the user, unless an event with this key has been announced before, by any process. */
export async function announce(terminal: Terminal, key: string, notice: Notice): Promise<void> {
  const folder = join(terminal.folder, 'notices');
  mkdirSync(folder, PRIVATE_FOLDER);
  if (!createOnce(join(folder, key))) return;
  const results = await Promise.allSettled([
    tellTmux(terminal, notice),
    runCommand(terminal, notice, join(folder, `${key}.json`)),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
