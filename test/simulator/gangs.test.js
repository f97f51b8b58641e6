import { podSpec, podStates, remote, summary, withCluster } from './fixtures.js';

function leaderWorkerSet(image, replicas, rollingUpdateConfiguration) {
  return {
    apiVersion: 'leaderworkerset.x-k8s.io/v1',
    kind: 'LeaderWorkerSet',
    metadata: { name: 'gang' },
    spec: {
      replicas,
      rolloutStrategy: { rollingUpdateConfiguration },
      leaderWorkerTemplate: { size: 2, workerTemplate: { spec: podSpec(image) } },
    },
  };
}

function podCliqueSet(image, replicas) {
  const cliqueNames = ['leader', 'worker'];
  const template = {
    cliques: cliqueNames.map((name) => ({ name, spec: { replicas: 1, podSpec: podSpec(image) } })),
    podCliqueScalingGroups: [{ name: 'copies', cliqueNames, replicas, minAvailable: 1 }],
  };
  return {
    apiVersion: 'grove.io/v1alpha1',
    kind: 'PodCliqueSet',
    metadata: { name: 'gang' },
    spec: { replicas: 1, template },
  };
}

function running(manifest, options) {
  const { sim, east } = withCluster(options);
  sim.apply(remote(manifest));
  sim.settle();
  return { sim, east, status: (kind = manifest.kind) => east.objects(kind)[0].status };
}

test.each([
  ['a LeaderWorkerSet', (image) => leaderWorkerSet(image, 2), { fewestReady: 2, mostLive: 4 }],
  ['a LeaderWorkerSet of one', (image) => leaderWorkerSet(image, 1), { fewestReady: 0, mostLive: 2 }],
  [
    'a surging LeaderWorkerSet',
    (image) => leaderWorkerSet(image, 2, { maxSurge: 1, maxUnavailable: 0 }),
    { fewestReady: 4, mostLive: 6 },
  ],
  ['a PodCliqueSet', (image) => podCliqueSet(image, 2), { fewestReady: 2, mostLive: 4 }],
  ['a PodCliqueSet of one', (image) => podCliqueSet(image, 1), { fewestReady: 0, mostLive: 2 }],
])('%s rolls within its bounds', (_, manifest, bounds) => {
  const history = [];
  const { sim, east } = running(manifest('v1'), {
    onChange: (sim) => history.push(sim.cluster('east').pods()),
  });
  const before = podStates(east);
  history.length = 0;
  sim.apply(remote(manifest('v2')));
  sim.settle();
  expect({
    fewestReady: Math.min(...history.map((pods) => pods.filter(({ ready }) => ready).length)),
    mostLive: Math.max(...history.map((pods) => pods.filter(({ terminating }) => !terminating).length)),
  }).toEqual(bounds);
  expect(podStates(east)).toEqual(before.map(() => 'v2 ready'));
});

describe('LeaderWorkerSet', () => {
  test.each([
    [undefined, undefined],
    ['v0.9.0', 1],
  ])('version %s reports observedGeneration %s', (leaderWorkerSetVersion, observedGeneration) => {
    const { status } = running(leaderWorkerSet('v1', 2), { leaderWorkerSetVersion });
    const counters = { observedGeneration, replicas: 2, readyReplicas: 2, updatedReplicas: 2 };
    expect(status()).toEqual({ ...counters, conditions: expect.any(Array) });
    expect(summary(status())).toEqual({
      Available: 'True/AllGroupsReady',
      Progressing: 'False/GroupsProgressing',
    });
  });

  test('a broken worker takes its group down', () => {
    const { sim, east, status } = running(leaderWorkerSet('v1', 2));
    east.breakPods({ labels: { 'leaderworkerset.sigs.k8s.io/worker-index': '1' }, count: 1 });
    sim.settle();
    expect(status().readyReplicas).toBe(1);
    expect(summary(status())).toEqual({
      Available: 'False/AllGroupsReady',
      Progressing: 'True/GroupsProgressing',
    });
  });

  test('a bad image stops at one group', () => {
    const { sim, east, status } = running(leaderWorkerSet('v1', 2));
    east.breakPods({ image: 'v2' });
    sim.apply(remote(leaderWorkerSet('v2', 2)));
    sim.settle();
    expect(podStates(east)).toEqual(['v1 ready', 'v1 ready', 'v2 unready', 'v2 unready']);
    expect(summary(status()).UpdateInProgress).toBe('True/GroupsUpdating');
  });
});

describe('Grove', () => {
  test('only the scaling group scales a set that exists', () => {
    const { sim, east, status } = running(podCliqueSet('v1', 1));
    sim.apply(remote(podCliqueSet('v1', 3)));
    sim.settle();
    expect(east.pods()).toHaveLength(2);
    const group = {
      apiVersion: 'grove.io/v1alpha1',
      kind: 'PodCliqueScalingGroup',
      metadata: { name: 'gang-0-copies' },
      spec: { replicas: 3 },
    };
    sim.apply(remote(group, { managementPolicies: ['Observe', 'Update'] }));
    sim.settle();
    expect(status('PodCliqueScalingGroup')).toEqual({
      observedGeneration: 2,
      replicas: 3,
      scheduledReplicas: 3,
      availableReplicas: 3,
      updatedReplicas: 3,
      currentPodCliqueSetGenerationHash: status().currentGenerationHash,
    });
  });

  test('a gang binds whole or not at all', () => {
    const { east } = running(podCliqueSet('v1', 2), { gpus: 3 });
    expect(podStates(east)).toEqual(['v1 pending', 'v1 pending', 'v1 ready', 'v1 ready']);
  });

  test("the set's generation lags while its update is open", () => {
    const { sim, east, status } = running(podCliqueSet('v1', 2));
    east.breakPods({ image: 'v2' });
    sim.apply(remote(podCliqueSet('v2', 2)));
    sim.settle();
    expect(status()).toMatchObject({ observedGeneration: 1, availableReplicas: 1, updatedReplicas: 0 });
    expect(Object.keys(status().rollingUpdateProgress)).toEqual(['updateStartedAt']);
    east.healPods();
    sim.settle();
    expect(status()).toMatchObject({ observedGeneration: 2, updatedReplicas: 1 });
    expect(Object.keys(status().rollingUpdateProgress)).toEqual(['updateStartedAt', 'updateEndedAt']);
  });
});
