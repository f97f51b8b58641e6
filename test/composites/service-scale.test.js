import { cluster, deployment, endpoint, service } from '../support/manifests.js';
import { reconcile } from '../support/reconcile.js';
import { change, chat, conditions, keysOf, messageOf, settled } from '../support/world.js';
import { chatService, claimedShares, healthyService, rounded, sharesOf } from './service-traffic.js';

const plain = (name, nodes = 3) => cluster(name, { nodes, routing: { backend: 'Service' } });
const remoteRoutes = (sim) => keysOf(sim, 'cluster-route', chatService).sort();
const routing = (sim) => conditions(sim.get(chatService)).RoutingReady;
const backendsOf = (sim) => sim.get(chatService).status.backends;

function expectEven(sim, count) {
  expect(Object.values(sharesOf(sim))).toEqual(Array(count).fill(rounded(1 / count)));
  expect(claimedShares(sim)).toEqual(sharesOf(sim));
  expect(conditions(sim.get(chatService))).toEqual(healthyService);
}

test('forty replicas on three clusters all get their share', () => {
  const fleet = [plain('east'), plain('north'), cluster('west', { nodes: 3 })];
  const sim = settled([...fleet, deployment({ replicas: 40 }), service()]);
  expectEven(sim, 40);
  expect(remoteRoutes(sim)).toEqual(['east', 'north', 'west']);
});

test('growing past 16 and shrinking again fails no request, and leaves nothing behind', () => {
  let isWatched = false;
  const errors = new Set();
  const onChange = (sim) => isWatched && errors.add(sharesOf(sim).error);
  const sim = settled([plain('east', 5), deployment({ replicas: 16 }), service()], { onChange });
  expect(remoteRoutes(sim)).toEqual(['east']);
  isWatched = true;
  for (const [replicas, routes] of [
    [17, ['east', 'east/2']],
    [34, ['east', 'east/2', 'east/3']],
  ]) {
    change(sim, deployment({ replicas }));
    expectEven(sim, replicas);
    expect(remoteRoutes(sim)).toEqual(routes);
  }

  change(sim, deployment({ replicas: 3 }));
  expectEven(sim, 3);
  expect(errors).toEqual(new Set([undefined]));
  expect([...sim.composed(chatService).values()].map(({ kind }) => kind).sort()).toEqual([
    'ConfigMap',
    'EndpointSlice',
    'HTTPRoute',
    'Object',
    'Service',
  ]);
  expect(sim.cluster('east').objects('HTTPRoute')).toHaveLength(4);
});

test('past 16 outside endpoints the heaviest keep a valid route, and the rest are named', () => {
  const labels = { provider: 'outside' };
  const names = Array.from({ length: 18 }, (_, index) => `e${String(index + 1).padStart(2, '0')}`);
  const endpoints = names.map((name, index) =>
    endpoint(name, `http://${name}.example.com`, { labels, weight: index + 1 }),
  );
  const sim = settled([...endpoints, service({ entries: [{ labels }] })]);
  expect(Object.keys(sharesOf(sim))).toEqual(names.slice(2));
  expect(claimedShares(sim)).toEqual(sharesOf(sim));
  expect(conditions(sim.get(chatService))).toMatchObject({
    Ready: 'False',
    RoutingReady: 'False/TooManyBackends',
  });
  expect(messageOf(sim.get(chatService), 'RoutingReady')).toMatch(
    /^2 endpoints can get no traffic: e01, e02\./,
  );
});

test('no backend of ours has its path rewritten, and each cluster removes the prefix for a whole rule', () => {
  const sim = settled([plain('east'), deployment({ replicas: 2 }), service()]);
  const matches = [{ path: { type: 'PathPrefix', value: '/team/chat/' } }];
  const timeouts = { request: '0s' };
  const composed = [...sim.composed(chatService).values()];
  const { name } = composed.find(({ kind }) => kind === 'Service').metadata;
  expect(sim.composed(chatService).get('httproute').spec.rules).toEqual([
    {
      matches,
      timeouts,
      backendRefs: [
        {
          name,
          port: 80,
          weight: 1,
          filters: [
            { type: 'RequestHeaderModifier', requestHeaderModifier: { remove: ['Modelplane-Group'] } },
          ],
        },
      ],
    },
  ]);
  expect(sim.composed(chatService).get('cluster-route-east').spec.forProvider.manifest.spec.rules).toEqual([
    {
      matches,
      timeouts,
      filters: [
        { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/' } } },
      ],
      backendRefs: Object.keys(sharesOf(sim)).map((replica) => ({
        name: `${replica}-model`,
        port: 8000,
        weight: 1,
      })),
    },
  ]);
});

test('clusters that share a Gateway address each get a route that only their own requests match', () => {
  const sim = settled([plain('east'), plain('west'), deployment({ replicas: 2 }), service()]);
  const { url } = sim.list('ModelEndpoint')[0].spec;
  const required = sim
    .list()
    .map((object) =>
      object.kind === 'ModelEndpoint' ? { ...object, spec: { ...object.spec, url } } : object,
    );
  const { resources } = reconcile(sim.get(chatService), { required });
  const headers = Object.values(resources)
    .filter(({ kind }) => kind === 'Object')
    .map(({ spec }) => spec.forProvider.manifest.spec.rules[0].matches[0].headers);
  expect(headers).toEqual(
    ['on-east', 'on-west'].map((value) => [{ type: 'Exact', name: 'Modelplane-Group', value }]),
  );
});

test("an endpoint that only claims to be a replica's puts no route on any cluster", () => {
  const labels = {
    'modelplane.ai/deployment': 'chat',
    'modelplane.ai/replica-index': '0',
    'modelplane.ai/cluster': 'east',
  };
  const forged = endpoint('forged', 'http://198.51.100.7/team/forged/v1', {
    labels,
    rewritePath: '/team/forged/',
  });
  const sim = settled([plain('east'), forged, service()]);
  expect([remoteRoutes(sim), sharesOf(sim)]).toEqual([[], { forged: 1 }]);
});

test('a deployment is not ready while a service has no room for its replica', () => {
  const labels = { provider: 'outside' };
  const outside = Array.from({ length: 16 }, (_, index) =>
    endpoint(`e${index}`, `http://e${index}.example.com`, { labels }),
  );
  const entries = [{ labels, weight: 100 }, 'chat'];
  const sim = settled([plain('east'), ...outside, deployment(), service({ entries })]);
  expect(messageOf(sim.get(chat), 'ReplicasReady')).toMatch(
    /^0 of 1 ready\. .*TooManyBackends: ModelService chat has no room for it in its route$/,
  );
  sim.delete({ kind: 'ModelEndpoint', namespace: 'team', name: 'e0' });
  sim.settle();
  expect(conditions(sim.get(chat)).Ready).toBe('True');
});

test('a deployment becomes ready once its replicas get requests, and a further service does not undo that', () => {
  const seen = new Set();
  const onChange = (sim) => {
    const isReady = sim.get(chat)?.status?.conditions && conditions(sim.get(chat)).Ready === 'True';
    if (isReady || seen.size > 0) seen.add(`${isReady} ${Object.keys(sharesOf(sim)).length}`);
  };
  const sim = settled([plain('east'), plain('west'), service(), deployment({ replicas: 2 })], { onChange });
  change(sim, service({ name: 'second', entries: ['chat'] }));
  expect([...seen]).toEqual(['true 2']);
});

test.each([
  ['is slow', (gateway, isFaulty) => gateway.pause(isFaulty)],
  ['refuses it', (gateway, isFaulty) => gateway.refuseRoutes(isFaulty ? 'UnsupportedValue' : undefined)],
])('only the new replica is unready while its route waits for a Gateway that %s', (_, setFault) => {
  const sim = settled([plain('east'), plain('west'), deployment(), service()]);
  setFault(sim.gateway, true);
  change(sim, deployment({ replicas: 2 }));
  expect(Object.values(sharesOf(sim))).toEqual([1]);
  expect(messageOf(sim.get(chat), 'ReplicasReady')).toMatch(
    /^1 of 2 ready\. .*ModelService chat has not had its route accepted$/,
  );
  setFault(sim.gateway, false);
  sim.settle();
  expect(conditions(sim.get(chat)).Ready).toBe('True');
});

test('a cluster route that was deleted gets no requests until its Gateway has accepted the new one', () => {
  const sim = settled([plain('east'), plain('west'), deployment({ replicas: 2 }), service()]);
  const east = sim.cluster('east');
  const { metadata } = sim.composed(chatService).get('cluster-route-east').spec.forProvider.manifest;
  east.pauseControllers(true);
  east.delete({ kind: 'HTTPRoute', ...metadata });
  sim.advance(130);
  expect([Object.values(sharesOf(sim)), routing(sim)]).toEqual([[1], 'False/Configuring']);
  expect(messageOf(sim.get(chat), 'ReplicasReady')).toMatch(/^1 of 2 ready\. .*sends it no requests/);
  east.pauseControllers(false);
  sim.settle();
  expectEven(sim, 2);
});

test('a fallback takes over from a dark cluster after failoverAfterSeconds, until the cluster returns', () => {
  const labels = { provider: 'outside' };
  const sim = settled([
    plain('east'),
    endpoint('provider', 'http://198.51.100.7', { labels }),
    deployment({ spec: { strategy: { failoverAfterSeconds: 100 } } }),
    service({ entries: ['chat', { labels, priority: 1 }] }),
  ]);
  const own = sharesOf(sim);
  sim.cluster('east').setReachable(false);
  sim.advance(100);
  expect(sharesOf(sim)).toEqual(own);
  sim.advance(80);
  expect([sharesOf(sim), claimedShares(sim)]).toEqual([{ provider: 1 }, { provider: 1 }]);
  expect(messageOf(sim.get(chatService), 'EndpointsResolved')).toMatch(/fallen back to priority 1$/);
  sim.cluster('east').setReachable(true);
  sim.advance(120);
  expect(sharesOf(sim)).toEqual(own);
});

test("a render that is given only a deployment's endpoints routes to each of them", () => {
  const sim = settled([plain('east'), deployment({ replicas: 2 }), service()]);
  const endpoints = sim.list('ModelEndpoint');
  const { resources } = reconcile(sim.get(chatService), { required: [...endpoints, ...sim.list('Gateway')] });
  expect(resources.httproute.spec.rules[0].backendRefs.map(({ name }) => name)).toEqual(
    endpoints.map(({ status }) => status.routing.backendName),
  );
});

describe('with 18 replicas on two clusters', () => {
  const start = () => settled([plain('east'), plain('west'), deployment({ replicas: 18 }), service()]);

  test("a cluster's refusal is named, and the replica that it leaves out is not ready", () => {
    const sim = start();
    sim.cluster('east').rejectUpdates({ kind: 'HTTPRoute', message: 'denied by policy' });
    change(sim, deployment({ replicas: 20 }));
    expect(routing(sim)).toBe('False/RouteRefused');
    expect(messageOf(sim.get(chatService), 'RoutingReady')).toMatch(/cluster east.*denied by policy/);
    expect(Object.values(sharesOf(sim))).toEqual(Array(19).fill(rounded(1 / 19)));
    expect(claimedShares(sim)).toEqual(sharesOf(sim));
    expect(messageOf(sim.get(chat), 'ReplicasReady')).toMatch(/^19 of 20 ready\. .*sends it no requests/);
  });

  test('an unreachable cluster keeps its share, and weights elsewhere are still confirmed', () => {
    const sim = start();
    const labels = { provider: 'outside' };
    sim.cluster('east').setReachable(false);
    change(
      sim,
      endpoint('a', 'http://a.example.com', { labels }),
      service({ entries: [{ deployment: 'chat', weight: 36 }, { labels }] }),
    );
    expect(routing(sim)).toBe('True/RouteConfigured');
    expect(backendsOf(sim)).toHaveLength(19);
    expect(sharesOf(sim).a).toBe(rounded(1 / 37));
    expect(claimedShares(sim)).toEqual(sharesOf(sim));
  });

  test('a new service uses the clusters that it can reach, and names the one that it waits for', () => {
    const sim = start();
    sim.cluster('east').setReachable(false);
    change(sim, service({ name: 'second' }));
    const second = { ...chatService, name: 'second' };
    expect(conditions(sim.get(second)).RoutingReady).toBe('Unknown/ClusterUnreachable');
    expect([...sim.traffic(second).values()].map(rounded)).toEqual(Array(9).fill(rounded(1 / 9)));
  });

  describe('from what is observed', () => {
    const sim = start();
    const observed = Object.fromEntries(sim.composed(chatService));
    const judge = (changes) =>
      reconcile(sim.get(chatService), { observed, required: sim.list(), now: sim.now, ...changes });

    test('a cluster that reports no address for a moment keeps its route', () => {
      const required = sim
        .list()
        .map((object) =>
          object.kind === 'InferenceCluster'
            ? { ...object, status: { ...object.status, gateway: {} } }
            : object,
        );
      expect(judge({ required }).resources).toEqual(judge().resources);
    });

    test('a settled service reads no replica and no cluster', () => {
      const { calls, selectors } = judge();
      expect([calls, selectors.map(({ kind }) => kind).sort()]).toEqual([2, ['Gateway', 'ModelEndpoint']]);
    });

    test('a route that no Service leads to vouches for no weights', () => {
      const rest = Object.fromEntries(Object.entries(observed).filter(([, { kind }]) => kind !== 'Service'));
      const { conditions, status } = judge({ observed: rest });
      expect([conditions.RoutingReady, status.backends]).toEqual(['False/Configuring', undefined]);
    });
  });
});

describe('an outside endpoint that needs its path rewritten', () => {
  const labels = { provider: 'outside' };
  const provider = endpoint('provider', 'http://198.51.100.7', { labels, rewritePath: '/openai/' });
  const rewrite = [
    {
      type: 'URLRewrite',
      urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/openai/' } },
    },
  ];

  test('has it done for the whole rule when it is alone in its tier', () => {
    const entries = ['chat', { labels, priority: 1 }];
    const sim = settled([provider, service({ entries })]);
    const [{ filters, backendRefs }] = sim.composed(chatService).get('httproute').spec.rules;
    expect([filters, backendRefs]).toEqual([rewrite, [{ name: expect.any(String), port: 80, weight: 1 }]]);
  });

  test('is named when the Gateway refuses a route that it shares with replicas', () => {
    const sim = settled([plain('east'), provider, deployment(), service({ entries: ['chat', { labels }] })]);
    sim.gateway.refuseRoutes('UnsupportedValue');
    sim.settle();
    expect(routing(sim)).toBe('False/RouteRefused');
    expect(messageOf(sim.get(chatService), 'RoutingReady')).toMatch(
      /For provider, the Gateway must support a URLRewrite filter on a single backend/,
    );
  });
});
