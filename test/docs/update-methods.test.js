import { canaryMethods, updateMethods } from '../../function/rollout/policy/update-methods.ts';
import { read, rowsIn, section } from './pages.js';

test.each([
  ['In a rolling update', updateMethods],
  ['For a canary or a verification', canaryMethods],
])('the table under "%s" is the one in the code', (heading, methods) => {
  const rows = rowsIn(section(read('docs/reference/update-methods.md'), heading));
  expect(rows).toEqual(methods.map(({ name, when, costs }) => [name, when, costs]));
});
