import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import { limits, tooDeep } from './limits.ts';
import { InputError, type Located, type Path, placesIn } from './mistake.ts';

class NotJson extends Error {}

/**
 * Reads the JSON objects and arrays that a text starts with, one after another as `jq` prints them, and says where
 * they end. The YAML parser could read them too, but would take many times the time and memory over a large dump.
 */
export function parseLeadingJson(text: string, file: string): { documents: Located[]; end: number } {
  const placeAt = placesIn(text, file);
  const documents: Located[] = [];
  const index = new Map<number, Members>();
  let end = 0;
  let values = 0;

  const refuse = (offset: number, message: string): never => {
    throw new InputError([{ ...placeAt(end + offset), message }]);
  };
  const countValue = (): void => {
    if (++values <= limits.jsonValues) return;
    const message = `has more than ${limits.jsonValues / 1e6} million values; split it`;
    throw new InputError([{ file, message }]);
  };

  /** Checks the first value for what `JSON.parse` would let pass, and gives its length. */
  const checkFirstValue = (source: string): number => {
    const namesByLevel: Set<string>[] = [];
    let length = source.length;
    const open = (offset: number): void => {
      countValue();
      if (namesByLevel.push(new Set()) > limits.depth) refuse(offset, tooDeep);
    };
    const close = () => namesByLevel.pop();
    const visitor: JSONVisitor = {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onSeparator(separator) {
        if (separator === ',') countValue();
      },
      onObjectProperty(name, offset) {
        if (namesByLevel.at(-1)?.has(name)) refuse(offset, `the field "${name}" is given twice`);
        namesByLevel.at(-1)?.add(name);
      },
      onLiteralValue(value, offset) {
        if (value === Infinity || value === -Infinity) refuse(offset, 'this number is too large');
      },
      onError(code, offset) {
        const isNextValue =
          printParseErrorCode(code) === 'EndOfFileExpected' && /[{[]/.test(source.charAt(offset));
        if (!isNextValue) throw new NotJson();
        length = offset;
      },
    };
    visit(source, visitor, { disallowComments: true });
    return length;
  };

  try {
    while (/^\s*[{[]/.test(text.slice(end))) {
      const start = end + text.slice(end).search(/[{[]/);
      end += checkFirstValue(text.slice(end));
      const placeOf = (path: Path) =>
        placeAt(offsetOf(text, { offset: start, valueOffset: start }, path, index));
      documents.push({ value: JSON.parse(text.slice(start, end)), placeOf });
    }
  } catch (error) {
    if (!(error instanceof NotJson)) throw error;
  }
  return { documents, end };
}

/** Where a field's name or a list's item starts, and where its value does. */
interface Member {
  offset: number;
  valueOffset: number;
}
type Members = Map<Path[number], Member>;

/** Indexes one object or array. The library's `parseTree` would do, but needs gigabytes for a file at the limit. */
function membersAt(text: string, start: number): Members {
  const members: Members = new Map();
  let field: { name: string; offset: number } | undefined;
  let depth = 0;
  const add = (valueOffset: number): void => {
    if (depth !== 1) return;
    const offset = start + (field?.offset ?? valueOffset);
    members.set(field?.name ?? members.size, { offset, valueOffset: start + valueOffset });
  };
  const open = (offset: number): void => {
    add(offset);
    depth++;
  };
  visit(text.slice(start), {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: () => depth--,
    onArrayEnd: () => depth--,
    onLiteralValue(_value, offset) {
      add(offset);
    },
    onObjectProperty(name, offset) {
      if (depth === 1) field = { name, offset };
    },
  });
  return members;
}

/** Only a mistake needs a position, so each object or array on its path is indexed on first use. */
function offsetOf(text: string, from: Member, [part, ...deeper]: Path, index: Map<number, Members>): number {
  if (part === undefined) return from.offset;
  const members = index.get(from.valueOffset) ?? membersAt(text, from.valueOffset);
  index.set(from.valueOffset, members);
  const member = members.get(part);
  return member ? offsetOf(text, member, deeper, index) : from.offset;
}
