/**
 * The control planes that are recorded. Each starts settled on `manifests`, is taken through the stages
 * in `before`, and must then match `isAt`. Its `sequels` say what happens after the upgrade.
 *
 * A stage is some actions and then some seconds. The gate compares at the end of each, so end a stage well away
 * from any change: the upgrade reconciles everything at once, which shifts later steps by up to a minute.
 */
import {
  apiVersion,
  cluster,
  deployment,
  endpoint,
  engine,
  gpuClass,
  namespace,
  service,
} from '../support/manifests.js';
import { everySetting } from '../workloads/pod-settings.js';

export const podStartSeconds = 90;

const chat = { kind: 'ModelDeployment', name: 'chat', namespace };
const v1 = 'engine:v1';
const v2 = 'engine:v2';

/** Without a pool and a picker for each replica, a fixture is a third of the size. */
const plainCluster = (name, options) => cluster(name, { routing: { backend: 'Service' }, ...options });

const edit = (spec) => ({ ref: chat, patch: { spec } });
const setEngines = (...engines) => edit({ template: { spec: { engines } } });
const newImage = (options) => setEngines(engine({ ...options, image: v2 }));
const command = (name, value = 'after the upgrade') => ({
  ref: chat,
  patch: { metadata: { annotations: { [`modelplane.ai/${name}`]: value } } },
});
const fault = (name, argument) => ({ cluster: 'east', fault: name, argument });
const drainEast = {
  ref: { kind: 'InferenceCluster', name: 'east' },
  patch: { spec: { taints: [{ key: 'maintenance', effect: 'NoExecute' }] } },
};

const stage = (seconds, ...actions) => ({ ...(actions.length > 0 && { actions }), seconds });
const ofChat = (status) => ({ 'ModelDeployment team/chat': status });
const complete = ofChat({ Ready: 'True/Available', Progressing: 'False/Complete' });
const rollingOut = ofChat({ Progressing: 'True/RollingOut' });

const cache = {
  apiVersion,
  kind: 'ModelCache',
  metadata: { name: 'weights', namespace },
  spec: { source: 'HuggingFace', huggingFace: { repo: 'org/model', sizeGiB: 10 } },
};
const cached = { modelCacheRef: { name: 'weights' } };
const newModelWeights = {
  ref: { kind: 'ModelCache', name: 'weights', namespace },
  patch: { spec: { huggingFace: { revision: 'second' } } },
};

function withEverySetting() {
  const tuned = engine();
  tuned.members[0].template.spec = everySetting;
  return deployment({ name: 'tuned', engines: [tuned] });
}

const pair = (image) => [
  engine({ name: 'prefill', phase: 'Prefill', gpus: 2, image }),
  engine({ name: 'decode', phase: 'Decode', gpus: 2, image, container: { args: ['--block-size=32'] } }),
];

const gang = { workers: 1, gpus: 8 };

function gangSituations(name, stack, workloadKind) {
  const fleet = [plainCluster('east', { nodes: 4, stack })];
  return {
    [name]: {
      manifests: [...fleet, deployment(gang), service()],
      isAt: { pods: { [v1]: 2 }, statuses: complete, workloadKinds: [workloadKind] },
      sequels: { stays: [stage(130)] },
    },
    [`${name}-mid-update`]: {
      manifests: [...fleet, deployment({ ...gang, copies: 2 }), service()],
      before: [stage(40, newImage({ ...gang, copies: 2 }))],
      isAt: {
        pods: { [v1]: 2, [`${v2}, not ready`]: 2 },
        statuses: rollingOut,
        workloadKinds: [workloadKind],
      },
      sequels: { finishes: [stage(20), stage(300)] },
    },
  };
}

function canary(steps, options) {
  const strategy = { canary: { steps }, ...options };
  return [plainCluster('east'), deployment({ replicas: 2, spec: { strategy } }), service()];
}

const twoPauses = [{ setWeight: 10 }, { pause: {} }, { setWeight: 50 }, { pause: {} }];
const abortAtDeadline = { progressDeadlineSeconds: 600, progressDeadlineAbort: true };
const verification = { template: { spec: { containers: [{ name: 'check', image: 'check:v1' }] } } };

export const situations = {
  settled: {
    manifests: [
      cluster('east', { storageClassName: 'nfs' }),
      cache,
      deployment({ replicas: 2, template: cached }),
      withEverySetting(),
      endpoint('outside', 'https://api.example.com/v1', { labels: { overflow: 'chat' } }),
      service({ entries: [{ deployment: 'chat', weight: 8 }, 'tuned', { labels: { overflow: 'chat' } }] }),
    ],
    isAt: {
      pods: { [v1]: 2, 'example.org/engine:1': 1 },
      trafficPercent: { [`chat to ${v1}`]: 80, 'chat to example.org/engine:1': 10, 'chat to outside': 10 },
      statuses: complete,
    },
    sequels: { 'stays, and later scales up': [stage(130), stage(200, edit({ replicas: 3 }))] },
  },

  'mid-surge': {
    manifests: [cluster('east'), deployment({ replicas: 2 }), service()],
    before: [stage(40, newImage())],
    isAt: { pods: { [v1]: 2, [`${v2}, not ready`]: 1 }, statuses: rollingOut },
    sequels: {
      finishes: [stage(20), stage(300)],
      'can be aborted': [stage(200, command('abort'))],
    },
  },

  // The first pause has been promoted, so the annotation holds a value that must not act again.
  'canary-paused': {
    manifests: canary(twoPauses),
    before: [stage(200, newImage()), stage(200, command('promote', 'before the upgrade'))],
    isAt: {
      trafficPercent: { [`chat to ${v1}`]: 50, [`chat to ${v2}`]: 50 },
      statuses: ofChat({ Progressing: 'False/Paused', rollout: { step: 3, weight: 50 } }),
    },
    sequels: {
      'stays on its step until promoted': [stage(130), stage(400, command('promote'))],
      'returns to the stable template when aborted': [stage(400, command('abort'))],
    },
  },

  'canary-timed-pause': {
    manifests: canary([{ setWeight: 10 }, { pause: { duration: '10m' } }, { setWeight: 50 }, { pause: {} }]),
    before: [stage(520, newImage())],
    isAt: { statuses: ofChat({ Progressing: 'False/Paused', rollout: { step: 1, weight: 10 } }) },
    sequels: { 'ends the pause on time': [stage(100), stage(300)] },
  },

  aborted: {
    manifests: canary(twoPauses),
    before: [stage(200, newImage()), stage(10, command('abort', 'before the upgrade'))],
    isAt: {
      pods: { [v1]: 2, [v2]: 1 },
      statuses: ofChat({ Ready: 'False/Creating', Stalled: 'True/RolloutAborted' }),
    },
    sequels: { 'stays aborted until retried': [stage(200), stage(200, command('retry'))] },
  },

  'deadline-running': {
    manifests: [plainCluster('east'), deployment({ spec: { strategy: abortAtDeadline } }), service()],
    before: [stage(420, fault('breakPods', { image: v2 }), newImage())],
    isAt: { pods: { [v1]: 1, [`${v2}, not ready`]: 1 }, statuses: ofChat({ Stalled: 'False/NotStalled' }) },
    sequels: { 'aborts on time': [stage(100), stage(200)] },
  },

  // West has devices for one of east's two replicas. The other serves out the grace period, and is then evicted.
  drain: {
    manifests: [
      plainCluster('east', { nodes: 2 }),
      deployment({ replicas: 2, gpus: 8 }),
      service(),
      plainCluster('west'),
    ],
    before: [stage(100, drainEast)],
    isAt: { pods: { [v1]: 2, [`${v1}, not ready`]: 1 }, podClusters: ['east', 'west'] },
    sequels: { 'moves one replica and evicts the other': [stage(300), stage(500)] },
  },

  'drain-grace-period': {
    manifests: [plainCluster('east'), plainCluster('west'), deployment({ replicas: 2, gpus: 8 }), service()],
    before: [stage(480, drainEast)],
    isAt: { pods: { [v1]: 2 }, podClusters: ['east', 'west'], statuses: ofChat({ Ready: 'False/Creating' }) },
    sequels: { 'evicts on time': [stage(60), stage(300)] },
  },

  'cluster-unreachable': {
    manifests: [plainCluster('east'), deployment(), service(), plainCluster('west')],
    before: [stage(260, fault('setReachable', false))],
    isAt: {
      pods: { [v1]: 1 },
      podClusters: ['east'],
      statuses: { 'InferenceCluster east': { Ready: 'False/Creating' } },
    },
    sequels: { 'fails over on time': [stage(20, fault('setReachable', false)), stage(240)] },
  },

  'replica-retiring': {
    manifests: [
      plainCluster('east'),
      deployment({ replicas: 2, spec: { strategy: { drainSeconds: 600 } } }),
      service(),
    ],
    before: [stage(420, edit({ replicas: 1 }))],
    isAt: { pods: { [v1]: 2 }, serving: 1 },
    sequels: { 'lets requests finish, and goes on time': [stage(100), stage(200)] },
  },

  'cache-downloading': {
    manifests: [
      plainCluster('east', { storageClassName: 'nfs' }),
      cache,
      deployment({ template: cached }),
      service(),
    ],
    before: [stage(100, fault('holdJobs', true), newModelWeights)],
    isAt: { pods: { [v1]: 1 }, claims: 2, runningJobs: 1 },
    sequels: {
      'keeps its download, and then rolls out': [
        stage(130, fault('holdJobs', true)),
        stage(400, fault('holdJobs', false)),
      ],
    },
  },

  'cache-rolling-out': {
    manifests: [
      plainCluster('east', { storageClassName: 'nfs' }),
      cache,
      deployment({ replicas: 2, template: cached }),
      service(),
    ],
    before: [stage(100, newModelWeights)],
    isAt: { pods: { [v1]: 2, [`${v1}, not ready`]: 1 }, claims: 2, runningJobs: 0, statuses: rollingOut },
    sequels: { 'finishes, and frees the old claim': [stage(500)] },
  },

  verification: {
    manifests: [
      plainCluster('east'),
      deployment({ spec: { strategy: { verification, ...abortAtDeadline } } }),
      service(),
    ],
    before: [stage(520, fault('holdJobs', true), newImage())],
    isAt: {
      pods: { [v1]: 1, [v2]: 1 },
      trafficPercent: { [`chat to ${v1}`]: 100 },
      runningJobs: 1,
      statuses: ofChat({ Verified: 'Unknown/WaitingForVerification' }),
    },
    sequels: {
      'aborts on time if the Job never ends': [stage(100, fault('holdJobs', true)), stage(160)],
      'takes the verdict of the same Job': [
        stage(30, fault('holdJobs', true)),
        stage(200, fault('holdJobs', false)),
      ],
    },
  },

  'seventeen-endpoints': {
    manifests: [
      plainCluster('east', { nodes: 2 }),
      plainCluster('west', { nodes: 2 }),
      deployment({ replicas: 17 }),
      service(),
    ],
    isAt: { pods: { [v1]: 17 }, serving: 17, statuses: complete },
    sequels: { 'stays, and later scales to sixteen': [stage(70), stage(150, edit({ replicas: 16 }))] },
  },

  ...gangSituations('leader-worker-set', 'Standard', 'LeaderWorkerSet'),
  ...gangSituations('grove', 'Dynamo', 'PodCliqueSet'),

  'prefill-decode': {
    manifests: [
      cluster('east'),
      deployment({ engines: pair(v1), template: { serving: { mode: 'PrefillDecode' } } }),
      service(),
    ],
    isAt: { pods: { [v1]: 2 }, serving: 1, roles: ['decode', 'prefill'], statuses: complete },
    sequels: { 'stays, and later takes a new image': [stage(130), stage(300, setEngines(...pair(v2)))] },
  },
};

export const commonManifests = [gpuClass()];
