/**
 * How many cases a costly property tries: `quick` in `npm test`, and `full` in `npm run test:properties`, which runs
 * the files that import this one. The seed is the same, so the quick cases are the first of the full ones.
 */
export function runs({ quick, full }) {
  return process.env.PROPERTY_RUNS === 'full' ? full : quick;
}
