import { deployment, inferenceCluster, podStates, remote, withCluster } from './fixtures.js';

/** Two pods of four GPUs, on the first two of that many nodes with four GPUs each. */
function twoPodsOn(nodes) {
  const world = withCluster({ nodes, gpus: 4 });
  world.sim.apply(remote(deployment({ replicas: 2, gpus: 4 })));
  world.sim.settle();
  return world;
}

function declare(sim, pool) {
  const { spec, ...rest } = inferenceCluster();
  const status = { providerConfigRef: { name: 'east-config' } };
  sim.apply({ ...rest, spec: { ...spec, nodePools: [{ ...spec.nodePools[0], ...pool }] }, status });
  sim.settle();
}

const nodesOf = (cluster) => cluster.pods().map(({ node }) => node);
const uidsOf = (cluster) => cluster.pods().map(({ uid }) => uid);

test.each([
  [3, ['gpus-1', 'gpus-2'], ['v1 ready', 'v1 ready']],
  [2, ['gpus-1', undefined], ['v1 pending', 'v1 ready']],
])(
  "with %i nodes, a dead node's pod stops at once and is recreated after five minutes",
  (count, nodes, states) => {
    const { sim, east } = twoPodsOn(count);
    east.failNode('gpus-0');
    sim.advance(299);
    expect([nodesOf(east), podStates(east)]).toEqual([
      ['gpus-0', 'gpus-1'],
      ['v1 ready', 'v1 unready'],
    ]);
    sim.settle();
    expect([nodesOf(east), podStates(east)]).toEqual([nodes, states]);
    east.recoverNode('gpus-0');
    sim.settle();
    expect(podStates(east)).toEqual(['v1 ready', 'v1 ready']);
  },
);

test('a node that returns before the eviction restarts the same pod', () => {
  const { sim, east } = twoPodsOn(3);
  const before = uidsOf(east);
  east.failNode('gpus-0');
  sim.advance(100);
  east.recoverNode('gpus-0');
  sim.advance(9);
  expect(podStates(east)).toEqual(['v1 ready', 'v1 unready']);
  sim.advance(600);
  expect([uidsOf(east), podStates(east)]).toEqual([before, ['v1 ready', 'v1 ready']]);
});

test.each(['gpus-2', 'other-0', 'gpus'])('there is no node %s to fail', (node) => {
  expect(() => twoPodsOn(2).east.failNode(node)).toThrow(
    `there is no node "${node}"; the cluster has gpus-0 to gpus-1`,
  );
});

test("a pool that shrinks loses its last nodes' pods, which start again when it grows", () => {
  const { sim, east } = twoPodsOn(2);
  declare(sim, { nodeCount: 1 });
  expect([nodesOf(east), podStates(east)]).toEqual([
    ['gpus-0', undefined],
    ['v1 pending', 'v1 ready'],
  ]);
  declare(sim, { nodeCount: 2 });
  expect(podStates(east)).toEqual(['v1 ready', 'v1 ready']);
});

test('a renamed pool keeps its nodes and their pods, and answers only to its new name', () => {
  const { sim, east } = twoPodsOn(3);
  const before = uidsOf(east);
  declare(sim, { name: 'large', nodeCount: 3 });
  expect([uidsOf(east), nodesOf(east)]).toEqual([before, ['large-0', 'large-1']]);

  const renamed = deployment({ name: 'renamed', image: 'v2', replicas: 2, gpus: 4 });
  renamed.spec.template.spec.nodeSelector['modelplane.ai/pool'] = 'large';
  sim.apply(remote(deployment({ replicas: 3, gpus: 4 })));
  sim.settle();
  sim.apply(remote(renamed));
  sim.settle();
  expect(podStates(east)).toEqual(['v1 pending', 'v1 ready', 'v1 ready', 'v2 pending', 'v2 ready']);
});
