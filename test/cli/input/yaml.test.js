import { parseDocuments } from '../../../function/cli/input/documents.ts';
import { readAlike, refusedAlike, refusedOnlyHere } from './kubectl-cases.js';

const read = (text) => parseDocuments(text, 'f.yaml').map(({ value }) => value);

test.each(readAlike)('reads %j as %j', (source, value) => {
  expect(read(`v: ${source}\n`)).toEqual([{ v: value }]);
});

test.each([...refusedAlike, ...refusedOnlyHere])('refuses %j', (source, message) => {
  expect(() => read(`v: ${source}\n`)).toThrow(new Error(`f.yaml:${message}`));
});

test('places a merged field where it was written', () => {
  const [document] = parseDocuments('a: &a\n  p: 1\nb:\n  <<: *a\n  q: 2', 'f.yaml');
  expect(['p', 'q', 'absent'].map((field) => document.placeOf(['b', field]).line)).toEqual([2, 5, 3]);
});

test('reads YAML that follows JSON objects, and keeps its lines', () => {
  const documents = parseDocuments('{"a": 1}\n{"a": 2} # two\n---\na: 3', 'f.yaml');
  expect(documents.map(({ value, placeOf }) => [value.a, placeOf(['a']).line])).toEqual([
    [1, 1],
    [2, 2],
    [3, 4],
  ]);
});

test('allows one anchor to be used many times', () => {
  expect(read(`a: &a {p: 1}\nb: [${Array(500).fill('*a')}]`)[0].b).toEqual(Array(500).fill({ p: 1 }));
});

test('keeps __proto__ as an ordinary field', () => {
  expect(JSON.stringify(read('__proto__: {p: 1}'))).toBe('[{"__proto__":{"p":1}}]');
});

const nest = (depth, inner) => `${'['.repeat(depth)}${inner}${']'.repeat(depth)}`;

test.each([nest(100, 1), `${'- '.repeat(100)}1`])('allows 100 levels of nesting (%#)', (text) => {
  expect(JSON.stringify(read(text)[0])).toBe(nest(100, 1));
});

test('gives each use of an anchor its own copy', () => {
  const [{ a, b }] = read('a: &a {p: 1}\nb: *a');
  expect(b).not.toBe(a);
});

const bomb = (wrap) =>
  Array.from({ length: 30 }, (_, level) =>
    level === 0 ? 'l0: &l0 {p: 1}' : `l${level}: &l${level} ${wrap(Array(9).fill(`*l${level - 1}`))}`,
  ).join('\n');

test.each([
  ['an alias bomb', bomb((aliases) => `[${aliases}]`), '7: aliases expand to more than 4 MB'],
  ['a merge bomb', bomb((aliases) => `{<<: [${aliases}]}`), '7: aliases expand to more than 4 MB'],
  ['a cycle', 'a: &a\n  b: *a', '2: *a is inside its own anchor'],
  [
    'a mistyped alias',
    'a: &base 1\nb: *bsae',
    '2: this alias has no anchor earlier in its document; did you mean *base?',
  ],
  ['a merge of text', 'a:\n  <<: text', '2: << takes a map or a list of maps'],
  ['deep nesting in JSON', nest(101, 1), '1: nested more than 100 levels deep'],
  ['deep nesting in YAML', `${'- '.repeat(101)}a`, '1: nested more than 100 levels deep'],
  [
    'deep nesting through an alias',
    `- &a ${nest(60, 1)}\n- ${nest(60, '*a')}`,
    '2: nested more than 100 levels deep',
  ],
  ['a merge conflict', 'a: 1\n<<<<<<< HEAD\nb: 2', '2: not valid YAML or JSON: resolve this merge conflict'],
  ['a table', 'NAME   READY\nchat   True', '1: expected the output of kubectl get with -o yaml or -o json'],
  ['a repeated field in JSON', '{"a": 1,\n"\\u0061": 2}', '2: the field "a" is given twice'],
  ['a huge number in JSON', '{"a":\n1e999}', '2: this number is too large'],
  [
    'JSON that was cut short',
    '{"a":\n [1,\n  2',
    '3: not valid YAML or JSON: a quote or bracket is still open; close it, or indent its further lines more than its field',
  ],
  [
    'a mistake in a later JSON object',
    '{"a": 1}\n{"a": 2}\n{"a":\n "\\d"}\n{"a": 4}',
    '4: not valid YAML or JSON: between double quotes, write a backslash as \\\\; or use single quotes',
  ],
  [
    'a stray comma in one of several JSON objects',
    '{"a": 1}\n{"a": 2,}\n{"a": 3}',
    '3: not valid YAML or JSON: objects with no "---" between them must be strict JSON; check the one before this for a stray comma or comment',
  ],
  ['a code fence', '```yaml\na: 1', '1: not valid YAML or JSON: remove this Markdown code fence'],
  ['a JavaScript comment', '// note\n{"a": 1}', '1: not valid YAML or JSON: a comment starts with #'],
  [
    'a no-break space',
    'a:\u00A01\nb: 2',
    '1: not valid YAML or JSON: replace the no-break space on this line with an ordinary one',
  ],
  ['a tab', 'a:\n\tb: 1', '2: not valid YAML or JSON: indent with spaces, not tabs'],
  ['a template', 'a: {{ .Values.a }}', '1: a field name must be text; is this an unrendered template?'],
  [
    'two manifests run together',
    'kind: A\nkind: B',
    '2: the field "kind" is given twice; is a "---" missing between two manifests?',
  ],
])('refuses %s', (_, text, message) => {
  expect(() => read(text)).toThrow(new Error(`f.yaml:${message}`));
});
