import { syncFailure } from '../../function/readiness/sync-failure.ts';
import { oldestSyncFailureCases, syncFailureCases } from './sync-failure-cases.js';

const objectWith = (status, message) => ({
  metadata: {},
  status: { conditions: [{ type: 'Synced', status, message }] },
});

describe.each([
  ['the current provider', syncFailureCases],
  ['the oldest provider', oldestSyncFailureCases],
])('%s', (_provider, cases) => {
  test.each(Object.entries(cases))('%s', (_, { message, cause, gone = false, shown = message }) => {
    expect(syncFailure(objectWith('False', message))).toEqual({ cause, gone, message: shown });
  });
});

test('an Object that is in sync has no failure', () => {
  expect(syncFailure(objectWith('True', ''))).toBeUndefined();
});
