import fc from 'fast-check';
import {
  mergePatchFor,
  parseFieldPath,
  readField,
  skeleton,
} from '../../../../function/cli/preview/scenario/field-path.ts';

const pools = [
  { name: 'a', size: 1 },
  { name: 'b', size: 2 },
];
const object = { metadata: { labels: { 'a.io/b': 'c' } }, spec: { replicas: 1, pools } };

test.each([
  ['spec.pools[1].size', 2],
  ['spec.pools[name=a].size', 1],
  ['metadata.labels["a.io/b"]', 'c'],
  ['spec.pools[2].size', undefined],
  ['spec.constructor', undefined],
])('reads %s', (path, value) => {
  expect(readField(object, path)).toBe(value);
});

test.each([
  [{ 'spec.replicas': 0 }, { spec: { replicas: 0 } }],
  [{ 'spec.new.field': false }, { spec: { new: { field: false } } }],
  [{ 'metadata.labels["a.io/b"]': null }, { metadata: { labels: { 'a.io/b': null } } }],
  [{ 'metadata.labels': { d: 'e' } }, { metadata: { labels: { 'a.io/b': null, d: 'e' } } }],
  [{ 'spec.pools[0]': null }, { spec: { pools: [pools[1]] } }],
  [
    { 'spec.pools[0].size': 3, 'spec.pools[name=b].size': null },
    { spec: { pools: [{ name: 'a', size: 3 }, { name: 'b' }] } },
  ],
])('turns %j into a merge patch', (values, patch) => {
  expect(mergePatchFor(object, values)).toEqual(patch);
});

test.each([
  ['spec.pools[2].size', 'the list has no entry [2]'],
  ['spec.pools.size', 'choose a list entry, such as [0], before "size"'],
])('refuses to set %s', (path, message) => {
  expect(() => mergePatchFor(object, { [path]: 1 })).toThrow(new Error(`${path}: ${message}`));
});

const seeded = { seed: 1, numRuns: 500 };

test('reads back any path that is written', () => {
  const word = fc.constantFrom('a', 'name', '0', '__proto__', 'constructor');
  const segment = fc.oneof(
    word.map((name) => [`.${name}`, name]),
    fc.nat().map((index) => [`[${index}]`, index]),
    fc.stringMatching(/^[^"]+$/).map((name) => [`["${name}"]`, name]),
    fc
      .tuple(word, fc.stringMatching(/^[^\]]+$/))
      .map(([field, equals]) => [`[${field}=${equals}]`, { field, equals }]),
  );
  fc.assert(
    fc.property(fc.array(segment), (segments) => {
      const path = `spec${segments.map(([text]) => text).join('')}`;
      expect(parseFieldPath(path)).toEqual(['spec', ...segments.map(([, meaning]) => meaning)]);
    }),
    seeded,
  );
});

test('any text is no path, or one that sets only its own field', () => {
  const unit = fc.constantFrom(
    'a',
    '.',
    '.b',
    '[',
    ']',
    '"',
    '=',
    '["c"]',
    '.__proto__',
    '.constructor',
    '.prototype',
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 5 }), (path) => {
      const segments = parseFieldPath(path);
      fc.pre(segments.length > 0 && segments.every((segment) => typeof segment === 'string'));
      const patch = mergePatchFor({}, { [path]: 7 });
      expect([readField({}, path), readField(patch, path)]).toEqual([undefined, 7]);
      expect(JSON.stringify(patch)).toBe(JSON.stringify(skeleton(path, 7)));
    }),
    seeded,
  );
});

test('a path has at most 100 parts', () => {
  expect([100, 101].map((parts) => parseFieldPath(`a${'.a'.repeat(parts - 1)}`).length)).toEqual([100, 0]);
});
