import { formatTree } from '../../../../function/cli/preview/output/tree.ts';

const conditions = (...rows) => ({
  conditions: rows.map(([type, status, reason, message]) => ({ type, status, reason, message })),
});
const remote = (name, status) => ({
  object: {
    kind: 'Object',
    metadata: {},
    spec: { forProvider: { manifest: { kind: 'Role', metadata: { name } } } },
    status,
  },
  composed: [],
});
const refused = conditions(['Synced', 'False', 'ReconcileError', 'connection refused']);
const replica = {
  object: {
    apiVersion: 'modelplane.ai/v1alpha1',
    kind: 'ModelReplica',
    metadata: { name: 'with-a-name-too-long-for-its-column', namespace: 'team' },
    status: conditions(
      ['Ready', 'False'],
      ['ModelServing', 'Unknown', 'ClusterUnreachable', 'no answer '.repeat(11)],
    ),
  },
  composed: [remote('a', refused), remote('b', refused), remote('c', conditions(['Ready', 'True']))],
};

test('wraps long text, and counts what adds nothing', () => {
  expect(formatTree([replica], false).split('\n')).toEqual([
    'RESOURCE                                        SERVING  READY    REASON',
    'ModelReplica/with-a-name-too-long-for-its-column in team',
    '│                                               Unknown  False    ClusterUnreachable',
    `│  » ${'no answer '.repeat(9)}no`,
    '│    answer no answer',
    '├─ Role/a                                       -        Unknown  ReconcileError',
    '│     » connection refused',
    '├─ 1 more with the same error',
    '└─ 1 supporting resource',
  ]);
});

test('lists everything when wide', () => {
  expect(formatTree([replica], true).match(/.─ \S+/g)).toEqual(['├─ Role/a', '├─ Role/b', '└─ Role/c']);
});
