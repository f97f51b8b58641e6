/** One random history: a fleet, a deployment, and things that happen to them. */
import { canaryMethods, updateMethods } from '../../function/rollout/policy/update-methods.ts';
import { withoutGuard } from './guards.js';
import { createRandom } from './random.js';
import { Trial } from './trial.js';
import { images, loadSeconds, nodeGpus, podsPerReplica, verification } from './world.js';

const shapeWeights = { standalone: 10, gang: 6, twoEngines: 2, pair: 1 };

const canaries = [
  [{ setWeight: 25 }, { pause: {} }],
  [{ setWeight: 50 }],
  [{ setWeight: 10 }, { pause: { duration: 10 } }, { setWeight: 60 }],
];

function randomSetup({ between, chance, pick, weighted }) {
  const settings = {
    replicas: pick([1, 2, 2, 2, 3, 3]),
    image: 'engine:a',
    shape: weighted(shapeWeights),
    gpus: pick([8, 8, 4]),
    copies: pick([1, 1, 1, 2]),
    strategy: {
      maxSurge: pick([0, 1, 1, 1, 2, '50%']),
      maxUnavailable: pick([undefined, undefined, undefined, 0, 1, 2, '50%']),
      progressDeadlineSeconds: 45,
      progressDeadlineAbort: chance(0.3),
      drainSeconds: pick([0, 3, 6]),
      failoverAfterSeconds: 10,
      canary: chance(0.25) ? { steps: pick(canaries) } : undefined,
      verification: chance(0.2) ? verification : undefined,
    },
  };
  const backend = settings.shape === 'pair' || chance(0.03) ? 'InferencePool' : 'Service';
  const places = settings.replicas + pick([0, 0, 1, 1, 2]);
  const east = between(Math.ceil(places / 2), places);
  const nodesFor = (replicas) => Math.ceil((replicas * podsPerReplica(settings) * settings.gpus) / nodeGpus);
  const clusters = Object.entries({ east, west: places - east })
    .filter(([, replicas]) => replicas > 0)
    .map(([name, replicas]) => ({
      name,
      nodes: nodesFor(replicas),
      stack: pick(['Standard', 'Dynamo']),
      backend,
    }));
  return { clusters, settings };
}

const someCluster = ({ world, random }) => random.pick([...world.clusters.keys()]);
const other = (random, choices, current) => random.pick(choices.filter((choice) => choice !== current));

function newImage({ world, random }) {
  world.edit({ image: other(random, images, world.settings.image) });
}

function scale({ world, random }) {
  world.edit({ replicas: other(random, [0, 1, 1, 2, 2, 3, 3, 4], world.settings.replicas) });
}

/** Each with its weight. */
const actions = {
  newImage: [6, newImage],
  scale: [4, scale],
  revert: [
    2,
    ({ world }) => {
      const { image, shape, gpus, copies } = world.editions[0].settings;
      world.edit({ image, shape, gpus, copies, typo: undefined });
    },
  ],
  copies: [2, ({ world }) => world.edit({ copies: 3 - world.settings.copies })],
  shape: [
    1,
    ({ world, random }) => world.edit({ shape: random.weighted(shapeWeights), gpus: random.pick([4, 8]) }),
  ],
  limits: [
    1,
    ({ world, random }) => {
      const limits = { maxSurge: random.between(0, 1), maxUnavailable: random.between(0, 1) };
      world.edit({ strategy: { ...world.settings.strategy, ...limits } });
    },
  ],
  typo: [
    1,
    ({ world, random }) =>
      world.edit({
        typo: world.settings.typo ? undefined : random.pick(['clusterSelector', 'deviceSelector']),
      }),
  ],
  pause: [1, ({ world }) => world.edit({ paused: !world.settings.paused })],
  command: [3, ({ world, random }) => world.command(random.pick(['promote', 'abort', 'abort', 'retry']))],
  drain: [
    4,
    (context) => {
      const { world, random } = context;
      const name = someCluster(context);
      const drain = { gracePeriodSeconds: random.pick([0, 20]), force: random.chance(0.25) };
      world.setDrain(name, world.drainOf(name) ? undefined : drain);
    },
  ],
  dark: [
    3,
    (context) => {
      const name = someCluster(context);
      context.world.setDark(name, !context.world.clusters.get(name).isDark);
      if (context.random.chance(0.5)) context.trial.wait(50);
    },
  ],
  failPod: [
    4,
    ({ world, random, trial }) => {
      const replica = random.pick(trial.truth.all);
      if (replica) world.failPod(replica);
    },
  ],
  healPods: [1, ({ world }) => world.healPods()],
  gateway: [2, ({ world }) => world.pauseGateway(!world.isGatewayPaused)],
  rival: [1, ({ world, random }) => world.setRival(random.between(0, 2))],
  race: [
    1,
    ({ world, random }) => {
      world.staleReads('ModelReplica', 5);
      world.edit({ replicas: world.settings.replicas + 1 });
      world.setRival(random.between(1, 3));
    },
  ],
  eraseState: [2, ({ world }) => world.eraseState()],
  eraseStatus: [
    2,
    ({ world, random, trial }) => {
      const replicas = trial.truth.all.map(({ name }) => ['ModelReplica', name]);
      world.eraseStatus(...random.pick([['ModelDeployment', 'chat'], ['ModelService', 'chat'], ...replicas]));
    },
  ],
  staleReads: [
    5,
    ({ world, random }) => {
      const kinds = [
        'ModelReplica',
        'ModelReplica',
        'ModelEndpoint',
        'ModelService',
        'ConfigMap',
        'Object',
        'InferenceCluster',
      ];
      world.staleReads(random.pick(kinds), random.between(2, 20));
    },
  ],
  halfApply: [
    4,
    ({ world, random }) => {
      const kind = random.weighted({ ModelDeployment: 4, ModelReplica: 1, ModelService: 1 });
      world.interruptWrites(kind, random.between(3, 15), createRandom(random.between(0, 1e9)));
    },
  ],
};
const actionWeights = Object.fromEntries(Object.entries(actions).map(([name, [weight]]) => [name, weight]));

/** Taints and typos may stay, since a deployment must then say so. */
function stopFaults({ world, random }) {
  for (const [name, { isDark }] of world.clusters) {
    if (isDark) world.setDark(name, false);
    if (world.drainOf(name) && random.chance(0.4)) world.setDrain(name, undefined);
  }
  if (world.isGatewayPaused) world.pauseGateway(false);
  if (world.settings.paused) world.edit({ paused: false });
  if (world.settings.typo && random.chance(0.5)) world.edit({ typo: undefined });
  if (world.podFailures.size > 0) world.healPods();
}

let current;

/** Only the coverage counts look inside the function. */
for (const method of new Set([...updateMethods, ...canaryMethods])) {
  const { attempt } = method;
  method.attempt = (request, allocator) => {
    const update = attempt(request, allocator);
    // An attempt that lacked the fleet's capacity is thrown away and made again.
    if (update && !allocator.needsCapacity) current?.reached.add(`the update method ${method.name}`);
    return update;
  };
}

function playHistory(seed, runFunction) {
  const random = createRandom(seed);
  current = new Trial(randomSetup(random), runFunction);
  return current.play((trial) => {
    const context = { trial, random, world: trial.world };
    trial.wait(random.chance(0.1) ? random.between(0, loadSeconds) : 3 * loadSeconds);
    for (let left = random.between(3, 9), isFirst = true; left > 0; left -= 1, isFirst = false) {
      const name = isFirst && random.chance(0.6) ? 'newImage' : random.weighted(actionWeights);
      actions[name][1](context);
      trial.wait(random.between(0, random.pick([1, 5, 15, 15, 40])));
    }
    stopFaults(context);
    trial.finish();
  });
}

/** `guard` names a safeguard to switch off. */
export function runHistory(seed, guard) {
  return withoutGuard(guard, (runFunction) => playHistory(seed, runFunction));
}
