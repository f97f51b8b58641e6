/** Shares and the promises, over random services. Truth is read from the simulated Gateways. */
import fc from 'fast-check';
import { runFunction } from '../../function/pipeline/run-function.ts';
import { routeProblems } from '../../function/simulator/route-admission.ts';
import { cluster, deployment, endpoint, service } from '../support/manifests.js';
import { runs } from '../support/property-runs.js';
import { reconcile, summarize } from '../support/reconcile.js';
import { conditionOn, refOf, settled } from '../support/world.js';
import { corrupt, damages, reversed } from './disturbances.js';
import { chatService, claimedShares, sharesOf } from './service-traffic.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const weights = fc.oneof(fc.integer({ min: 1, max: 10 }), fc.integer({ min: 1, max: 1_000_000 }));

describe('for any weights', () => {
  const entries = (maxLength) =>
    fc.array(
      fc.record({
        weight: weights,
        members: fc.oneof(
          fc.array(fc.constant(1), { maxLength }),
          fc.array(fc.oneof(fc.constant(0), weights), { maxLength }),
        ),
      }),
      { minLength: 1, maxLength: 4 },
    );

  function backendRefsFor(shape, labelsOf = () => ({})) {
    const required = shape.flatMap(({ members }, entry) =>
      members.map((weight, index) => ({
        ...endpoint(`e${entry}-${index}`, 'http://192.0.2.7', {
          labels: { entry: `${entry}`, ...labelsOf(index) },
          weight,
        }),
        status: { routing: { backendName: `e${entry}-${index}`, port: 80 } },
      })),
    );
    const selecting = shape.map(({ weight }, entry) => ({ labels: { entry: `${entry}` }, weight }));
    const { httproute } = reconcile(service({ entries: selecting }), { required }).resources;
    expect(routeProblems(httproute)).toEqual([]);
    return httproute.spec.rules[0].backendRefs;
  }

  test('each entry gets its share, and each endpoint its part of that to within 2%', () => {
    // Weights are whole numbers up to a million, and none is rounded down to 0.
    const grain = 16 / 1_000_000;
    fc.assert(
      fc.property(entries(4), (shape) => {
        const refs = backendRefsFor(shape);
        const shareOf = (prefix) =>
          sum(refs.filter(({ name }) => name.startsWith(prefix)).map(({ weight }) => weight)) /
          (sum(refs.map(({ weight }) => weight)) || 1);
        const total = sum(shape.filter(({ members }) => sum(members) > 0).map(({ weight }) => weight));
        for (const [entry, { weight, members }] of shape.entries()) {
          const due = sum(members) > 0 ? weight / total : 0;
          expect(Math.abs(shareOf(`e${entry}-`) - due)).toBeLessThan(grain);
          for (const [index, own] of members.entries()) {
            const [share, fair] = [shareOf(`e${entry}-${index}`), own && (due * own) / sum(members)];
            expect(Math.abs(share - fair)).toBeLessThan(0.02 * fair + grain);
            expect(share > 0).toBe(own > 0);
          }
        }
      }),
      { seed: 7, numRuns: runs({ quick: 50, full: 200 }) },
    );
  });

  test.each([
    ['in lowest terms', [6, [1, 3]], [4, [5]], [3, 9, 8]],
    ['exact up to the limit', [1_000_000, [1]], [3, [1]], [1_000_000, 3]],
    ['rounded to the nearest past it', [1_000_000, [7]], [7, [1, 2]], [1_000_000, 2, 5]],
    ['never rounded to nothing', [1_000_000, [7]], [1, [1, 999]], [1_000_000, 1, 1]],
  ])('weights are %s', (_, first, second, expected) => {
    const refs = backendRefsFor([first, second].map(([weight, members]) => ({ weight, members })));
    expect(refs.map(({ weight }) => weight)).toEqual(expected);
  });

  test('the route is valid, and as full as it may be', () => {
    fc.assert(
      fc.property(entries(30), (shape) => {
        const taking = shape.flatMap(({ members }) => members).filter(Boolean);
        expect(backendRefsFor(shape)).toHaveLength(Math.min(16, taking.length));
      }),
      { seed: 7, numRuns: runs({ quick: 20, full: 100 }) },
    );
  });

  test("a canary's weights move traffic only within its own deployment", () => {
    const replicaOf = (index) => ({
      'modelplane.ai/deployment': index < 2 ? 'a' : 'b',
      'modelplane.ai/replica-index': `${index}`,
    });
    const refs = backendRefsFor([{ weight: 1, members: [90, 10, 1, 1] }], replicaOf);
    expect(refs.map(({ weight }) => weight)).toEqual([9, 1, 5, 5]);
  });
});

const labels = { provider: 'outside' };
const outside = (weight, url = 'http://a.example.com') => endpoint('a', url, { labels, weight });
const shared = (weight) => service({ entries: [{ deployment: 'chat', weight }, { labels }] });
const fleet = ['east', 'west'].map((name) => cluster(name, { nodes: 2, routing: { backend: 'Service' } }));
const start = (replicas, options) =>
  settled([...fleet, deployment({ replicas }), outside(1), shared(3)], options);

const faults = [
  ['more replicas', (sim) => sim.apply(deployment({ replicas: 19 }))],
  ['no replicas', (sim) => sim.apply(deployment({ replicas: 0 }))],
  ['new weights', (sim) => sim.apply(shared(7))],
  ['weight 0', (sim) => sim.apply(outside(0))],
  ['a malformed URL', (sim) => sim.apply(outside(1, 'nowhere'))],
  ['a crash', (sim) => sim.cluster('east').breakPods({ count: 1 })],
  ['an outage', (sim) => sim.cluster('east').setReachable(false)],
  [
    'a refusal on a cluster',
    (sim) => sim.cluster('west').rejectUpdates({ kind: 'HTTPRoute', message: 'x'.repeat(5000) }),
  ],
  ['a refusal', (sim) => sim.gateway.refuseRoutes('NotAllowedByListeners')],
  ['a stopped Gateway controller', (sim) => sim.gateway.pause(true)],
  ['no Gateway', (sim) => sim.gateway.setState('missing')],
];

test('at rest, status tells the truth, says why and stays the same', () => {
  const seen = new Set();
  const histories = fc.shuffledSubarray(faults, { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(2, 17), histories, (replicas, history) => {
      const sim = start(replicas);
      for (const [, happen] of history) {
        happen(sim);
        sim.settle();
        const { metadata, status } = sim.get(chatService);
        const ready = conditionOn({ status }, 'Ready').status === 'True';
        seen.add(ready);
        expect(!ready || (status.backends !== undefined && !sharesOf(sim).error)).toBe(true);
        if (status.backends) expect(claimedShares(sim)).toEqual(sharesOf(sim));

        expect(status.observedGeneration).toBe(metadata.generation);
        for (const type of ['EndpointsResolved', 'RoutingReady']) {
          const { status: value, message = '' } = conditionOn({ status }, type);
          expect(Buffer.byteLength(message)).toBeLessThanOrEqual(1024);
          expect(value === 'True' || message !== '').toBe(true);
        }

        const { request, response } = sim.lastExchange(chatService);
        const again = summarize(runFunction(reversed(request), sim.now + 365 * 86_400_000));
        expect({ ...again, selectors: [] }).toEqual({ ...summarize(response), selectors: [], events: [] });
      }
    }),
    { seed: 7, numRuns: runs({ quick: 2, full: 6 }) },
  );
  expect(seen).toEqual(new Set([true, false]));
});

test.each([2, 17])(
  'with %i replicas, new weights are never claimed before they carry traffic',
  (replicas) => {
    let claims = 0;
    const onChange = (sim) => {
      const { metadata, status } = sim.get(chatService) ?? {};
      if (metadata?.generation !== 2 || status.observedGeneration !== 2 || !status.backends) return;
      claims += 1;
      expect(claimedShares(sim)).toEqual(sharesOf(sim));
    };
    const sim = start(replicas, { onChange });
    sim.apply(shared(1));
    sim.settle();
    expect(claims).toBeGreaterThan(0);
    expect(sharesOf(sim).a).toBe(0.5);
  },
);

test('losing stored status wedges nothing', () => {
  const sim = start(17);
  const before = sharesOf(sim);
  for (const kind of ['InferenceCluster', 'ModelEndpoint', 'ModelService']) {
    for (const composite of sim.list(kind)) sim.patch(refOf(composite), { status: null });
  }
  sim.settle();
  expect([sharesOf(sim), claimedShares(sim)]).toEqual([before, before]);
});

test('junk in anything that is read leaves a valid route, and status is still derived', () => {
  const sim = start(17);
  const observed = [...sim.composed(chatService)];
  const required = ['Gateway', 'InferenceCluster', 'ModelEndpoint', 'ModelReplica'].flatMap((kind) =>
    sim.list(kind),
  );
  const subject = sim.get(chatService);
  const everything = [subject, ...observed.map(([, object]) => object), ...required];
  fc.assert(
    fc.property(damages, ({ victim, part, path, junk }) => {
      const target = everything[victim % everything.length];
      const damaged = (object) =>
        object === target ? { ...object, [part]: corrupt(object[part], path, junk) } : object;
      const { resources, conditions, events } = reconcile(damaged(subject), {
        observed: Object.fromEntries(observed.map(([key, object]) => [key, damaged(object)])),
        required: required.map(damaged),
      });
      expect(routeProblems(resources.httproute)).toEqual([]);
      expect(Object.keys(conditions)).toEqual(['EndpointsResolved', 'RoutingReady']);
      expect(events.filter((event) => /FATAL|InternalError/.test(event))).toEqual([]);
    }),
    { seed: 7, numRuns: runs({ quick: 15, full: 80 }) },
  );
});
