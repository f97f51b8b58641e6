import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the run a folder, TEST_SCRATCH. Test files share their helper modules, so a helper can't clean up with `afterAll`. */
export default function createScratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'function-tests-'));
  process.env.TEST_SCRATCH = folder;
  process.on('exit', () => rmSync(folder, { recursive: true }));
}
