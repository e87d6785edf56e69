import { writeFileSync } from 'node:fs';
import { errnoOf } from '../errors.ts';
import { PRIVATE_FILE } from './files.ts';

/** Makes a file that must be new. Of all the processes that try, one gets true. */
export function createOnce(path: string, text = ''): boolean {
  try {
    writeFileSync(path, text, { ...PRIVATE_FILE, flag: 'wx' });
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}
