import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

export const examples = join(import.meta.dirname, '../../../examples/preview');
export const fleet = readFileSync(join(examples, 'fleet.yaml'), 'utf8');

/** A new folder with the given contents, by relative path. */
export function folderWith(files) {
  const folder = mkdtempSync(join(process.env.TEST_SCRATCH, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A Scenario whose first step is on line 5. */
export function scenario(...steps) {
  return stringify({ apiVersion: 'serving.fn.crossplane.io/v1beta1', kind: 'Scenario', spec: { steps } });
}
