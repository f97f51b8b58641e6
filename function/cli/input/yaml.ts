import {
  Composer,
  type CST,
  type ErrorCode,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  type YAMLError,
} from 'yaml';
import { withoutStackTraces } from '../../util/stack-traces.ts';
import { limits, tooDeep } from './limits.ts';
import { checkEach, InputError, type Located, type Path, placesIn } from './mistake.ts';
import { expandDocument, type Refuse, startOf } from './yaml-nodes.ts';
import { kubectlTags } from './yaml-scalars.ts';

const plainWords: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation here and on the next line, and quote a value that holds ": "',
  MULTILINE_IMPLICIT_KEY: 'expected "field: value"; check the indentation, and the space after the colon',
  BAD_DQ_ESCAPE: 'between double quotes, write a backslash as \\\\; or use single quotes',
};

const leftOpen = /^(Missing closing|Flow \w+ in block collection)/;

/** Text that is often pasted in by accident. The parser's own message for it would mislead. */
const pastedText: [RegExp, string][] = [
  [/^\s*```/, 'remove this Markdown code fence'],
  [/^\s*\/[/*]/, 'a comment starts with #'],
  [/^(<{7}|={7}|>{7})/, 'resolve this merge conflict'],
  [/\u00A0/, 'replace the no-break space on this line with an ordinary one'],
];

// eslint-disable-next-line no-control-regex -- these are what YAML forbids
const controlCharacter = /[\0-\x08\v\f\x0E-\x1F\x7F]/;

/** The documents of a file's text from the offset `start` on, without the empty ones. */
export function parseYaml(fileText: string, file: string, start = 0): Located[] {
  const text = fileText.slice(start);
  const placeInFile = placesIn(fileText, file);
  const placeAt = (offset: number) => placeInFile(start + offset);
  const refuse: Refuse = (offset, message) => {
    throw new InputError([{ ...placeAt(offset), message }]);
  };
  const control = controlCharacter.exec(text);
  if (control) refuse(control.index, 'has a control character; was it saved with terminal colours?');
  const tooMuch = (limit: string) =>
    new InputError([{ file, message: `has more than ${limit} of YAML; split it, or give valid JSON` }]);
  if (text.length > limits.yamlCharacters) throw tooMuch(`${limits.yamlCharacters / 1e6} MB`);
  if (hasTooManyTokens(text)) throw tooMuch(`${limits.yamlTokens / 1e6} million tokens`);

  const composer = new Composer({
    schema: 'yaml-1.1',
    customTags: kubectlTags,
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
  });
  const aliasBudget = { characters: limits.aliasGrowth };
  // The parser makes an Error for every bad token, and their stack traces would take most of the time.
  return withoutStackTraces(() =>
    checkEach(composer.compose(syntaxOf(text, refuse)), (document) => {
      // kubectl needs no space between a quote or a bracket and a comment.
      const error = document.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
      if (error) refuse(error.pos[0], `not valid YAML or JSON: ${describe(error, text)}`);
      expandDocument(document, aliasBudget, refuse);
      const value: unknown = document.toJS();
      if (value === null) return [];
      return [{ value, placeOf: (path: Path) => placeAt(offsetOf(document.contents, path)) }];
    }),
  );
}

/** A token that may open a map or a list costs several times the memory of another. */
const openers = new Set('{[-?');
const openerCost = 5;

/** Counts before parsing, since the lexer holds nothing in memory and the parser holds every token. */
function hasTooManyTokens(text: string): boolean {
  if (text.length * openerCost <= limits.yamlTokens) return false;
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    count += openers.has(token) ? openerCost : 1;
    if (count > limits.yamlTokens) return true;
  }
  return false;
}

/** Refuses deep nesting while parsing, because the composer recurses and would overflow the stack. */
function* syntaxOf(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  const documentAndScalar = 2;
  for (const token of new Lexer().lex(text)) {
    yield* parser.next(token);
    if (parser.stack.length > limits.depth + documentAndScalar) refuse(parser.offset, tooDeep);
  }
  yield* parser.end();
}

function describe({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const [line = ''] = text.slice(start, start + 1000).split('\n', 1);
  const pasted = pastedText.find(([pattern]) => pattern.test(line))?.[1];
  if (pasted) return pasted;
  if (message.startsWith('Unexpected flow-map-start') && line.startsWith('{'))
    return 'objects with no "---" between them must be strict JSON; check the one before this for a stray comma or comment';
  if (leftOpen.test(message))
    return 'a quote or bracket is still open; close it, or indent its further lines more than its field';
  // After a colon the library's message quotes the source, which may be a Secret, so that part is cut.
  return plainWords[code] ?? message.replace(/: .*/s, '');
}

/** Where a field's name or a list's item starts, or else its nearest ancestor that was written. */
function offsetOf(node: unknown, [part, ...deeper]: Path, offset = startOf(node)): number {
  const item = isSeq(node) && typeof part === 'number' ? node.items[part] : undefined;
  if (item) return offsetOf(item, deeper);
  const field = isMap(node) && node.items.findLast(({ key }) => isScalar(key) && key.value === part);
  return field ? offsetOf(field.value, deeper, startOf(field.key)) : offset;
}
