const own = 'device.attributes["gpu.example.com"]';
const digits = '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]';
const nestedLoops = [...'abcdefg'].reduce((body, name) => `${digits}.exists(${name}, ${body})`, 'true');

/** The differences that docs/reference/selectors.md lists, with our outcome and then Kubernetes'. */
export const differences = [
  ['isURL("https://example.com")', 'refused', 'true'],
  ['isIP("192.0.2.1")', 'refused', 'true'],
  ['isCIDR("192.0.2.0/24")', 'refused', 'true'],
  ['format.named("dns1123Label").hasValue()', 'refused', 'true'],
  ['device.allowMultipleAllocations', 'refused', 'false'],
  ['[?optional.none()].size() == 0', 'refused', 'true'],
  ['{?"a": optional.none()}.size() == 0', 'refused', 'true'],
  ['{1u: 1}.size() == 1', 'refused', 'true'],
  ['.5 < 1.0', 'refused', 'true'],
  ['b"a" < b"b"', 'refused', 'true'],
  ['quantity("1") == null', 'refused', 'false'],
  ['[].all(n, n > 1)', 'refused', 'true'],
  [Array(300).fill('true').join(' || '), 'refused', 'true'],

  ['dyn(true)', 'true', 'refused'],
  ['[quantity("1")].min() == quantity("1")', 'true', 'refused'],
  ['[quantity("1"), quantity("2")].isSorted()', 'error', 'refused'],
  ['"%d".format(["a"]) == ""', 'error', 'refused'],
  ['int(1e30) > 0', 'error', 'refused'],
  ['9223372036854775808 > 0', 'true', 'refused'],

  ['"%s".format([[1]]) == "[1]"', 'error', 'true'],
  ['"%.1f".format([1234.5]) == "1234.5"', 'true', 'false'],
  ['string(1000000.0) == "1000000"', 'true', 'false'],
  ['int(device.driver.substring(0, 0)) == 0', 'true', 'error'],
  ['[duration("1s"), duration("1s")].sum() == duration("2s")', 'error', 'true'],
  ['[1.0].filter(n, false).sum() + 1.0 == 1.0', 'error', 'true'],
  [`${own}.firmware in ["a"]`, 'false', 'error'],
  [`[${own}.firmware] == ["a"]`, 'false', 'true'],
  ['"\uffff" < "\u{1f600}"', 'false', 'true'],
  ['timestamp("2030-01-01T00:00:00.000001Z") > timestamp("2030-01-01T00:00:00Z")', 'false', 'true'],
];

/** True in both, but the API server refuses them for their estimated cost. */
export const tooComplex = [
  nestedLoops,
  `${own}.?model.orValue("").matches("X200")`,
  `${own}.?model.orValue("").contains("X200")`,
  `${own}.model.split(" ")[1].substring(1) == "200"`,
  '["a", "b"].join("-") == "a-b"',
  '["a", "b"].max() == "b"',
  `${own}.?colour == optional.none()`,
  'type(1) == int',
];

/** True here and in a stored claim, but 1.34's API server refuses them in a new one. */
export const tooNew = [
  '[1, 2].slice(0, 1) == [1]',
  '[[1]].flatten() == [1]',
  '[1, 1].distinct() == [1]',
  '[1, 2].reverse() == [2, 1]',
  '[2, 1].sort() == [1, 2]',
  '[1, 2].sortBy(n, -n) == [2, 1]',
  'lists.range(1) == [0]',
];
