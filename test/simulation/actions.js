/** What every family of histories draws from. A change here changes what every seed means. */
import { createRandom } from './random.js';
import { images, verification } from './world.js';

export const shapeWeights = { standalone: 10, gang: 6, twoEngines: 2, pair: 1 };

const canaries = [
  [{ setWeight: 25 }, { pause: {} }],
  [{ setWeight: 50 }],
  [{ setWeight: 10 }, { pause: { duration: 10 } }, { setWeight: 60 }],
];

export function randomStrategy({ chance, pick }) {
  return {
    maxSurge: pick([0, 1, 1, 1, 2, '50%']),
    maxUnavailable: pick([undefined, undefined, undefined, 0, 1, 2, '50%']),
    progressDeadlineSeconds: 45,
    progressDeadlineAbort: chance(0.3),
    drainSeconds: pick([0, 3, 6]),
    failoverAfterSeconds: 10,
    canary: chance(0.25) ? { steps: pick(canaries) } : undefined,
    verification: chance(0.2) ? verification : undefined,
  };
}

export const other = (random, choices, current) =>
  random.pick(choices.filter((choice) => choice !== current));

function newImage({ world, random }) {
  world.edit({ image: other(random, images, world.settings.image) });
}

function scale({ world, random }) {
  world.edit({ replicas: other(random, [0, 1, 1, 2, 2, 3, 3, 4], world.settings.replicas) });
}

/** Each with its weight. It is given the `trial`, its `world`, `random`, and `someCluster` to choose a victim. */
export const actions = {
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
      const name = context.someCluster();
      const drain = { gracePeriodSeconds: random.pick([0, 20]), force: random.chance(0.25) };
      world.setDrain(name, world.drainOf(name) ? undefined : drain);
    },
  ],
  dark: [
    3,
    (context) => {
      const name = context.someCluster();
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

export function weightsOf(table) {
  return Object.fromEntries(Object.entries(table).map(([name, [weight]]) => [name, weight]));
}
