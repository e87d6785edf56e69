import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment, LaunchPlan } from '../providers/provider.ts';
import { disk, PRIVATE_FILE, PRIVATE_FOLDER } from '../system/files.ts';
import { parseObject } from '../system/json.ts';
import { exportLines, shellQuote } from '../system/shell.ts';
import { messageFolderIn } from './input.ts';
import { writeOutsideFiles } from './outside-files.ts';
import { writePreamble } from './preamble.ts';

// What describes the caller's terminal and not the pane, and what a shell sets itself or refuses to assign.
const NOT_PASSED_ON =
  /^(TERM|TERM_PROGRAM(_VERSION)?|TMUX|TMUX_PANE|COLUMNS|LINES|PWD|OLDPWD|_|SHELLOPTS|BASHOPTS|E?UID|PPID|OPTIND)$/;

export const scriptIn = (folder: string): string => join(folder, 'start.sh');

export const secondScriptIn = (folder: string): string => join(folder, 'second-try.sh');

/** The environment goes in a file, so that no key is ever in an argument list and no size limit of tmux applies. */
export function startScript(command: string[], env: Environment, workingDirectory: string): string {
  const exports = exportLines(Object.fromEntries(Object.entries(env).filter(([name]) => !NOT_PASSED_ON.test(name))));
  return [`cd ${shellQuote(workingDirectory)} || exit`, ...exports, `exec ${shellQuote(...command)}`, ''].join('\n');
}

export function writeLaunchFiles(
  folder: string,
  { files = {}, links = {}, folders = [], outsideFiles, preamble }: LaunchPlan,
  script: string,
  secondScript?: string,
): void {
  // Not recursive: in a shared temporary folder, one that is already there is someone else's.
  mkdirSync(folder, { mode: PRIVATE_FOLDER.mode });
  const inside = (path: string): string => {
    mkdirSync(dirname(join(folder, path)), PRIVATE_FOLDER);
    return join(folder, path);
  };
  for (const path of [...folders, messageFolderIn(folder)]) mkdirSync(path, PRIVATE_FOLDER);
  for (const [path, text] of Object.entries(files)) writeFileSync(inside(path), text, PRIVATE_FILE);
  for (const [path, target] of Object.entries(links)) symlinkSync(target, inside(path));
  writeOutsideFiles(folder, outsideFiles);
  writePreamble(folder, preamble);
  writeFileSync(scriptIn(folder), script, PRIVATE_FILE);
  if (secondScript) writeFileSync(secondScriptIn(folder), secondScript, PRIVATE_FILE);
}

/** What a launch was given: the environment of its process, and the `--env` pairs. */
export interface LaunchEnvironment {
  base: Environment;
  pairs: Environment;
}

/** For the terminal's workers, since some agents strip the keys from the environment of the server that starts them. */
export const saveEnvironment = (folder: string, environment: LaunchEnvironment): void =>
  writeFileSync(join(folder, 'environment.json'), JSON.stringify(environment), PRIVATE_FILE);

export const forgetEnvironment = (folder: string): void => rmSync(join(folder, 'environment.json'), { force: true });

export const savedEnvironment = (folder: string): LaunchEnvironment | undefined =>
  parseObject(disk.read(join(folder, 'environment.json'))) as LaunchEnvironment | undefined;

/** Once the agent runs, the file that holds its keys is needed no more. */
export function removeScript(folder: string): void {
  for (const path of [scriptIn(folder), secondScriptIn(folder)]) rmSync(path, { force: true });
}
