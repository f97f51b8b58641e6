import { parseLeadingJson } from './json.ts';
import { InputError, type Located } from './mistake.ts';
import { parseYaml } from './yaml.ts';

const expectedDump = 'expected the output of kubectl get with -o yaml or -o json';
const tableOrDescription = /^\s*(NAME(SPACE)? {2,}[A-Z]|Name: {2,}\S)/;

/** The documents of a YAML or JSON text, without the empty ones. Like kubectl, it reads JSON for as long as it can. */
export function parseDocuments(text: string, file: string): Located[] {
  if (tableOrDescription.test(text)) throw new InputError([{ file, line: 1, message: expectedDump }]);
  const { documents, end } = parseLeadingJson(text, file);
  return [...documents, ...parseYaml(text, file, end)];
}

/** Refuses an empty file. A failed `kubectl get` leaves one, and the other files would then seem to be the whole dump. */
export function parseDump(text: string, file: string): Located[] {
  const documents = parseDocuments(text, file);
  if (documents.length === 0) throw new InputError([{ file, message: `is empty; ${expectedDump}` }]);
  return documents;
}
