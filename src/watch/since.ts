import { join } from 'node:path';
import type { JournalRecord } from '../status/records.ts';
import { reduce } from '../status/reducer.ts';
import { reportOf } from '../status/report.ts';
import { INITIAL_STATE } from '../status/state.ts';
import { readBytes } from '../system/files.ts';
import { parseJsonLines } from '../system/json.ts';
import type { Terminal } from '../terminals/terminal.ts';

/** Returns what tells when the terminal came to its present status. Each call reads only the journal's new records. */
export function statusClock({ folder, launch }: Terminal): () => string {
  let [state, since, offset] = [INITIAL_STATE, launch.launchedAt, 0];
  return () => {
    const { lines, used } = parseJsonLines(readBytes(join(folder, 'journal'), offset));
    for (const { value, end } of lines) {
      const record = value as JournalRecord;
      const before = reportOf(state).status;
      state = reduce(state, record, offset + end);
      if (reportOf(state).status !== before) since = record.at;
    }
    offset += used;
    return since;
  };
}
