import { cluster, deployment, namespace, service } from '../support/manifests.js';
import { chat, conditions, healthyDeployment, messageOf, podIds, refOf, settled } from '../support/world.js';

const serviceNamed = (name) => ({ kind: 'ModelService', name, namespace });
const summaryOf = (sim, name) => sim.composed(serviceNamed(name)).get('summary');
const other = deployment({ name: 'other', replicas: 2, image: 'other:v1' });
const otherService = service({ name: 'other', entries: ['other'] });

function twoModels(...more) {
  const fleet = [cluster('east', { nodes: 2 }), deployment({ replicas: 2 }), service(), other, otherService];
  return settled([...fleet, ...more], { crossplane: '2.4', prefetch: false });
}

/** The services that the deployment last asked Crossplane for. */
function servicesRead(sim) {
  const { resources } = sim.lastExchange(chat).response.requirements;
  return Object.values(resources)
    .filter(({ kind }) => kind === 'ModelService')
    .map(({ matchName = 'all' }) => matchName);
}

/** The simulator stops reconciling a composite that is applied with its status. */
function pause(sim, manifest) {
  sim.apply({ ...manifest, status: sim.get(refOf(manifest)).status });
}

test('a pod that fails and recovers wakes no deployment but its own, though they share a namespace', () => {
  const sim = twoModels();
  sim.advance(700);
  const before = sim.reconciles(chat);
  const routed = () => sim.get(refOf(otherService)).status.backends.filter(({ weight }) => weight > 0).length;

  sim.cluster('east').breakPods({ image: 'other:v1', count: 1 });
  sim.advance(1);
  expect(routed()).toBe(1);
  sim.cluster('east').healPods();
  sim.advance(60);
  expect([routed(), sim.reconciles(chat) - before]).toEqual([2, 0]);
});

const manyLabels = Object.fromEntries(
  Array.from({ length: 60 }, (_, index) => [`k${index}`, 'v'.repeat(60)]),
);

test.each([
  ['its deployment', ['other', 'chat'], ['chat', 'more']],
  ['its cluster', [{ labels: { 'modelplane.ai/cluster': 'east' } }], ['chat', 'more']],
  ['everything', [{ labels: {} }], ['chat', 'more']],
  ['another deployment', ['other'], ['chat']],
  ['more labels than a summary holds', Array(10).fill({ labels: manyLabels }), ['chat', 'more']],
])(
  'with a second service that selects %s, a deployment reads only those that may select it',
  (_, entries, expected) => {
    const sim = twoModels(service({ name: 'more', entries }));
    expect([servicesRead(sim), conditions(sim.get(chat))]).toEqual([expected, healthyDeployment]);
  },
);

test('a deployment follows a service that is edited to select it, until that is deleted', () => {
  const sim = twoModels();
  sim.apply(service({ name: 'other', entries: ['chat'] }));
  sim.advance(0);
  expect(servicesRead(sim)).toEqual(['chat', 'other']);
  sim.delete(refOf(otherService));
  sim.advance(0);
  expect(servicesRead(sim)).toEqual(['chat']);
});

test.each([
  ['is missing', (sim) => sim.delete(refOf(summaryOf(sim, 'chat')))],
  ['is not JSON', (sim) => sim.apply({ ...summaryOf(sim, 'chat'), data: { 'service.json': '{' } })],
  [
    'has an impossible name',
    (sim) =>
      sim.apply({ ...summaryOf(sim, 'chat'), data: { 'service.json': '{"name":"a/b","selectors":[{}]}' } }),
  ],
])("a deployment reads all services if its own one's summary %s", (_, damage) => {
  const sim = twoModels();
  pause(sim, service());
  damage(sim);
  sim.settle();
  expect([servicesRead(sim), conditions(sim.get(chat))]).toEqual([['all'], healthyDeployment]);
});

describe('a paused service with no summary', () => {
  function scaledTo(replicas) {
    const second = service({ name: 'second' });
    const sim = twoModels(second);
    const pods = podIds(sim, 'east');
    pause(sim, second);
    sim.delete(refOf(summaryOf(sim, 'second')));
    sim.settle();
    sim.apply(deployment({ replicas }));
    sim.advance(300);
    return { sim, pods };
  }

  test('keeps a replica that it routes to from being stopped', () => {
    const { sim, pods } = scaledTo(1);
    expect([podIds(sim, 'east'), messageOf(sim.get(chat), 'TrafficRoutingApplied')]).toEqual([
      pods,
      'ModelService second has not had the weight of chat-f7a54 accepted',
    ]);
  });

  test('keeps a deployment from being Ready while it sends a new replica nothing', () => {
    const { sim } = scaledTo(3);
    expect([conditions(sim.get(chat)).Ready, messageOf(sim.get(chat), 'ReplicasReady')]).toEqual([
      'False',
      expect.stringMatching(/^2 of 3 ready\. .*ModelService second sends it no requests yet$/),
    ]);
  });
});
