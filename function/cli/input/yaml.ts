import { Composer, type CST, type ErrorCode, Lexer, Parser, type YAMLError } from 'yaml';
import { withoutStackTraces } from '../../util/stack-traces.ts';
import { limits, tooDeep } from './limits.ts';
import { checkEach, InputError, type Located, type Path, placesIn } from './mistake.ts';
import { type Refuse, ValueReader, type Written } from './yaml-values.ts';

const plainWords: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation here and on the next line, and quote a value that holds ": "',
  MULTILINE_IMPLICIT_KEY: 'expected "field: value"; check the indentation, and the space after the colon',
  BAD_DQ_ESCAPE: 'between double quotes, write a backslash as \\\\; or use single quotes',
};

const leftOpen = /^(Missing closing|Flow \w+ in block collection)/;

/** What copying from a page leaves on a line, which the parser reports as something else. */
const pastedText: [RegExp, string][] = [
  [/^\s*```/, 'remove this Markdown code fence'],
  [/^\s*\/[/*]/, 'a comment starts with #'],
  [/^(<{7}|={7}|>{7})/, 'resolve this merge conflict'],
  [/\u00A0/, 'replace the no-break space on this line with an ordinary one'],
];

// eslint-disable-next-line no-control-regex -- these are what YAML forbids
const controlCharacter = /[\0-\x08\v\f\x0E-\x1F\x7F]/;

/** The documents of a YAML text, less the empty ones. */
export function parseYaml(original: string, file: string): Located[] {
  const text = separateJsonObjects(original);
  const placeAt = placesIn(text, file);
  const refuse: Refuse = (offset, message) => {
    throw new InputError([{ ...placeAt(offset), message }]);
  };
  const control = controlCharacter.exec(text);
  if (control) refuse(control.index, 'has a control character; was it saved with terminal colours?');
  const tooMuch = (limit: string) =>
    new InputError([{ file, message: `has more than ${limit} of YAML; split it, or give valid JSON` }]);
  if (text.length > limits.yamlCharacters) throw tooMuch(`${limits.yamlCharacters / 1e6} MB`);
  if (hasTooManyTokens(text)) throw tooMuch(`${limits.yamlTokens / 1e6} million tokens`);

  // Every scalar stays text here, and `ValueReader` does the rest.
  const composer = new Composer({
    schema: 'failsafe',
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
  });
  const reader = new ValueReader(refuse);
  // The parser makes an Error for every bad token.
  return withoutStackTraces(() =>
    checkEach(composer.compose(syntaxOf(text, refuse)), ({ errors, contents }) => {
      // kubectl needs no space between a quote or a bracket and a comment.
      const error = errors.find(({ message }) => !message.startsWith('Comments must be separated'));
      if (error) refuse(error.pos[0], `not valid YAML or JSON: ${describe(error, text)}`);
      const root = reader.read(contents);
      if (root.value === null) return [];
      return [{ value: root.value, placeOf: (path: Path) => placeAt(offsetOf(root, path)) }];
    }),
  );
}

/** So that a mistake in one of several JSON objects is found on its own line. Line numbers are kept. */
function separateJsonObjects(text: string): string {
  return /^\s*\{/.test(text) ? text.replace(/\}(\s*\n)\{/g, '}$1--- {') : text;
}

/** A token that may open a map or a list costs several times the memory of another. */
const openers = new Set('{[-?');
const openerWeight = 5;

/** Lexing holds nothing in memory, unlike parsing. */
function hasTooManyTokens(text: string): boolean {
  if (text.length * openerWeight <= limits.yamlTokens) return false;
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    count += openers.has(token) ? openerWeight : 1;
    if (count > limits.yamlTokens) return true;
  }
  return false;
}

/** Stops at deep nesting before the composer, which recurses, can meet it. */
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
  if (leftOpen.test(message))
    return 'a quote or bracket is still open; close it, or indent its further lines more than its field';
  // What follows a colon quotes the source, which may be a Secret.
  return plainWords[code] ?? message.replace(/: .*/s, '');
}

function offsetOf(root: Written, path: Path): number {
  let written = root;
  for (const part of path) {
    const member = written.members?.get(part);
    if (!member) break;
    written = member;
  }
  return written.offset;
}
