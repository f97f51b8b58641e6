import { configMap, endpoint, ref, withFunction } from './fixtures.js';

const subject = ref('ModelEndpoint', 'subject');
const names = (sim) => sim.list('ConfigMap').map(({ metadata }) => metadata.name);
const keyed = (...keys) => Object.fromEntries(keys.map((key) => [key, configMap(key)]));

function start(decide) {
  const sim = withFunction(decide);
  sim.apply(endpoint('subject'));
  sim.advance(0);
  return sim;
}

test('stale reads show old versions and no new required resource, until the cache catches up', () => {
  const all = { apiVersion: 'v1', kind: 'ConfigMap', matchLabels: { labels: {} } };
  let resources = keyed('old');
  const sim = start(() => ({ resources, requirements: { resources: { all } } }));
  const seen = () => {
    const { observed, requiredResources } = sim.lastExchange(subject).request;
    const values = (items) =>
      items.map(({ resource }) => `${resource.metadata.name}=${resource.data.a}`).sort();
    return {
      composed: values(Object.values(observed.resources)),
      required: values(requiredResources.all.items),
    };
  };

  sim.staleReads('ConfigMap', 10);
  resources = { old: { ...configMap('old'), data: { a: '2' } }, ...keyed('new') };
  sim.patch(subject, { metadata: { labels: { edited: 'yes' } } });
  sim.advance(9);
  expect(seen()).toEqual({ composed: ['new=1', 'old=1'], required: ['old=1'] });
  sim.advance(1);
  expect(seen()).toEqual({ composed: ['new=1', 'old=2'], required: ['new=1', 'old=2'] });
});

test.each([
  ['a delete', 'b', ['b']],
  ['an apply', 'c', ['d']],
])('a response that is cut short at %s writes no status, and is retried', (_, lost, left) => {
  let answer = { resources: keyed('a', 'b'), status: { routing: { backendName: 'before' } } };
  const sim = start(() => answer);
  const state = () => [names(sim).sort(), sim.get(subject).status.routing.backendName];

  answer = { resources: keyed('c', 'd'), status: { routing: { backendName: 'after' } } };
  sim.interruptWrites((_, keys) => keys.filter((key) => key !== lost));
  sim.patch(subject, { metadata: { labels: { edited: 'yes' } } });
  sim.advance(0);
  expect(state()).toEqual([left, 'before']);
  sim.interruptWrites(undefined);
  sim.advance(30);
  expect(state()).toEqual([['c', 'd'], 'after']);
});
