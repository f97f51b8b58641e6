/** Fleets to measure. The simulator runs ten clusters, and a larger fleet has copies of them. */
import { cluster, deployment, gpuClass, service } from '../support/manifests.js';
import { change, chat, settled } from '../support/world.js';
import { asStored } from './as-stored.js';

const simulatedClusters = 10;
const replicasPerCluster = 10;
const classes = ['gpu8', 'gpu8-large', 'gpu8-huge'];

const nameOf = (index) => `cluster-${String(index).padStart(4, '0')}`;

const container = {
  args: ['--model=Qwen/Qwen3-8B', '--max-model-len=16384', '--gpu-memory-utilization=0.9'],
  env: [
    { name: 'HF_TOKEN', valueFrom: { secretKeyRef: { name: 'hugging-face', key: 'token' } } },
    { name: 'VLLM_LOGGING_LEVEL', value: 'INFO' },
  ],
};

export function model(options) {
  return deployment({ container, ...options });
}

function hardware(nodes) {
  return [
    gpuClass({ name: classes[1], memory: '141Gi' }),
    gpuClass({ name: classes[2], memory: '192Gi' }),
    ...Array.from({ length: simulatedClusters }, (_, index) =>
      cluster(nameOf(index), { nodes, className: classes[index % classes.length], labels: { region: 'eu' } }),
    ),
  ];
}

function stateOf(sim) {
  const objects = ['InferenceCluster', 'ModelReplica', 'ModelService', 'ConfigMap'].flatMap((kind) =>
    sim.list(kind),
  );
  return { composite: sim.get(chat), observed: Object.fromEntries(sim.composed(chat)), objects };
}

/** One of each other kind that a model keeps reconciling. */
function companionsIn(sim) {
  return ['ModelReplica', 'ModelEndpoint', 'ModelService', 'InferenceCluster'].map((kind) => {
    const [composite] = sim.list(kind);
    const observed = Object.fromEntries(sim.composed({ kind, ...composite.metadata }));
    return { composite, observed, objects: sim.list() };
  });
}

/** A deployment behind a service: settled, and just given a new image, which is the pass of a rollout that reads most. */
function runFleet(replicas) {
  const others = simulatedClusters * replicasPerCluster - replicas;
  const sim = settled(
    [
      ...hardware(8),
      ...(others > 0 ? [model({ name: 'other', inNamespace: 'other', replicas: others })] : []),
      model({ replicas }),
    ],
    // The server's clock is the real one, and no deadline may pass.
    { prefetch: true, startTime: Date.now() },
  );
  change(sim, service());
  const atRest = { settled: stateOf(sim), companions: companionsIn(sim) };
  sim.apply(model({ replicas, image: 'engine:v2' }));
  return { ...atRest, rolling: stateOf(sim) };
}

const simulated = new Map();

export function simulate(replicas) {
  if (!simulated.has(replicas)) simulated.set(replicas, runFleet(replicas));
  return simulated.get(replicas);
}

/** The clusters after the tenth, each with another team's replicas. */
export function copiedClusters({ objects }, clusters) {
  const originals = objects.filter(({ kind }) => kind === 'InferenceCluster');
  const replica = objects.find(
    ({ kind, metadata }) => kind === 'ModelReplica' && metadata.namespace === 'other',
  );
  const copy = (object, from, to) => JSON.parse(JSON.stringify(object).replaceAll(from, to));
  return Array.from({ length: clusters - simulatedClusters }, (_, position) => {
    const name = nameOf(simulatedClusters + position);
    const original = originals[position % simulatedClusters];
    const replicas = Array.from({ length: replicasPerCluster }, (_, index) => {
      const moved = copy(replica, replica.spec.clusterName, name);
      return copy(moved, replica.metadata.name, `other-${position}-${index}`);
    });
    return [copy(original, original.metadata.name, name), ...replicas];
  })
    .flat()
    .map(asStored);
}

/** A new deployment, in a namespace of its own. */
export function toPlace({ objects }, options) {
  const manifest = model({ inNamespace: 'newcomer', ...options });
  return {
    composite: { ...manifest, metadata: { ...manifest.metadata, generation: 1 } },
    observed: {},
    objects,
  };
}

/** What the status step meets after an earlier step: Deployments, Services, ConfigMaps, and Objects that hold workloads. */
export function composition(resources) {
  const sim = settled([cluster('east'), model()]);
  const object = sim.list('Object').find(({ spec }) => spec.forProvider.manifest.kind === 'Deployment');
  const inside = (kind) => sim.cluster('east').objects(kind)[0];
  const { readiness, ...objectSpec } = object.spec;
  const mirror = { atProvider: { manifest: asStored(object.status.atProvider.manifest) } };
  const samples = [
    inside('Deployment'),
    { ...object, spec: { ...objectSpec, readiness }, status: { ...object.status, ...mirror } },
    inside('Service'),
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {},
      data: { 'app.conf': 'setting = value\n'.repeat(20) },
    },
  ];
  const members = Array.from({ length: resources }, (_, index) => {
    const sample = samples[index % samples.length];
    const { apiVersion, kind, spec, data } = sample;
    const metadata = { name: `part-${index}` };
    return {
      key: metadata.name,
      observed: asStored({ ...sample, metadata: { ...sample.metadata, ...metadata } }),
      desired: { apiVersion, kind, metadata, data, spec: kind === 'Object' ? objectSpec : spec },
    };
  });
  const state = (side) =>
    Object.fromEntries(
      members.map((member) => [member.key, { resource: JSON.parse(JSON.stringify(member[side])) }]),
    );
  const app = { apiVersion: 'example.org/v1', kind: 'App', metadata: { name: 'shop', generation: 1 } };
  return {
    observed: { composite: { resource: app }, resources: state('observed') },
    desired: { resources: state('desired') },
  };
}

/** A deployment whose one replica is starting, in a huge pool where another team's are too, in that many pod sizes. */
export function crowdedPool(starting, podSizes) {
  const most = 64;
  const nic = { name: 'nic', driver: 'nic.example.com', deviceClassName: 'nic.example.com', count: most };
  const sim = settled(
    [
      gpuClass({ name: 'wide', count: most, extraDevices: [nic] }),
      cluster('east', { className: 'wide', nodes: 100_000 }),
    ],
    { podStartSeconds: 3600, startTime: Date.now() },
  );
  sim.apply(model());
  sim.advance(10);
  const state = stateOf(sim);
  const [sample] = sim.list('ModelReplica');
  const rivals = Array.from({ length: starting }, (_, index) => {
    const size = index % podSizes;
    const rival = structuredClone(sample);
    Object.assign(rival.metadata, { name: `rival-${index}`, namespace: 'other', uid: `rival-${index}` });
    rival.spec.engines[0].members[0].deviceRequests = [
      { name: 'gpu', deviceClassName: 'gpu.example.com', count: 1 + (size % most) },
      { name: 'nic', deviceClassName: nic.deviceClassName, count: 1 + Math.floor(size / most) },
    ];
    return rival;
  });
  return { ...state, objects: [...state.objects, ...rivals] };
}
