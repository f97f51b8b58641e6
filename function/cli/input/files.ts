import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { compareText } from '../../util/collections.ts';
import { numberAt } from '../../util/fields.ts';
import { parseDocuments } from './documents.ts';
import { decode } from './encoding.ts';
import { limits } from './limits.ts';
import { checkEach, InputError, type Located, nearMiss } from './mistake.ts';

const standardInput = '<stdin>';
const manifestFile = /^[^.].*\.(ya?ml|json)$/i;

/** The documents in some files and folders, in order. `-` is standard input. */
export async function readPaths(paths: readonly string[], parse = parseDocuments): Promise<Located[]> {
  const piped = paths.includes('-') ? await readStandardInput() : undefined;
  return checkEach(new Set(paths), (path) =>
    path === '-' && piped ? parse(decode(piped, standardInput), standardInput) : readPath(path, parse),
  );
}

/** The documents in a file, or in a folder's manifest files. Like kubectl, it does not enter subfolders. */
export function readPath(path: string, parse = parseDocuments): Located[] {
  if (path === '') throw new InputError([{ file: '""', message: 'is not a path; is a variable unset?' }]);
  if (!access(path, () => statSync(path).isDirectory())) {
    const bytes = access(path, () => readBounded(path));
    return parse(decode(bytes, path), path);
  }
  const files = access(path, () => readdirSync(path, { withFileTypes: true }))
    .filter((entry) => !entry.isDirectory() && manifestFile.test(entry.name))
    .map(({ name }) => join(path, name))
    .sort(compareText);
  if (files.length === 0) {
    throw new InputError([{ file: path, message: 'has no .yaml, .yml or .json file' }]);
  }
  return checkEach(files, (file) => readPath(file, parse));
}

/** Names some paths in a message. */
export function nameOfPaths(paths: readonly string[]): string {
  return paths.map((path) => (path === '-' ? standardInput : path)).join(', ');
}

/** Reads in chunks and stops once past the size limit, since a pipe or a device has no size and may have no end. */
function readBounded(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const chunks: Buffer[] = [];
    const chunk = Buffer.alloc(2 ** 16);
    for (let total = 0, size; (size = readSync(descriptor, chunk)) > 0;) {
      checkSize((total += size), path);
      chunks.push(Buffer.from(chunk.subarray(0, size)));
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads as a stream, because a synchronous read fails on a pipe that is non-blocking. */
async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let total = 0;
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      checkSize((total += chunk.length), standardInput);
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(standardInput, error);
  }
  return Buffer.concat(chunks);
}

function checkSize(bytes: number, file: string): void {
  if (bytes <= limits.fileBytes) return;
  throw new InputError([{ file, message: `is larger than ${limits.fileBytes / 1e6} MB; split it` }]);
}

function access<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw unreadable(file, error);
  }
}

function unreadable(file: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const [code, cause] = getSystemErrorMap().get(numberAt(error, 'errno') ?? 0) ?? ['', String(error)];
  const near = code === 'ENOENT' ? nearbyFile(file) : undefined;
  return new InputError([{ file, message: near ? `${cause}; did you mean "${near}"?` : cause }]);
}

function nearbyFile(file: string): string | undefined {
  try {
    const name = nearMiss(basename(file), readdirSync(dirname(file)));
    return name && join(dirname(file), name);
  } catch {
    return undefined;
  }
}
