/**
 * Shows that the simulation's checks can fail. Each guard is a safeguard of the function, with a way to switch it
 * off and a history in which `check` then fails. To find a seed again: npm run simulate -- --without NAME
 *
 * A guard is switched off from outside: `request` edits a copy of what a ModelDeployment's call is sent, `response`
 * edits a copy of what it answers, and `stages` wraps stages of the rollout by name.
 */
import { Ready } from '@crossplane-org/function-sdk-typescript';
import { annotation } from '../../function/api/labels.ts';
import { runFunction } from '../../function/pipeline/run-function.ts';
import { stages } from '../../function/rollout/stages.ts';

const specIn = (request) => request.observed.composite.resource.spec;
const conditionIn = (response, type) => response.conditions.find((condition) => condition.type === type);

/** Runs a stage on altered replicas. */
const withReplicas = (alter) => (run) => (pass, plan) =>
  run(pass, { ...plan, replicas: plan.replicas.map(alter) });

const neverWithhold = (reason) => (response) => {
  for (const { resource } of Object.values(response.desired.resources)) {
    const { annotations } = resource.metadata;
    if (annotations?.[annotation.withheld] === reason) delete annotations[annotation.withheld];
  }
};

export const guards = [
  {
    name: 'budget',
    request(request) {
      const spec = specIn(request);
      spec.strategy.maxUnavailable = Math.max(0, spec.replicas - 1);
    },
    check: 'budget',
    seed: 13,
  },
  {
    name: 'last-replica',
    stages: {
      eviction: withReplicas((replica) => ({
        ...replica,
        eviction: replica.eviction && { ...replica.eviction, forced: true },
      })),
    },
    check: 'last replica',
    seed: 4,
  },
  {
    name: 'replacement-in-route',
    stages: {
      traffic: withReplicas((replica) => ({
        ...replica,
        retirement: replica.retirement && { ...replica.retirement, minAvailable: 0 },
      })),
    },
    check: 'last replica',
    seed: 196,
  },
  {
    name: 'wait-for-route',
    stages: { retirement: withReplicas((replica) => ({ ...replica, routesInSync: true })) },
    check: 'routing',
    seed: 2,
  },
  {
    name: 'drain-seconds',
    request(request) {
      specIn(request).strategy.drainSeconds = 0;
    },
    check: 'drain',
    seed: 2,
  },
  {
    name: 'restarting-mark',
    response: neverWithhold('restarting'),
    check: 'honesty',
    seed: 50,
  },
  {
    name: 'surge-reservation',
    request({ requiredResources }) {
      const required = Object.values(requiredResources).flatMap(({ items }) => items);
      for (const engine of required.flatMap(({ resource }) => resource.spec?.engines ?? []))
        delete engine.strategy;
    },
    check: 'devices',
    seed: 70,
  },
  {
    name: 'giving-way',
    stages: {
      survey: (run) => (pass, plan) =>
        run({ ...pass, dependencies: { ...pass.dependencies, contested: new Map() } }, plan),
    },
    check: 'devices',
    seed: 41,
  },
  {
    name: 'verification-gate',
    response: neverWithhold('unverified'),
    check: 'verification',
    seed: 2,
  },
  {
    name: 'honest-ready',
    response(response) {
      const serving = conditionIn(response, 'ReplicasServing');
      if (serving.reason !== 'Serving') return;
      Object.assign(conditionIn(response, 'ReplicasReady'), {
        status: serving.status,
        reason: 'AllReplicasReady',
      });
      response.desired.composite.ready = Ready.READY_TRUE;
    },
    check: 'honesty',
    seed: 6,
  },
  {
    name: 'hold',
    response(response) {
      if (conditionIn(response, 'Stalled').reason === 'InvalidSpec') response.desired.resources = {};
    },
    check: 'hold',
    seed: 26,
  },
  {
    name: 'deadline',
    stages: { promotion: (run) => (pass, plan) => ({ ...run(pass, plan), waitingFor: 'timer' }) },
    check: 'ending',
    seed: 3,
  },
];

function edited(value, edit) {
  if (!edit) return value;
  const copy = structuredClone(value);
  edit(copy);
  return copy;
}

/** Calls `play` with the function as it would be without the named guard, or whole if there is no name. */
export function withoutGuard(name, play) {
  if (name === undefined) return play(runFunction);
  const guard = guards.find((each) => each.name === name);
  const originals = Object.entries(guard.stages ?? {}).map(([stageName, wrap]) => {
    const stage = stages.find((each) => each.name === stageName);
    if (!stage) throw new Error(`The guard ${name} needs a stage named ${stageName}`);
    const { run } = stage;
    stage.run = wrap(run);
    return [stage, run];
  });
  try {
    return play((request, now) =>
      request.observed.composite.resource.kind === 'ModelDeployment'
        ? edited(runFunction(edited(request, guard.request), now), guard.response)
        : runFunction(request, now),
    );
  } finally {
    for (const [stage, run] of originals) stage.run = run;
  }
}
