/** The promises, over random fleets and random mistakes. Truth is read from the simulated pods. */
import fc from 'fast-check';
import { runFunction } from '../../function/pipeline/run-function.ts';
import { createSimulator } from '../../function/simulator/simulator.ts';
import { cluster, deployment, gpuClass } from '../support/manifests.js';
import { runs } from '../support/property-runs.js';
import { reconcile, summarize } from '../support/reconcile.js';
import { chat, conditionOn, enginePods, keysOf, podIds, refOf, settled } from '../support/world.js';
import { corrupt, damages, reversed } from './disturbances.js';

const fleets = fc
  .array(
    fc.record({
      nodes: fc.integer({ min: 1, max: 3 }),
      stack: fc.constantFrom('Standard', 'Dynamo'),
      routing: fc.record({ backend: fc.constantFrom('InferencePool', 'Service') }),
    }),
    { minLength: 1, maxLength: 3 },
  )
  .map((clusters) => clusters.map((options, index) => cluster(`c${index}`, options)));

const models = fc.record({
  replicas: fc.integer({ min: 1, max: 3 }),
  copies: fc.integer({ min: 1, max: 2 }),
  gpus: fc.constantFrom(1, 2, 4),
  workers: fc.constantFrom(0, 0, 1),
});

const mistakes = fc.oneof(
  fc.string().map((text) => ({ cel: `device.driver == ) ${text}` })),
  fc.constantFrom('device.attributes["x"].y', 'false', '1 / 0 == 1', '"text"').map((cel) => ({ cel })),
  fc.dictionary(fc.string(), fc.string(), { minKeys: 1, maxKeys: 2 }).map((matchLabels) => ({
    template: { clusterSelector: { matchLabels: { ...matchLabels, zone: 'none' } } },
  })),
  fc.string({ minLength: 1 }).map((name) => ({ template: { modelCacheRef: { name } } })),
  fc.constant({ gpus: 64 }),
);

const faults = fc.constantFrom(
  ['a good release', (sim, model) => sim.apply(deployment({ ...model, image: 'engine:v2' }))],
  ['a bad release', (sim, model) => sim.apply(deployment({ ...model, image: 'engine:bad' }))],
  ['a crash', (sim) => sim.cluster('c0').breakPods({ count: 1 })],
  ['a recovery', (sim) => sim.cluster('c0').healPods()],
  ['a refusal', (sim) => sim.cluster('c0').rejectUpdates({ kind: 'Deployment', message: 'x'.repeat(5000) })],
  ['an outage', (sim) => sim.cluster('c0').setReachable(false)],
  ['a refused route', (sim) => sim.cluster('c0').refuseRoutes('NotAllowedByListeners')],
  ['more replicas', (sim, model) => sim.apply(deployment({ ...model, replicas: 5 }))],
);

const namesOf = (fleet) => fleet.map(({ metadata }) => metadata.name);
const isTrue = (object, type) => conditionOn(object, type)?.status === 'True';
const composites = (sim) =>
  ['InferenceCluster', 'ModelDeployment', 'ModelReplica', 'ModelEndpoint'].flatMap((kind) => sim.list(kind));

/** Runs a random history and checks the world each time that it has come to rest. */
function afterEachFault(check, numRuns) {
  fc.assert(
    fc.property(fleets, models, fc.array(faults, { minLength: 1, maxLength: 3 }), (fleet, model, history) => {
      const sim = settled([...fleet, deployment(model)]);
      for (const name of namesOf(fleet)) sim.cluster(name).breakPods({ image: 'engine:bad' });
      for (const [, happen] of history) {
        happen(sim, model);
        sim.settle();
        check(sim, namesOf(fleet));
      }
    }),
    { seed: 7, numRuns },
  );
}

function runsInFull(sim, clusters) {
  const { replicas, template } = sim.get(chat).spec;
  const [{ copies, members }] = template.spec.engines;
  const { image } = members[0].template.spec.containers[0];
  // A retired replica's pods outlive its endpoint by a moment.
  const routed = [...sim.composed(chat).values()].filter(({ kind }) => kind === 'ModelEndpoint');
  const pods = enginePods(sim, ...clusters).filter(
    ({ terminating, owner }) =>
      !terminating && routed.some(({ metadata }) => owner.name.startsWith(metadata.name)),
  );
  return (
    pods.length === replicas * copies * members.length &&
    pods.every((pod) => pod.ready && pod.image === image)
  );
}

describe('Ready never lies', () => {
  test('at rest', () => {
    const seen = new Set();
    afterEachFault(
      (sim, clusters) => {
        const answering = enginePods(sim, ...clusters).some(
          ({ ready, labels }) => ready && labels['modelplane.ai/serving'],
        );
        seen.add(isTrue(sim.get(chat), 'Ready'));
        expect(!isTrue(sim.get(chat), 'Ready') || runsInFull(sim, clusters)).toBe(true);
        expect(!isTrue(sim.get(chat), 'ReplicasServing') || answering).toBe(true);
      },
      runs({ quick: 3, full: 20 }),
    );
    expect(seen).toEqual(new Set([true, false]));
  });

  test('at any moment of a rollout', () => {
    let claims = 0;
    fc.assert(
      fc.property(fleets, models, (fleet, model) => {
        const onChange = (sim) => {
          const current = sim.get(chat);
          if (!isTrue(current, 'Ready') || current.status.observedGeneration !== current.metadata.generation)
            return;
          claims += 1;
          expect(runsInFull(sim, namesOf(fleet))).toBe(true);
        };
        const sim = settled([...fleet, deployment(model)], { onChange });
        sim.apply(deployment({ ...model, image: 'engine:v2' }));
        sim.settle();
      }),
      { seed: 7, numRuns: runs({ quick: 2, full: 10 }) },
    );
    expect(claims).toBeGreaterThan(0);
  });
});

describe('nothing that runs is deleted by accident', () => {
  test('by a mistake in the template', () => {
    fc.assert(
      fc.property(fleets, models, mistakes, (fleet, model, mistake) => {
        const sim = settled([...fleet, deployment(model)]);
        const before = [podIds(sim, ...namesOf(fleet)), keysOf(sim, 'endpoint')];
        sim.apply(deployment({ ...model, ...mistake }));
        sim.advance(600);
        expect([podIds(sim, ...namesOf(fleet)), keysOf(sim, 'endpoint')]).toEqual(before);
        expect(isTrue(sim.get(chat), 'Ready')).toBe(false);
      }),
      { seed: 7, numRuns: runs({ quick: 3, full: 15 }) },
    );
  });

  test('by junk in anything that is read, and status is still derived', () => {
    const sim = settled([cluster('c0'), deployment({ replicas: 2 })]);
    const world = [...sim.list('InferenceClass'), ...composites(sim)];
    fc.assert(
      fc.property(fc.constantFrom(...composites(sim)), damages, (subject, { victim, part, path, junk }) => {
        const observed = Object.fromEntries(sim.composed(refOf(subject)));
        const everything = [...world, ...Object.values(observed)];
        const target = everything[victim % everything.length];
        const damaged = (object) =>
          object === target ? { ...object, [part]: corrupt(object[part], path, junk) } : object;
        const result = reconcile(damaged(subject), {
          observed: Object.fromEntries(
            Object.entries(observed).map(([key, object]) => [key, damaged(object)]),
          ),
          required: world.map(damaged),
        });
        const running = Object.keys(observed).filter((key) =>
          /^(replica-|model-serving-|service$|cluster-provider)/.test(key),
        );
        const renamed =
          target === subject &&
          Object.keys(result.resources).some((key) => key.startsWith('model-serving-') && !observed[key]);
        if (!renamed) expect(Object.keys(result.resources)).toEqual(expect.arrayContaining(running));
        const sent = subject.status.conditions
          .map(({ type }) => type)
          .filter((type) => type !== 'Ready' && type !== 'Synced');
        expect(Object.keys(result.conditions).sort()).toEqual(sent.sort());
        expect(result.events.filter((event) => /FATAL|InternalError/.test(event))).toEqual([]);
      }),
      { seed: 7, numRuns: runs({ quick: 50, full: 400 }) },
    );
  });
});

test('status is derived on every pass, and every False says why within 1 KiB', () => {
  afterEachFault(
    (sim) => {
      for (const { metadata, status } of composites(sim)) {
        expect(status.observedGeneration).toBe(metadata.generation);
        for (const { type, status: value, message = '' } of status.conditions) {
          expect(Buffer.byteLength(message)).toBeLessThanOrEqual(1024);
          if (value !== 'True' && type !== 'Ready' && type !== 'Stalled') expect(message).not.toBe('');
        }
      }
    },
    runs({ quick: 2, full: 12 }),
  );
});

describe('a settled input gives an identical output and no events', () => {
  test('in any order, at any later time', () => {
    afterEachFault(
      (sim) => {
        // A deadline that has yet to pass is not settled.
        sim.advance(2000);
        for (const composite of composites(sim)) {
          const { request, response } = sim.lastExchange(refOf(composite));
          const again = summarize(runFunction(reversed(request), sim.now + 365 * 86_400_000));
          expect({ ...again, selectors: [] }).toEqual({ ...summarize(response), selectors: [], events: [] });
        }
      },
      runs({ quick: 1, full: 5 }),
    );
  });

  test('and losing stored status wedges nothing', () => {
    fc.assert(
      fc.property(fleets, models, fc.integer({ min: 0, max: 20 }), (fleet, model, seconds) => {
        const sim = createSimulator();
        sim.apply(
          gpuClass(),
          ...fleet.map((member) => cluster(member.metadata.name, { nodes: 8, stack: member.spec.stack })),
          deployment(model),
        );
        sim.settle();
        sim.apply(deployment({ ...model, image: 'engine:v2' }));
        sim.advance(seconds);
        for (const composite of composites(sim)) sim.patch(refOf(composite), { status: null });
        sim.settle();
        expect(isTrue(sim.get(chat), 'Ready')).toBe(true);
        expect(runsInFull(sim, namesOf(fleet))).toBe(true);
      }),
      { seed: 7, numRuns: runs({ quick: 1, full: 8 }) },
    );
  });
});
