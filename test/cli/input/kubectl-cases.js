// What follows `v: ` in a YAML file. test/oracle/kubectl.test.js holds each table to the real kubectl.

const each = (sources, value) => sources.split(' ').map((source) => [source, value ?? source]);

export const readAlike = [
  ...each('y Y yes Yes YES on On ON true True TRUE', true),
  ...each('n N no No NO off Off OFF false False FALSE', false),
  ...['', '~', 'null', 'NULL'].map((source) => [source, null]),
  ...each('010 0o10 0O10 0b1000 0x8 0_x8 +8 +_8 08 8. 8_ .8e1 80e-1', 8),
  ...each('1_000 1e3 1E+3 1.e3 1e0_3', 1000),
  ...each('yEs nUll 1:30 2026-01-02 2026-01-02T03:04:05Z 9.0.0 80Gi 1,000 1e999 inf NaN .iNf'),
  ...each('0x 0b2 _1 ._5 . = << 0xFFFFFFFFFFFFFFFFF constructor __proto__'),
  ['-0x1F', -31],
  ['-0.0', 0],
  ['1.10', 1.1],
  ['010.5', 10.5],
  ['"yes"', 'yes'],
  ['"a"#comment', 'a'],
  ['|\n  010', '010\n'],

  ['!!str 12', '12'],
  ['!!int "12"', 12],
  ['!!float 1', 1],
  ['!!bool "yes"', true],
  ['!!binary aGk=', 'hi'],
  ['!!timestamp 2026-01-02', '2026-01-02'],
  ['!!set {a}', { a: null }],
  ['!!omap [a: 1]', [{ a: 1 }]],
  ['!other 12', '12'],

  [
    '{on: a, n: b, 010: c, 1.50: d, 2026-01-02: e}',
    { true: 'a', false: 'b', 8: 'c', 1.5: 'd', '2026-01-02': 'e' },
  ],
  ['{1e7: a, 3.14159265358979: b, .inf: c}', { '1e+07': 'a', 3.1415927: 'b', '.inf': 'c' }],
  ['{1234567890123456789: a}', { '1234567890123456789': 'a' }],
  ['[&a k, {*a : 1}]', ['k', { k: 1 }]],
  ['[&a 1, &a 2, *a]', [1, 2, 2]],

  ['{<<: {p: 1}, p: 2}', { p: 2 }],
  ['{p: 2, <<: {p: 1}}', { p: 1 }],
  ['{<<: {p: 1}, <<: {p: 2}}', { p: 2 }],
  ['{<<: [{p: 1}, {p: 2, q: 2}]}', { p: 1, q: 2 }],
  ['{<<: {<<: {p: 1}, constructor: 2}}', { p: 1, constructor: 2 }],
  ['{"<<": {p: 1}}', { '<<': { p: 1 } }],
];

const unstorable = (source) => [
  source,
  `1: ${source} is not a number that Kubernetes can store; quote it if it is text`,
];

export const refusedAlike = [
  ...['.inf', '-.Inf', '.nan'].map(unstorable),
  ['!!int abc', '1: this value is not a !!int'],
  ['{~: a}', '1: a field name must be text; put it in quotes'],
  ['[&a [k], {*a : 1}]', '1: a field name must be text; is this an unrendered template?'],
  ['[&a [{p: 1}], {<<: *a}]', '1: << takes a map or a list of maps'],
  ['\u001B[32ma', '1: has a control character; was it saved with terminal colours?'],
  [
    '"\\d"',
    '1: not valid YAML or JSON: between double quotes, write a backslash as \\\\; or use single quotes',
  ],
];

const stillOpen =
  'not valid YAML or JSON: a quote or bracket is still open; close it, or indent its further lines more than its field';

export const refusedOnlyHere = [
  ['{a: 1, a: 2}', '1: the field "a" is given twice'],
  ['{y: 1, on: 2}', '1: the field "true" is given twice'],
  ['[a,\nb]', `2: ${stillOpen}`],
  ['"a\nb"', `1: ${stillOpen}`],
];
