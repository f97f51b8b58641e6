import { parseDocuments } from '../../../../function/cli/input/documents.ts';
import { loadScenario } from '../../../../function/cli/preview/scenario/load.ts';
import { runSteps } from '../../../../function/cli/preview/scenario/runner.ts';
import { scenario } from '../files.js';

const replica = (name, status) => ({
  kind: 'ModelReplica',
  metadata: { name, labels: { side: name } },
  status: {
    copies: status === 'True' ? 2 : 0,
    conditions: [{ type: 'Ready', status, reason: 'Because', message: 'of the weather' }],
  },
});

/** A world in which replica `a` is down for one moment while it settles. */
function flickeringWorld() {
  const at = (now, status) => ({ now, composites: [replica('a', status), replica('b', 'True')] });
  let current = at(0, 'True');
  let listener;
  return {
    snapshot: async () => current,
    watch(added) {
      listener = added;
      return () => (listener = undefined);
    },
    async settle() {
      for (current of [at(1, 'False'), at(2, 'True')]) listener(current);
    },
  };
}

const ready = [{ type: 'Ready', status: true }];
const down = 'a has Ready=False/Because "of the weather"';
const up = 'a has Ready=True/Because "of the weather"';

test.each([
  ['expect', { conditions: ready }, undefined],
  ['always', { conditions: ready }, { at: 1, seen: down }],
  ['always', { conditions: ready, labels: { side: 'b' } }, undefined],
  ['always', { conditions: ready, minCount: 1 }, undefined],
  ['always', { conditions: ready, count: 2 }, { at: 1, seen: `found 1; ${down}` }],
  ['expect', { maxCount: 1 }, { at: 2, seen: 'found 2' }],
  [
    'sometime',
    { name: 'a', conditions: [{ type: 'Ready', status: 'False', message: 'weather' }] },
    undefined,
  ],
  ['sometime', { conditions: [{ type: 'Ready', reason: 'Other' }] }, { at: 2, seen: up }],
  ['expect', { conditions: [{ type: 'Ready', message: 'tide' }] }, { at: 2, seen: up }],
  ['expect', { conditions: [{ type: 'Stalled' }] }, { at: 2, seen: 'a has no Stalled condition' }],
  ['expect', { name: 'c' }, { at: 2, seen: 'found none' }],
  ['expect', { namespace: 'elsewhere', count: 0 }, undefined],
  ['always', { atLeast: { 'status.copies': 1 } }, { at: 1, seen: 'a has status.copies=0' }],
  ['expect', { atLeast: { 'status.copies': 2 }, atMost: { 'status.copies': 2 } }, undefined],
  ['expect', { atMost: { 'status.copies': 1 } }, { at: 2, seen: 'a has status.copies=2' }],
  ['expect', { atMost: { 'status.absent': 1 } }, { at: 2, seen: 'a has no status.absent' }],
  ['expect', { fields: { 'status.absent': null } }, undefined],
  ['expect', { fields: { 'metadata.name': 'a' } }, { at: 2, seen: 'b has metadata.name="b"' }],
])('%s %j', async (moment, expectation, failure) => {
  const [document] = parseDocuments(
    scenario({ [moment]: [{ kind: 'ModelReplica', ...expectation }] }),
    's.yaml',
  );
  const { value: report } = await runSteps(flickeringWorld(), loadScenario(document).steps).next();
  expect(report.checks.map((check) => check.failure)).toEqual([failure]);
});
