import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, placesIn } from './mistake.ts';

const hasZeroBytes =
  'has zero bytes, as UTF-16 without a byte order mark does; save the file as UTF-8, or add the mark';
const isUndecodable = 'is not UTF-8 or UTF-16 text; save the file as UTF-8';

/** A file's text, with Unix line ends. It is UTF-8 unless a byte order mark says UTF-16. Throws `InputError`. */
export function decode(bytes: Uint8Array, file: string): string {
  // Files that were joined with `cat` keep their byte order marks, each at the start of a line.
  const text = legacyHookDecode(bytes)
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF/gm, '');
  const errorAt = (character: string, message: string) =>
    new InputError([{ ...placesIn(text, file)(text.indexOf(character)), message }]);
  if (text.includes('\0')) throw errorAt('\0', hasZeroBytes);
  // The decoder puts U+FFFD in place of bad bytes, but valid UTF-8 may hold that character too.
  if (text.includes('\uFFFD') && !isUtf8(bytes)) throw errorAt('\uFFFD', isUndecodable);
  return text;
}
