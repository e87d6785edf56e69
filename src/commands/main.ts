import { basename } from 'node:path';
import { CaoError, errnoOf, messageOf } from '../errors.ts';
import { flush, print, warn } from './shared/print.ts';

/** The other names that this program is installed under. */
const ALIASES: Record<string, string[]> = { 'cao-mcp-server': ['mcp-server'], 'cao-server': ['serve'] };
const STATE_ERRORS = ['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT', 'ENOTDIR', 'EEXIST', 'ENOENT'];

/** The commands that agents and cao itself run load no library: their start-up is part of every turn. */
async function dispatch(argv: string[]): Promise<number> {
  const [name, ...rest] = argv;
  const wantsHelp = rest[0] === '--help' || rest[0] === '-h';
  if (name === 'hook' && !wantsHelp) return (await import('./hook.ts')).hook(rest);
  if (name === 'courier') return (await import('./internal.ts')).courier(rest);
  if (name === 'file-server') return (await import('../mcp/file-server.ts')).serveFiles(rest);
  if (name === 'mcp-server' && rest.length === 0 && !process.env.CAO_API_HOST)
    return (await import('../mcp/server.ts')).serve('none');
  if (name === 'agent') return (await import('./internal.ts')).agent(rest);
  return (await import('./program.ts')).runProgram(argv);
}

function asCaoError(error: unknown): CaoError {
  if (error instanceof CaoError) return error;
  return STATE_ERRORS.includes(errnoOf(error) ?? '')
    ? new CaoError(
        'state',
        `A file cannot be used (${messageOf(error)}). Check its permissions and the free space, or set CAO_STATE_DIR.`,
      )
    : new CaoError(
        'internal',
        `Unexpected failure: ${messageOf(error)}. Run it again with CAO_DEBUG=1, and report what it prints.`,
      );
}

function report(error: unknown, argv: string[]): number {
  const { code, message, detail, exitCode } = asCaoError(error);
  const ownArguments = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (ownArguments.includes('--json')) print.json({ error: { code, message } });
  warn(message, detail);
  if (process.env.CAO_DEBUG && error instanceof Error) print.note(error.stack ?? '');
  return exitCode;
}

/** The only place that reports a failure and exits. */
export async function main(argv: string[]): Promise<void> {
  const exitCode = await dispatch([
    ...(ALIASES[basename(process.argv[1] ?? '')] ?? ALIASES[basename(process.argv0)] ?? []),
    ...argv,
  ]).catch((error: unknown) => report(error, argv));
  await flush();
  process.exit(exitCode);
}
