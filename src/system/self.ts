/** Set by the build. */
declare const CAO_SINGLE_BINARY: boolean;

const bundlePath = (): string => (require('node:fs') as typeof import('node:fs')).realpathSync(process.argv[1] ?? '');

/** The absolute command line that runs this same cao. */
export const selfCommand = (): [string, ...string[]] =>
  CAO_SINGLE_BINARY ? [process.execPath] : [process.execPath, bundlePath()];

/** The variable that marks a process as belonging to a terminal. */
export const MARKER = 'CAO_TERMINAL_ID';

/** The environment for a process that must outlive the terminal that this one may be running in. */
export function unmarkedEnv(): NodeJS.ProcessEnv {
  const { [MARKER]: _, ...env } = process.env;
  return env;
}
