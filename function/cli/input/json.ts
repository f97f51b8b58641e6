import {
  findNodeAtLocation,
  type JSONVisitor,
  type Node,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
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
      const start = end;
      end += checkFirstValue(text.slice(start));
      const source = text.slice(start, end);
      // A syntax tree is far larger than its value, so it is built only when a mistake needs a line.
      let tree: Node | undefined;
      const placeOf = (path: Path) => placeAt(start + offsetOf((tree ??= parseTree(source)), path));
      documents.push({ value: JSON.parse(source), placeOf });
    }
  } catch (error) {
    if (!(error instanceof NotJson)) throw error;
  }
  return { documents, end };
}

function offsetOf(tree: Node | undefined, path: Path): number {
  const node = tree && findNodeAtLocation(tree, [...path]);
  if (!node) return path.length > 0 ? offsetOf(tree, path.slice(0, -1)) : 0;
  return node.parent?.type === 'property' ? node.parent.offset : node.offset;
}
