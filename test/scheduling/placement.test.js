import {
  apiVersion,
  bigEnough,
  cluster,
  deployment,
  engine,
  gpuClass,
  member,
} from '../support/manifests.js';
import { reconcile, withClusterStatus } from '../support/reconcile.js';
import {
  change,
  chat,
  conditions,
  enginePods,
  healthyDeployment,
  keysOf,
  messageOf,
  podIds,
  refOf,
  settled,
} from '../support/world.js';

const taint = (effect, value) => ({ taints: [{ key: 'reserved', effect, ...(value && { value }) }] });
const tolerating = (...tolerations) => ({ template: { tolerations } });

test.each([
  [
    'spreads over clusters, first names first',
    [cluster('b'), cluster('a'), cluster('c')],
    { replicas: 5 },
    ['a-0', 'a-1', 'b-0', 'b-1', 'c-0'],
  ],
  [
    'fits eight one-GPU replicas on an eight-GPU node, and no ninth',
    [cluster('a')],
    { replicas: 9 },
    [0, 1, 2, 3, 4, 5, 6, 7].map((i) => `a-${i}`),
  ],
  ['counts every copy', [cluster('a')], { replicas: 3, copies: 3 }, ['a-0', 'a-1']],
  ['counts every pod of a gang', [cluster('a', { nodes: 5 })], { replicas: 2, workers: 2, gpus: 8 }, ['a-0']],
  ['never splits a pod over nodes', [cluster('a', { nodes: 2 })], { replicas: 3, gpus: 5 }, ['a-0', 'a-1']],
  [
    'places all engines or none',
    [cluster('a'), cluster('b', { nodes: 2 })],
    { replicas: 2, engines: [engine({ gpus: 8 }), engine({ name: 'second', gpus: 8 })] },
    ['b-0'],
  ],
  [
    'follows the cluster selector',
    [cluster('a'), cluster('b', { labels: { tier: 'gold' } })],
    { template: { clusterSelector: { matchLabels: { tier: 'gold' } } } },
    ['b-0'],
  ],
  [
    'keeps off a taint',
    [cluster('a', taint('NoSchedule')), cluster('b', taint('NoExecute')), cluster('c')],
    {},
    ['c-0'],
  ],
  [
    'tolerates by key and value',
    [cluster('a', taint('NoSchedule', 'x')), cluster('b', taint('NoSchedule', 'y'))],
    tolerating({ key: 'reserved', value: 'y' }),
    ['b-0'],
  ],
  [
    'tolerates by effect',
    [cluster('a', taint('NoExecute')), cluster('b', taint('NoSchedule'))],
    tolerating({ operator: 'Exists', effect: 'NoSchedule' }),
    ['b-0'],
  ],
  [
    'tolerates everything',
    [cluster('a', taint('NoExecute', 'x'))],
    tolerating({ operator: 'Exists' }),
    ['a-0'],
  ],
  [
    'matches namespaces by glob',
    [
      cluster('a', { allowedNamespaces: ['tea', 'x*'] }),
      cluster('b', { allowedNamespaces: ['t?*m'] }),
      cluster('c', { allowedNamespaces: [] }),
    ],
    { replicas: 2 },
    ['b-0', 'b-1'],
  ],
  [
    "keeps out of the Gateway's namespace",
    [cluster('a', { routing: { gateway: { namespace: 'team' } } })],
    {},
    [],
  ],
  [
    'skips hardware that is too small',
    [gpuClass({ name: 'small', memory: '24Gi' }), cluster('a', { className: 'small' }), cluster('b')],
    {},
    ['b-0'],
  ],
])('%s', (_, fleet, options, expected) => {
  const sim = settled([...fleet, deployment(options)]);
  expect(keysOf(sim, 'replica')).toEqual(expected);
  const clusters = fleet
    .filter(({ kind }) => kind === 'InferenceCluster')
    .map(({ metadata }) => metadata.name);
  expect(enginePods(sim, ...clusters).filter(({ ready }) => !ready)).toEqual([]);
});

test.each([
  ['two one-GPU pods may block two nodes', 2, { replicas: 2, gpus: 1 }, { gpus: 8 }, 0],
  ['one can block only one', 2, { replicas: 1, gpus: 1 }, { gpus: 8 }, 1],
  [
    'a running whole-node pod leaves the other node free',
    2,
    { replicas: 1, gpus: 8 },
    { gpus: 1, replicas: 9 },
    8,
  ],
  ['four-GPU pods fit around one-GPU pods', 1, { replicas: 3, gpus: 1 }, { gpus: 4, replicas: 2 }, 1],
])("beside another team's deployment of the same name, %s", (_, nodes, theirs, ours, placed) => {
  const sim = settled([
    cluster('a', { nodes }),
    deployment({ inNamespace: 'other', ...theirs }),
    deployment(ours),
  ]);
  expect(keysOf(sim, 'replica')).toHaveLength(placed);
  expect(enginePods(sim, 'a').filter(({ ready }) => !ready)).toEqual([]);
  expect(conditions(sim.get({ ...chat, namespace: 'other' }))).toEqual(healthyDeployment);
});

test('a synthetic device steers a gang, whose leader claims nothing', () => {
  const nic = {
    name: 'nic',
    claim: 'Synthetic',
    driver: 'nic.example.com',
    attributes: { link: { string: 'ib' } },
  };
  const devices = [
    { name: 'gpu', count: 8, selectors: [{ cel: bigEnough }] },
    { name: 'nic', selectors: [{ cel: 'device.attributes["nic.example.com"].link == "ib"' }] },
  ];
  const members = [
    member({ role: 'Leader', gpus: 0 }),
    member({ role: 'Worker', nodeSelector: { devices } }),
  ];
  const nodePools = [
    { name: 'plain', className: 'gpu8' },
    { name: 'fabric', className: 'linked' },
  ];
  const sim = settled([
    gpuClass({ name: 'linked', extraDevices: [nic] }),
    cluster('a', { nodePools }),
    deployment({ engines: [{ name: 'main', members }] }),
  ]);
  const placed = sim.list('ModelReplica')[0].spec.engines[0].members;
  expect(
    placed.map(({ nodePoolName, deviceRequests }) => [nodePoolName, deviceRequests?.map(({ name }) => name)]),
  ).toEqual([
    ['fabric', undefined],
    ['fabric', ['gpu']],
  ]);
});

describe('a placed replica', () => {
  test('stays put when a better cluster or a NoSchedule taint appears', () => {
    const sim = settled([cluster('b'), deployment({ replicas: 2 })]);
    const pods = podIds(sim, 'b');
    change(sim, cluster('a'), cluster('b', taint('NoSchedule')));
    expect(podIds(sim, 'a', 'b')).toEqual(pods);
  });

  test('moves off a NoExecute taint', () => {
    const sim = settled([cluster('a'), cluster('b'), deployment()]);
    change(sim, cluster('a', taint('NoExecute')));
    sim.advance(300);
    expect(keysOf(sim, 'replica')).toEqual(['b-0']);
  });

  test('is replaced when its device requests change, since claim templates are immutable', () => {
    const sim = settled([cluster('a'), deployment()]);
    change(sim, deployment({ gpus: 2 }));
    sim.advance(300);
    expect(keysOf(sim, 'replica')).toEqual(['a-1']);
    expect(conditions(sim.get(chat))).toEqual(healthyDeployment);
  });

  test('gains no copies that its pool has no room for', () => {
    const sim = settled([cluster('a'), deployment({ gpus: 4 })]);
    change(sim, deployment({ gpus: 4, copies: 3 }));
    expect(enginePods(sim, 'a')).toHaveLength(1);
    expect(messageOf(sim.get(chat), 'ReplicasScheduled')).toContain('too few free devices');
  });

  test('moves when its copies fit only elsewhere', () => {
    const sim = settled([cluster('a'), cluster('b', { nodes: 2 }), deployment({ gpus: 8 })]);
    change(sim, deployment({ gpus: 8, copies: 2 }));
    sim.advance(300);
    expect(keysOf(sim, 'replica')).toEqual(['b-0']);
  });

  test('is never deleted before its replacement has a working endpoint', () => {
    const usable = [];
    const onChange = (sim) =>
      usable.push(
        sim
          .list('ModelEndpoint')
          .filter(({ metadata, status }) => status?.routing && !metadata.deletionTimestamp).length,
      );
    const sim = settled([cluster('a'), deployment()], { onChange });
    usable.length = 0;
    change(sim, deployment({ gpus: 2 }));
    sim.advance(300);
    expect(Math.min(...usable)).toBe(1);
  });

  test("is still charged after its class's deviceClassName changes", () => {
    const sim = settled([cluster('a'), deployment({ inNamespace: 'other', gpus: 8 })]);
    const renamed = gpuClass();
    renamed.spec.devices[0].deviceClassName = 'renamed.example.com';
    change(sim, renamed);
    change(sim, deployment({ gpus: 8 }));
    expect(keysOf(sim, 'replica')).toEqual([]);
  });

  test('keeps its index and devices while it terminates', () => {
    const observed = {};
    const leaving = {
      apiVersion,
      kind: 'ModelReplica',
      ...reconcile(deployment({ gpus: 4 }), { required: [withClusterStatus(cluster('a'))] }).resources[
        'replica-a-0'
      ],
    };
    leaving.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
    const { resources } = reconcile(deployment({ gpus: 4, replicas: 2 }), {
      observed,
      required: [withClusterStatus(cluster('a')), leaving],
    });
    expect(Object.keys(resources)).toEqual(['rollout-state', 'replica-a-1']);
  });
});

describe('scaling down', () => {
  const start = () => settled([cluster('a'), cluster('b'), deployment({ replicas: 3 })]);

  test('takes from the most crowded cluster, highest index first', () => {
    const sim = start();
    change(sim, deployment({ replicas: 2 }));
    expect(keysOf(sim, 'replica')).toEqual(['a-0', 'b-0']);
  });

  test('takes a broken replica before a healthy one', () => {
    const sim = start();
    sim.cluster('b').breakPods({ image: 'engine:v1' });
    sim.settle();
    change(sim, deployment({ replicas: 2 }));
    expect(keysOf(sim, 'replica')).toEqual(['a-0', 'a-1']);
  });
});

describe('on a large fleet', () => {
  const names = Array.from({ length: 200 }, (_, index) => `c${String(index).padStart(3, '0')}`);
  const full = { usage: [{ pool: 'gpus', devices: { gpu: 8 }, pods: 1 }] };

  test('a settled deployment asks only for its own clusters', () => {
    const sim = settled([cluster('a'), cluster('b'), cluster('c'), deployment({ replicas: 2 })]);
    const { selectors } = reconcile(sim.get(chat), {
      observed: Object.fromEntries(sim.composed(chat)),
      required: sim.list('InferenceCluster'),
    });
    expect(selectors.map(({ kind, matchName, namespace }) => `${kind}/${matchName ?? namespace}`)).toEqual([
      'InferenceCluster/a',
      'InferenceCluster/b',
      'ModelService/team',
      'ConfigMap/team',
    ]);
  });

  test('placement reads the replicas of a shortlist, guided by published usage', () => {
    const required = names.map((name, index) => withClusterStatus(cluster(name), index < 150 ? full : {}));
    const { resources, selectors, calls } = reconcile(deployment({ replicas: 2 }), { required });
    expect(Object.keys(resources)).toEqual(['rollout-state', 'replica-c150-0', 'replica-c151-0']);
    expect(selectors.filter(({ kind }) => kind === 'ModelReplica')).toHaveLength(16);
    expect(calls).toBe(3);
  });

  test.each([
    [1, 16],
    [20, 29],
    ['100%', 48],
  ])('a rollout of 40 with a maxSurge of %s looks for room on %i other clusters', (maxSurge, expected) => {
    const options = { replicas: 40, spec: { strategy: { maxSurge } } };
    const { resources } = reconcile(deployment(options), {
      required: [withClusterStatus(cluster('a', { nodes: 5 }))],
    });
    const status = {
      conditions: ['ModelServing', 'ModelReady', 'Ready'].map((type) => ({ type, status: 'True' })),
    };
    const observed = Object.fromEntries(
      Object.entries(resources).map(([key, resource]) => [key, { ...resource, status }]),
    );
    const required = ['a', ...names].map((name) => withClusterStatus(cluster(name)));
    const { selectors } = reconcile(deployment({ ...options, image: 'engine:v2' }), { observed, required });
    expect(selectors.filter(({ kind }) => kind === 'ModelReplica')).toHaveLength(1 + expected);
  });

  test('published usage admits nothing', () => {
    const theirs = reconcile(deployment({ name: 'big', gpus: 8 }), {
      required: [withClusterStatus(cluster('a'))],
    }).resources['replica-a-0'];
    expect(
      reconcile(deployment(), { required: [withClusterStatus(cluster('a'), { usage: [] }), theirs] })
        .resources,
    ).toEqual({ 'rollout-state': expect.anything() });
  });

  test('256 replicas get 256 names, though their hashes collide', () => {
    const { resources } = reconcile(deployment({ name: 'model-1', replicas: 256 }), {
      required: [withClusterStatus(cluster('a', { nodes: 32 }))],
    });
    const replicas = Object.values(resources).filter(({ kind }) => kind === 'ModelReplica');
    expect(new Set(replicas.map(({ metadata }) => metadata.name)).size).toBe(256);
    expect(resources).toHaveProperty('replica-a-256');
  });
});

describe('with a cache', () => {
  const hydrating = (name) => ({ name, phase: 'Hydrating' });
  const cache = (matchLabels, clusters = ['a', 'b'].map(hydrating)) => ({
    apiVersion,
    kind: 'ModelCache',
    metadata: { name: 'weights', namespace: 'team' },
    spec: {
      source: 'HuggingFace',
      huggingFace: { repo: 'org/model', sizeGiB: 1 },
      clusterSelector: { matchLabels },
    },
    status: { clusters },
  });
  const storage = { cache: { storageClassName: 'rwx' } };
  const fleet = [
    withClusterStatus(cluster('a', { labels: { region: 'eu' } }), storage),
    withClusterStatus(cluster('b', { labels: { region: 'eu', tier: 'gold' } }), storage),
    withClusterStatus(cluster('c', { labels: { region: 'us', tier: 'gold' } })),
  ];

  test.each([
    [
      'both selectors apply',
      { region: 'eu' },
      cache({ tier: 'gold' }),
      ['replica-b-0'],
      'True/ReplicasCreated',
    ],
    [
      'selectors that disagree match nothing',
      { region: 'eu' },
      cache({ region: 'us' }),
      [],
      'False/NoClusters',
    ],
    ['a cluster needs a storage class', { region: 'us' }, cache({}), [], 'False/WaitingForCache'],
    [
      'a failed download is avoided',
      { region: 'eu' },
      cache({}, [{ name: 'a', phase: 'Failed' }, hydrating('b')]),
      ['replica-b-0'],
      'True/ReplicasCreated',
    ],
    ['a cluster waits for its volume', { region: 'eu' }, cache({}, []), [], 'False/WaitingForCache'],
    ['a missing cache places nothing', {}, cluster('unrelated'), [], 'False/WaitingForCache'],
  ])('%s', (_, matchLabels, found, keys, ReplicasScheduled) => {
    const template = { clusterSelector: { matchLabels }, modelCacheRef: { name: refOf(cache({})).name } };
    const result = reconcile(deployment({ template }), { required: [...fleet, found] });
    expect(Object.keys(result.resources).filter((key) => key.startsWith('replica-'))).toEqual(keys);
    expect(result.conditions.ReplicasScheduled).toBe(ReplicasScheduled);
  });
});
