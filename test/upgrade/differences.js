/** These maps count things, so a key that was not expected is a difference too. */
const wholeMaps = ['pods', 'trafficPercent', 'outputs'];

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Where `actual` departs from `expected`, as sentences. Further fields are allowed, since a release may add some. */
export function differences(expected, actual, path = []) {
  if (isMap(expected) && isMap(actual)) {
    const keys = Object.keys(wholeMaps.includes(path.at(-1)) ? { ...expected, ...actual } : expected);
    return keys.flatMap((key) => differences(expected[key], actual[key], [...path, key]));
  }
  if (JSON.stringify(expected) === JSON.stringify(actual)) return [];
  return [`${path.join(' > ')} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`];
}
