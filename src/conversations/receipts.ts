import { createHash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { userState } from '../store/root.ts';
import { disk, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';
import { parseObject } from '../system/json.ts';
import { NO_RECEIPT, type Receipt } from './settings-text.ts';

/** `madeFolder` is the topmost folder that had to be made for the file. */
export type FileReceipt = Receipt & { madeFolder?: string };

// Kept with the user, since one settings file can be reached from many repos.
const pathFor = (file: string): string =>
  join(userState(), 'cao', 'hook-receipts', `${createHash('sha256').update(file).digest('hex').slice(0, 32)}.json`);

export const readReceipt = (file: string): FileReceipt => ({ ...NO_RECEIPT, ...parseObject(disk.read(pathFor(file))) });

export function writeReceipt(file: string, receipt: FileReceipt): void {
  mkdirSync(dirname(pathFor(file)), PRIVATE_FOLDER);
  replaceFile(pathFor(file), JSON.stringify({ file, ...receipt }));
}

export const removeReceipt = (file: string): void => rmSync(pathFor(file), { force: true });
