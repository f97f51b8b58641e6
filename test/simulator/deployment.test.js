import { deployment, podStates, ref, remote, summary, withCluster } from './fixtures.js';

/** The counters as `replicas updated ready`, then the reason for Progressing. */
function frame({ status }) {
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0 } = status;
  return `${replicas} ${updatedReplicas} ${readyReplicas} ${summary(status).Progressing}`;
}

/** Runs the first Deployment, then returns each status on the way to the second. */
function roll(from, to, cluster = {}) {
  const frames = [];
  const onChange = (sim) => {
    const [object] = sim.cluster('east').objects('Deployment');
    if (object?.status?.observedGeneration === 2 && frames.at(-1) !== frame(object))
      frames.push(frame(object));
  };
  const { sim, east } = withCluster({ ...cluster, onChange });
  for (const options of [from, { ...from, ...to }]) {
    sim.apply(remote(deployment(options)));
    sim.settle();
  }
  return { sim, east, frames };
}

const [created, updated, done] = ['NewReplicaSetCreated', 'ReplicaSetUpdated', 'NewReplicaSetAvailable'].map(
  (reason) => `True/${reason}`,
);

test.each([
  [
    'a surge',
    {},
    { image: 'v2' },
    [`1 0 1 ${created}`, `2 1 1 ${updated}`, `2 1 2 ${updated}`, `1 1 1 ${done}`],
  ],
  [
    'a rollout without surge',
    { replicas: 2, maxSurge: 0, maxUnavailable: 1 },
    { image: 'v2' },
    [
      `2 0 2 ${created}`,
      ...['1 0 1', '2 1 1', '2 1 2', '1 1 1', '2 2 1'].map((counts) => `${counts} ${updated}`),
      `2 2 2 ${done}`,
    ],
  ],
  ['scaling up', {}, { replicas: 3 }, [`1 1 1 ${done}`, `3 3 1 ${done}`, `3 3 3 ${done}`]],
  ['a change of strategy', {}, { maxSurge: 0, maxUnavailable: 1 }, [`1 1 1 ${done}`]],
])('%s goes through the statuses of the real controller', (_, from, to, expected) => {
  expect(roll(from, to).frames).toEqual(expected);
});

test('a surge without room stalls at its deadline, and finishes once the old pod gives way', () => {
  const { sim, east } = roll({}, { image: 'v2' }, { gpus: 1 });
  const current = () => east.objects('Deployment')[0];
  expect(podStates(east)).toEqual(['v1 ready', 'v2 pending']);
  expect(frame(current())).toBe(`2 1 1 ${updated}`);
  sim.advance(600);
  expect(frame(current())).toBe('2 1 1 False/ProgressDeadlineExceeded');
  sim.apply(remote(deployment({ image: 'v2', maxSurge: 0, maxUnavailable: 1 })));
  sim.advance(1);
  expect(podStates(east)).toEqual(['v1 terminating', 'v2 pending']);
  sim.settle();
  expect(podStates(east)).toEqual(['v2 ready']);
  expect(current().metadata.annotations).toEqual({ 'deployment.kubernetes.io/revision': '2' });
});

test('pods spread, so two small ones block two nodes, whose class may be gone', () => {
  const { sim, east } = withCluster({ nodes: 2, gpus: 4 });
  sim.delete(ref('InferenceClass', 'gpu'));
  sim.apply(remote(deployment({ replicas: 2 })), remote(deployment({ name: 'big', gpus: 4 })));
  sim.settle();
  expect(east.pods().map(({ owner, node }) => [owner.name, node])).toEqual([
    ['app', 'gpus-0'],
    ['app', 'gpus-1'],
    ['big', undefined],
  ]);
});

test('a counted break hits that many pods and never trips the deadline', () => {
  const { sim, east } = roll({ replicas: 3 }, {});
  east.breakPods({ labels: { app: 'app' }, count: 1 });
  sim.advance(3600);
  expect(podStates(east)).toEqual(['v1 ready', 'v1 ready', 'v1 unready']);
  expect(frame(east.objects('Deployment')[0])).toBe(`3 3 2 ${done}`);
});

test('a broken image breaks later pods too, until it is healed', () => {
  const { sim, east } = roll({}, {});
  east.breakPods({ image: 'v2' });
  sim.apply(remote(deployment({ image: 'v2' })));
  sim.settle();
  expect(podStates(east)).toEqual(['v1 ready', 'v2 unready']);
  east.healPods();
  sim.settle();
  expect(podStates(east)).toEqual(['v2 ready']);
});

test('paused controllers leave observedGeneration behind', () => {
  const { sim, east } = roll({}, {});
  east.pauseControllers(true);
  sim.apply(remote(deployment({ image: 'v2' })));
  sim.settle();
  expect(east.objects('Deployment')).toMatchObject([
    { metadata: { generation: 2 }, status: { observedGeneration: 1 } },
  ]);
  east.pauseControllers(false);
  sim.settle();
  expect(podStates(east)).toEqual(['v2 ready']);
});

test('the same history gives the same objects and pods', () => {
  const [first, second] = [1, 2].map(() => roll({ replicas: 2 }, { image: 'v2' }));
  expect([first.sim.list(), first.east.pods()]).toEqual([second.sim.list(), second.east.pods()]);
});
