import { parseJson } from './json.ts';
import { InputError, type Located } from './mistake.ts';
import { parseYaml } from './yaml.ts';

const expectedDump = 'expected the output of kubectl get with -o yaml or -o json';
const tableOrDescription = /^\s*(NAME(SPACE)? {2,}[A-Z]|Name: {2,}\S)/;

/** The documents of a YAML or JSON text, less the empty ones. */
export function parseDocuments(text: string, file: string): Located[] {
  if (tableOrDescription.test(text)) throw new InputError([{ file, line: 1, message: expectedDump }]);
  return parseJson(text, file) ?? parseYaml(text, file);
}

/** A kubectl that failed leaves an empty file, and the other files must not pass for the whole. */
export function parseDump(text: string, file: string): Located[] {
  const documents = parseDocuments(text, file);
  if (documents.length === 0) throw new InputError([{ file, message: `is empty; ${expectedDump}` }]);
  return documents;
}
