import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** `path` from `base`, with a leading `~` as the home folder. */
export const pathFrom = (base: string, path: string): string =>
  resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );

export const stateHome = (): string => pathFrom('.', process.env.XDG_STATE_HOME || '~/.local/state');
