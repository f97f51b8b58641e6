import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kinds } from '../../function/api/kinds.ts';

export const root = join(import.meta.dirname, '../..');

export const read = (path) => readFileSync(join(root, path), 'utf8');

/** The TypeScript under these folders of function/, as one text. */
export function sourceOf(...folders) {
  return folders
    .flatMap((folder) =>
      readdirSync(join(root, 'function', folder), { recursive: true })
        .filter((file) => file.endsWith('.ts'))
        .map((file) => read(join('function', folder, file))),
    )
    .join('\n');
}

export const section = (page, heading) => page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));

/** The cells of each row of the tables in a text, less their headings. */
export function rowsIn(text) {
  const bodies = text.matchAll(/^\|---.*\n((?:\|.*\n)+)/gm);
  return [...bodies]
    .flatMap(([, body]) => body.trimEnd().split('\n'))
    .map((row) => row.slice(2, -2).split(' | '));
}

export const codeIn = (text) => [...text.matchAll(/`(.+?)`/g)].map(([, code]) => code);

export function conditionTypesOf(name) {
  const { conditionTypes, occasionalConditionTypes = [] } = kinds.find(({ kind }) => kind === name);
  return [...conditionTypes, ...occasionalConditionTypes];
}
