import { limits, tooDeep } from './limits.ts';
import { InputError, type Located, type Path, placesIn } from './mistake.ts';

/** A string, a number, a word or one punctuation mark. */
interface Token {
  first: string;
  start: number;
  end: number;
}

/**
 * The values of a text that is strictly JSON, one after another as `jq` prints them, or else undefined.
 * The YAML parser would take many times the time and memory over a large dump.
 */
export function parseJson(text: string, file: string): Located[] | undefined {
  const placeAt = placesIn(text, file);
  const documents: Located[] = [];
  const membersAt = memberIndex(text);
  const open: (Set<string> | undefined)[] = [];
  let previous: Token | undefined;
  let root = 0;
  let values = 0;
  let repeated: Token | undefined;

  for (const token of tokensOf(text, 0)) {
    const { first, start, end } = token;
    if (open.length === 0 && !'{['.includes(first)) return undefined;
    if (open.length === 0) root = start;
    if ('{[,'.includes(first) && ++values > limits.jsonValues) {
      const message = `has more than ${limits.jsonValues / 1e6} million values; split it`;
      throw new InputError([{ file, message }]);
    }
    if ('{['.includes(first)) open.push(first === '{' ? new Set() : undefined);
    if (open.length > limits.depth) throw new InputError([{ ...placeAt(start), message: tooDeep }]);
    // JSON.parse would make it Infinity.
    if (/[-\d]/.test(first) && Math.abs(Number(text.slice(start, end))) === Infinity)
      throw new InputError([{ ...placeAt(start), message: 'this number is too large' }]);
    if (first === ':') {
      const name = previous?.first === '"' ? parsed(text, previous) : undefined;
      if (typeof name !== 'string') return undefined;
      if (open.at(-1)?.has(name)) repeated ??= previous;
      open.at(-1)?.add(name);
    }
    if ('}]'.includes(first)) open.pop();
    previous = token;
    if (open.length > 0) continue;

    const value = parsed(text, { start: root, end });
    if (value === undefined) return undefined;
    if (repeated) {
      const message = `the field ${text.slice(repeated.start, repeated.end)} is given twice`;
      throw new InputError([{ ...placeAt(repeated.start), message }]);
    }
    const offset = root;
    documents.push({ value, placeOf: (path) => placeAt(offsetOf(membersAt, offset, path)) });
  }
  return open.length === 0 ? documents : undefined;
}

function parsed(text: string, { start, end }: Pick<Token, 'start' | 'end'>): unknown {
  try {
    return JSON.parse(text.slice(start, end));
  } catch {
    return undefined;
  }
}

function* tokensOf(text: string, from: number): Generator<Token> {
  const pattern = /[{}[\],:"]|[^{}[\],:" \t\r\n]+/g;
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const first = text.charAt(match.index);
    if (first === '"') pattern.lastIndex = endOfString(text, match.index);
    yield { first, start: match.index, end: pattern.lastIndex };
  }
}

/** A pattern would run out of stack on a long string. */
function endOfString(text: string, quote: number): number {
  let position = quote + 1;
  while (position < text.length && text[position] !== '"') position += text[position] === '\\' ? 2 : 1;
  return position + 1;
}

/** Where a field's name or a list's item starts, and where its value does. */
type Members = Map<Path[number], { offset: number; valueOffset: number }>;

/** Lines are seldom asked for, so a map or list is only searched when one is. */
function memberIndex(text: string): (offset: number) => Members {
  const known = new Map<number, Members>();
  return (offset) => {
    const members = known.get(offset) ?? membersOf(text, offset);
    known.set(offset, members);
    return members;
  };
}

function membersOf(text: string, opening: number): Members {
  const members: Members = new Map();
  const isList = text[opening] === '[';
  let depth = 0;
  let previous = '';
  let name = { start: opening, end: opening };
  for (const token of tokensOf(text, opening)) {
    const { first, start } = token;
    if (depth === 1 && !'}],:'.includes(first)) {
      if (isList) members.set(members.size, { offset: start, valueOffset: start });
      else if (previous !== ':') name = token;
      else members.set(String(parsed(text, name)), { offset: name.start, valueOffset: start });
    }
    if ('{['.includes(first)) depth++;
    if ('}]'.includes(first)) depth--;
    if (depth === 0) break;
    previous = first;
  }
  return members;
}

function offsetOf(membersAt: (offset: number) => Members, root: number, path: Path): number {
  let found = { offset: root, valueOffset: root };
  for (const part of path) {
    const member = membersAt(found.valueOffset).get(part);
    if (!member) break;
    found = member;
  }
  return found.offset;
}
