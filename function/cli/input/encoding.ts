import { InputError, placesIn } from './mistake.ts';

/** By the byte order mark, or by the zero byte beside an ASCII first character, as YAML specifies. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  return 'utf-8';
}

/** A file's text, with Unix line ends. Throws `InputError`. */
export function decode(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0') || (text.includes('\uFFFD') && !isWellFormed(bytes, encoding))) {
    const place = placesIn(text, file)(text.search(/[\0\uFFFD]/));
    throw new InputError([{ ...place, message: 'is not UTF-8 or UTF-16 text; save the file as UTF-8' }]);
  }
  // Files that were joined with `cat` keep their byte order marks.
  return text.replace(/^\uFEFF/gm, '');
}

function isWellFormed(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
