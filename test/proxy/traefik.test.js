import { eventually } from '../e2e/stack/eventually.js';
import { cluster, deployment, endpoint, namespace, service } from '../support/manifests.js';
import { reconcile } from '../support/reconcile.js';
import { change, refOf, settled } from '../support/world.js';
import { ask, namedHost, tally } from './network.js';
import { Proxies } from './proxies.js';

const proxies = new Proxies();
beforeAll(() => proxies.start(), 300_000);
afterAll(() => proxies.stop());

const soon = (check) => eventually(check, { seconds: 45 });
const fleet = ['east', 'north', 'west'].map((name) =>
  cluster(name, { nodes: 3, routing: { backend: 'Service' } }),
);
const labels = { provider: 'outside' };
const outside = service({ entries: [{ labels }] });
const addressOf = (sim, name = 'chat') => sim.get({ kind: 'ModelService', name, namespace }).status.address;
const replicasOf = (sim, name) =>
  sim
    .list('ModelReplica')
    .map(({ metadata }) => metadata.name)
    .filter((replica) => replica.startsWith(`${name}-`));
const each = (names, count) => Object.fromEntries(names.map((name) => [name, count]));

/** Traefik takes backends in turn, so a count is off by at most one. The simulator must predict the same. */
async function expectCounts(sim, counts) {
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  await proxies.publish(sim);
  await soon(async () => {
    // The extra request makes each attempt start at another point in the round.
    await tally(addressOf(sim), 1);
    const seen = Object.entries(await tally(addressOf(sim), total));
    const near = seen.map(([name, count]) => [
      name,
      Math.abs(count - counts[name]) <= 1 ? counts[name] : count,
    ]);
    expect(Object.fromEntries(near)).toEqual(counts);
  });
  const predicted = [...sim.traffic({ name: 'chat', namespace })];
  expect(Object.fromEntries(predicted.map(([name, share]) => [name, Math.round(share * total)]))).toEqual(
    counts,
  );
}

/** What the function makes of the status that Traefik wrote. */
async function judged(sim) {
  const composite = sim.get(refOf(service()));
  const httproute = await proxies.admin.get(sim.composed(refOf(composite)).get('httproute'));
  const gateway = await proxies.admin.get(sim.list('Gateway')[0]);
  const { conditions, status } = reconcile(composite, {
    observed: { httproute },
    required: [gateway, ...sim.list('ModelEndpoint')],
  });
  return { routing: conditions.RoutingReady, backends: status.backends?.length };
}

async function outsideEngine(name, spec) {
  const { address, port } = await proxies.engine(name);
  return endpoint(name, `http://${address}:${port}`, { labels, rewritePath: '/', ...spec });
}

test('entries keep their shares as a deployment scales, and engines see no prefix', async () => {
  const entries = [
    { deployment: 'chat', weight: 80 },
    { deployment: 'next', weight: 20 },
  ];
  const sim = settled([
    ...fleet,
    deployment({ replicas: 2 }),
    deployment({ name: 'next' }),
    service({ entries }),
  ]);
  await expectCounts(sim, { ...each(replicasOf(sim, 'chat'), 40), ...each(replicasOf(sim, 'next'), 20) });
  await soon(async () => expect(await judged(sim)).toEqual({ routing: 'True/RouteConfigured', backends: 3 }));
  expect((await ask(`${addressOf(sim)}/v1/models?after=a%2Fb`)).path).toBe('/v1/models?after=a%2Fb');
  expect(await ask(`${addressOf(sim)}ter/v1/models`)).toEqual({ status: 404 });

  change(sim, deployment({ replicas: 5 }));
  await expectCounts(sim, { ...each(replicasOf(sim, 'chat'), 16), ...each(replicasOf(sim, 'next'), 20) });
}, 120_000);

test('forty replicas on three clusters each get their share, beside an outside endpoint', async () => {
  const entries = [{ deployment: 'chat', weight: 4 }, { labels }];
  const sim = settled([
    ...fleet,
    deployment({ replicas: 40 }),
    await outsideEngine('a'),
    service({ entries }),
  ]);
  await expectCounts(sim, { ...each(replicasOf(sim, 'chat'), 10), a: 100 });
}, 120_000);

test("an endpoint's weight is its share, and 0 is none", async () => {
  const sim = settled([await outsideEngine('a', { weight: 3 }), await outsideEngine('b'), outside]);
  await expectCounts(sim, { a: 30, b: 10 });
  change(sim, await outsideEngine('a', { weight: 0 }));
  await expectCounts(sim, { b: 40 });
});

test.each([
  ['http://192.0.2.60:443', '192.0.2.60', 443, '192.0.2.100'],
  ['http://[2001:db8::1]:8000', '2001:db8::1', 8000, '192.0.2.100'],
  [`http://${namedHost.name}`, namedHost.address, 80, namedHost.name],
  [`https://${namedHost.name}`, namedHost.address, 443, namedHost.name],
  [`https://${namedHost.name}:8443`, namedHost.address, 8443, namedHost.name],
])('%s is reached at its rewritePath', async (url, address, port, host) => {
  await proxies.engine(url, address, port, url.startsWith('https:'));
  const name = `on-${port}-${address.replace(/\W/g, '')}`;
  const sim = settled([endpoint(name, url, { labels, rewritePath: '/openai/' }), outside]);
  await proxies.publish(sim);
  await soon(async () =>
    expect(await ask(`${addressOf(sim)}/v1/models`)).toEqual({ name: url, path: '/openai/v1/models', host }),
  );
});

test('a provider in a higher tier answers only while the model is scaled to zero', async () => {
  const entries = ['chat', { labels, priority: 1 }];
  const sim = settled([...fleet, deployment(), await outsideEngine('a'), service({ entries })]);
  await expectCounts(sim, each(replicasOf(sim, 'chat'), 10));
  change(sim, deployment({ replicas: 0 }));
  await expectCounts(sim, { a: 10 });
});

test.each([
  [undefined, '/v1/models', '/health'],
  ['/openai/v1', '/openai/v1/models', '/openai/health'],
  // The second should be /health. This is a limit in docs/reference/routing.md, and fails once Traefik has the fix.
  ['/v1beta/openai', '/v1beta/openai/models', '/v1beta/openai/team/chat/health'],
])('an origin with the prefix %s is reached at %s', async (prefix, path, otherPath) => {
  const { address, port } = await proxies.engine('a');
  const spec = { labels, origin: `http://${address}:${port}`, api: { prefix } };
  const sim = settled([endpoint('a', undefined, spec), outside]);
  await proxies.publish(sim);
  await soon(async () => expect((await ask(`${addressOf(sim)}/v1/models`)).path).toBe(path));
  expect((await ask(`${addressOf(sim)}/health`)).path).toBe(otherPath);
  await soon(async () => expect(await judged(sim)).toEqual({ routing: 'True/RouteConfigured', backends: 1 }));
});

// This is a limit in docs/reference/routing.md. It fails once the pinned Traefik applies timeouts.
test('this Traefik streams an answer through both hops, past the request timeout', async () => {
  const sim = settled([...fleet, deployment(), service({ timeouts: { request: '1s' } })]);
  await expectCounts(sim, each(replicasOf(sim, 'chat'), 2));
  expect((await ask(`${addressOf(sim)}/v1/completions?seconds=3`)).name).toBe(replicasOf(sim, 'chat')[0]);
});

test("with no endpoints callers get an error, not a broader route's answer", async () => {
  const sim = settled([await outsideEngine('a'), service()]);
  const [route] = sim.list('HTTPRoute');
  const { backendName: name, port } = sim.list('ModelEndpoint')[0].status.routing;
  const rules = [{ matches: [{ path: { type: 'PathPrefix', value: '/' } }], backendRefs: [{ name, port }] }];
  sim.apply({
    ...route,
    metadata: { name: 'everything', namespace },
    spec: { ...route.spec, rules },
    status: undefined,
  });
  await proxies.publish(sim);
  await soon(async () => expect((await ask(new URL('/other', addressOf(sim)))).name).toBe('a'));
  await soon(async () => expect(await judged(sim)).toEqual({ routing: 'False/NoEndpoints', backends: 0 }));
  expect(await tally(addressOf(sim), 5)).toEqual({ 503: 5 });
});

test('a backend that is gone fails its own share, and the service is not Ready', async () => {
  const sim = settled([await outsideEngine('a'), await outsideEngine('b'), outside]);
  await expectCounts(sim, { a: 5, b: 5 });
  const backend = sim.composed(refOf(endpoint('b'))).get('service');
  await proxies.admin.delete(backend);
  await soon(async () => expect(await tally(addressOf(sim), 10)).toEqual({ a: 5, 500: 5 }));
  await soon(async () => expect(await judged(sim)).toEqual({ routing: 'False/UnresolvedRefs' }));
  await proxies.publish(sim);
});

// This is the limit in docs/reference/routing.md. It fails once the pinned Traefik has the fix.
test('of two services that share an endpoint, this Traefik rewrites paths for only one', async () => {
  const sim = settled([await outsideEngine('a'), outside, service({ name: 'other', entries: [{ labels }] })]);
  await proxies.publish(sim);
  await soon(async () => {
    const answers = await Promise.all(
      ['chat', 'other'].map((name) => ask(`${addressOf(sim, name)}/v1/models`)),
    );
    expect(answers.map(({ path }) => path).sort()).toEqual([
      expect.stringMatching(/^\/team\/(chat|other)\/v1\/models$/),
      '/v1/models',
    ]);
  });
});
