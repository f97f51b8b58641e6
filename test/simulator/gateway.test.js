import { ref, remote, summary, withCluster } from './fixtures.js';

const route = {
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'HTTPRoute',
  metadata: { name: 'route' },
  spec: {
    parentRefs: [{ name: 'inference-gateway', namespace: 'modelplane-system' }],
    rules: [{ backendRefs: [{ kind: 'InferencePool', name: 'pool' }] }],
  },
};
const pool = {
  apiVersion: 'inference.networking.k8s.io/v1',
  kind: 'InferencePool',
  metadata: { name: 'pool' },
  spec: { endpointPickerRef: { name: 'picker' } },
};
const picker = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'picker' } };
const accepted = { Accepted: 'True/Accepted', ResolvedRefs: 'True/ResolvedRefs' };
const noFault = () => undefined;

test.each([
  ['everything', [route, pool, picker], noFault, [[accepted], [accepted]]],
  ['no route', [pool, picker], noFault, [[], []]],
  ['no pool', [route], noFault, [[{ ...accepted, ResolvedRefs: 'False/BackendNotFound' }], []]],
  [
    'no picker',
    [route, pool],
    noFault,
    [[accepted], [{ ...accepted, ResolvedRefs: 'False/InvalidExtensionRef' }]],
  ],
  ['no Gateway', [route, pool, picker], (east) => east.setGateway('missing'), [[], []]],
  [
    'a refusal',
    [route, pool, picker],
    (east) => east.refuseRoutes('NotAllowedByListeners'),
    [[{ ...accepted, Accepted: 'False/NotAllowedByListeners' }], []],
  ],
])('reports on the route and the pool given %s', (_, manifests, fault, expected) => {
  const { sim, east } = withCluster();
  sim.apply(...manifests.map((manifest) => remote(manifest)));
  sim.settle();
  fault(east);
  sim.settle();
  const parents = (kind) => (east.objects(kind)[0]?.status?.parents ?? []).map(summary);
  expect([parents('HTTPRoute'), parents('InferencePool')]).toEqual(expected);
});

test("the Gateway has its own address, or the pinned status', or none while pending", () => {
  const { sim, east } = withCluster();
  const status = () => east.objects('Gateway')[0].status;
  expect(status().addresses).toEqual([{ type: 'IPAddress', value: '203.0.113.1' }]);
  sim.patch(ref('InferenceCluster', 'east'), { status: { gateway: { address: 'east.example' } } });
  expect(status().addresses).toEqual([{ type: 'Hostname', value: 'east.example' }]);
  east.setGateway('pending');
  expect(status().addresses).toBeUndefined();
  expect(summary(status()).Programmed).toBe('False/AddressNotAssigned');
});
