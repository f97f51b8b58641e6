import fc from 'fast-check';
import { stringify } from 'yaml';
import { parseDocuments } from '../../../function/cli/input/documents.ts';
import { decode } from '../../../function/cli/input/encoding.ts';
import { parseLeadingJson } from '../../../function/cli/input/json.ts';
import { InputError } from '../../../function/cli/input/mistake.ts';
import { parseYaml } from '../../../function/cli/input/yaml.ts';

const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });
const asJson = (documents) => JSON.stringify(documents.map(({ value }) => value));

const piece = fc.constantFrom(...'{}[],:"\\\n #a1é😀', 'yes', '<<', '__proto__', 'constructor');
const text = fc.string({ unit: piece, maxLength: 3 });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, -1.5, 1e21),
    text,
    tie('object'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
  object: fc.dictionary(text, tie('value'), { maxKeys: 4 }),
}));

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [[], ['absent']];
  const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return [[], ...members.flatMap(([part, member]) => pathsIn(member).map((path) => [part, ...path]))];
}

test('the JSON and YAML readers agree on the values in JSON, and on the line of each', () => {
  const lines = (documents) =>
    documents.map(({ value, placeOf }) => pathsIn(value).map((path) => placeOf(path).line));
  check(fc.array(object, { maxLength: 3 }), fc.constantFrom('', '  ', '\t'), (objects, indent) => {
    const sources = objects.map((each) => JSON.stringify(each, null, indent));
    const quick = parseLeadingJson(sources.join('\n'), 'f').documents;
    const general = parseYaml(sources.join('\n--- '), 'f');
    expect([asJson(quick), asJson(general)]).toEqual(Array(2).fill(JSON.stringify(objects)));
    expect(lines(quick)).toEqual(lines(general));
  });
});

test('reads back YAML in any encoding, with any line ends', () => {
  const encodings = [
    (content) => Buffer.from(content),
    (content) => Buffer.from(`\uFEFF${content}`),
    (content) => Buffer.from(`\uFEFF${content}`, 'utf16le'),
    (content) => Buffer.from(`\uFEFF${content}`, 'utf16le').swap16(),
  ];
  const forms = [encodings, ['\n', '\r\n', '\r']].map((choices) => fc.constantFrom(...choices));
  check(object, ...forms, (value, encode, lineEnd) => {
    const yaml = stringify(
      { value },
      { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: null, doubleQuotedAsJSON: true },
    );
    const bytes = encode(yaml.replaceAll('\n', lineEnd));
    expect(asJson(parseDocuments(decode(bytes, 'f'), 'f'))).toBe(JSON.stringify([{ value }]));
  });
});

const syntax = fc.constantFrom(
  ...'{}[],:"\'\\\n\n\t #-?|>%a1',
  ...[
    ': ',
    '- ',
    '\n  ',
    '---\n',
    '...\n',
    '&a ',
    '*a ',
    '<<: ',
    '!!int ',
    '! ',
    '.inf',
    '"a":',
    '__proto__',
  ],
);
const damagedJson = fc
  .tuple(object, fc.nat(40), fc.nat(2), syntax)
  .map(([value, at, cut, put]) => [...JSON.stringify(value)].toSpliced(at, cut, put).join(''));

test.each([
  ['bytes', fc.uint8Array({ maxLength: 12 })],
  ['scraps of YAML', fc.string({ unit: syntax, maxLength: 12 }).map((content) => Buffer.from(content))],
  ['damaged JSON', damagedJson.map((content) => Buffer.from(content))],
])('reads %s, or names a line', (_, files) => {
  const outcomes = fc.sample(files, { seed: 1, numRuns: 1000 }).map((bytes) => {
    try {
      parseDocuments(decode(bytes, 'f'), 'f');
      return 'read';
    } catch (error) {
      const isClear = error instanceof InputError && /^(f:[1-9]\d*: .+\n?)+$/.test(error.message);
      return isClear ? 'refused' : `${JSON.stringify([...bytes])}: ${error.stack}`;
    }
  });
  expect(new Set(outcomes)).toEqual(new Set(['read', 'refused']));
});
