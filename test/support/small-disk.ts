import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { eventually } from './eventually.ts';
import { IS_ROOT } from './sandbox.ts';

// Anyone but root needs a user namespace to mount in.
const UNSHARE = IS_ROOT ? ['--mount'] : ['--mount', '--map-root-user'];
const ENTER = IS_ROOT ? ['--mount'] : ['--mount', '--user', '--preserve-credentials'];

export const CAN_MOUNT = spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'none', '/var/tmp']).status === 0;

/** Puts a folder of the sandbox on a file system of 1 MiB, which only the sandbox's commands see from now on. */
export async function smallDisk(box, path) {
  const folder = box.path(path);
  mkdirSync(folder, { recursive: true });
  const mount = 'mount -t tmpfs -o size=1m,mode=700 none "$0" && echo >"$1" && exec sleep 1000';
  const { pid } = box.run('unshare', [...UNSHARE, 'sh', '-c', mount, folder, box.path('../mounted')]);
  await eventually(() => box.read('../mounted'), 'the mount');
  const run = box.run.bind(box);
  box.run = (program, args, options) =>
    run('nsenter', [...ENTER, '--target', String(pid), 'env', '-C', box.cwd, program, ...args], options);
  return {
    fill: () => box.run('sh', ['-c', 'cat /dev/zero >"$0/filler"', folder]),
    free: () => box.run('rm', [`${folder}/filler`]),
    remount: (mode) => box.run('mount', ['-o', `remount,bind,${mode}`, folder]),
  };
}
