/** The promises for a ModelCache, over random histories. Truth is read from the simulated pods. */
import fc from 'fast-check';
import { runFunction } from '../../function/pipeline/run-function.ts';
import {
  cache,
  cachedDeployment,
  claimOf,
  claimsOn,
  downloadImage,
  secret,
  staged,
  weights,
  withStorage,
} from '../support/caches.js';
import { runs } from '../support/property-runs.js';
import { reconcile, summarize } from '../support/reconcile.js';
import { change, chat, conditionOn, conditions, enginePods, settled } from '../support/world.js';
import { corrupt, damages, reversed } from './disturbances.js';

const clusters = ['east', 'west'];
const gated = (revision, rest) => cache({ revision, authSecret: { name: 'hf' }, ...rest });
const token = secret({ HF_TOKEN: 'made-up-token' });

const happenings = {
  ...Object.fromEntries(['v1', 'v2', 'v3'].map((name) => [name, (sim) => sim.apply(gated(name))])),
  'one cluster': (sim) => sim.apply(gated('v2', { matchLabels: { name: 'east' } })),
  'no cluster': (sim) => sim.apply(gated('v3', { matchLabels: { name: 'typo' } })),
  'slow downloads': (sim) => sim.cluster('west').holdJobs(true),
  'failing downloads': (sim) => sim.cluster('east').breakPods({ image: downloadImage }),
  'an outage': (sim) => sim.cluster('west').setReachable(false),
  'no token': (sim) => sim.apply(secret({ HF_TOKEN: '' })),
  'lost status': (sim) => [weights, chat].forEach((ref) => sim.patch(ref, { status: null })),
  'more replicas': (sim) => sim.apply(cachedDeployment({ replicas: 3 })),
};
const histories = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(happenings)), fc.constantFrom(0, 3, 20, 200)),
  { minLength: 2, maxLength: 5 },
);

/** Checks at every change that weights are whole before they are read or vouched for, and safe while they are read. */
function createWitness(faults) {
  const contents = new Map();
  return (sim) => {
    const current = sim.get(weights);
    const vouches =
      conditionOn(current, 'Ready')?.status === 'True' &&
      current.status.observedGeneration === current.metadata.generation;
    for (const name of clusters) {
      const claims = sim.cluster(name).objects('PersistentVolumeClaim');
      const idOf = ({ metadata }) => `${name}/${metadata.uid}`;
      const claimUnder = (pod) => claims.find(({ metadata }) => metadata.name === claimOf(pod));
      const read = enginePods(sim, name)
        .filter(({ terminating }) => !terminating)
        .map(claimUnder);
      for (const pod of sim
        .cluster(name)
        .pods()
        .filter(({ image, node }) => node && image === downloadImage)) {
        const { value } = pod.spec.containers[0].env.find((variable) => variable.name === 'MODEL_REVISION');
        if (pod.outcome === 'Succeeded') contents.set(idOf(claimUnder(pod)), value);
        if (!pod.outcome && read.includes(claimUnder(pod))) faults.add('downloaded over weights in use');
      }
      if (read.some((claim) => !contents.has(idOf(claim)))) faults.add('started before the weights');
      if (read.some(({ metadata }) => metadata.deletionTimestamp)) faults.add('deleted weights in use');
      if (!vouches || (current.spec.clusterSelector?.matchLabels.name ?? name) !== name) continue;
      if (!claims.some((claim) => contents.get(idOf(claim)) === current.spec.huggingFace.revision))
        faults.add('Ready without the weights');
    }
  };
}

function afterEachHistory(check, numRuns) {
  fc.assert(
    fc.property(histories, (history) => {
      const faults = new Set();
      const sim = settled(
        [
          ...clusters.map((name) => withStorage(name, { routing: { backend: 'Service' } })),
          token,
          gated('v1'),
          cachedDeployment({ replicas: 2 }),
        ],
        { onChange: createWitness(faults) },
      );
      for (const [name, seconds] of history) {
        happenings[name](sim);
        sim.advance(seconds);
      }
      sim.settle();
      check(sim);
      expect([...faults]).toEqual([]);
    }),
    { seed: 7, numRuns, endOnFailure: true },
  );
}

test('Ready never lies, weights in use are left alone, and no history wedges', () => {
  afterEachHistory(
    (sim) => {
      for (const name of clusters) {
        sim.cluster(name).healPods();
        sim.cluster(name).holdJobs(false);
        sim.cluster(name).setReachable(true);
      }
      change(sim, token, gated('v2', { retry: 'again' }));
      expect([conditions(sim.get(weights)), conditions(sim.get(chat)).Ready]).toEqual([staged, 'True']);
      expect(clusters.map((name) => claimsOn(sim, name).length)).toEqual([1, 1]);
    },
    runs({ quick: 1, full: 10 }),
  );
});

test('status is current and says why, and a settled input gives the same output in any order, at any time', () => {
  const seen = new Set();
  afterEachHistory((sim) => {
    const { metadata, status } = sim.get(weights);
    const { status: value, message = '' } = conditionOn({ status }, 'ArtifactReady');
    seen.add(value);
    expect([status.observedGeneration, message === '']).toEqual([metadata.generation, value === 'True']);
    expect(Buffer.byteLength(message)).toBeLessThanOrEqual(1024);

    const { request, response } = sim.lastExchange(weights);
    const again = summarize(runFunction(reversed(request), sim.now + 365 * 86_400_000));
    expect({ ...again, selectors: [] }).toEqual({ ...summarize(response), selectors: [], events: [] });
  }, 8);
  expect(seen).toEqual(new Set(['True', 'False', 'Unknown']));
});

test('junk in anything that is read deletes no weights in use, and status is still derived', () => {
  const sim = settled([withStorage('east'), token, gated('v1'), cachedDeployment()]);
  sim.cluster('east').holdJobs(true);
  change(sim, gated('v2'));
  const [subject, observed] = [sim.get(weights), [...sim.composed(weights)]];
  const required = ['InferenceCluster', 'ModelDeployment', 'ModelReplica', 'Secret'].flatMap((kind) =>
    sim.list(kind),
  );
  const everything = [subject, ...required, ...observed.map(([, object]) => object)];
  fc.assert(
    fc.property(damages, ({ victim, part, path, junk }) => {
      const target = everything[victim % everything.length];
      const damaged = (object) =>
        object === target ? { ...object, [part]: corrupt(object[part], path, junk) } : object;
      const result = reconcile(damaged(subject), {
        observed: Object.fromEntries(observed.map(([key, object]) => [key, damaged(object)])),
        required: required.map(damaged),
      });
      expect(Object.keys(result.resources)).toContain('pvc-east');
      expect(Object.keys(result.conditions)).toEqual(['ClustersMatched', 'ArtifactReady']);
      expect(result.events.filter((event) => /FATAL|InternalError/.test(event))).toEqual([]);
    }),
    { seed: 7, numRuns: runs({ quick: 30, full: 150 }) },
  );
});
