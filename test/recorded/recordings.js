import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A path inside the recordings, which are other projects' data and so are not in this repository. */
export function recording(...parts) {
  const folder = process.env.RECORDINGS_DIR;
  if (!folder || !existsSync(folder)) {
    throw new Error('Set RECORDINGS_DIR to the folder of recordings: see docs/contributing/testing.md');
  }
  return join(folder, ...parts);
}
