import { endpoint } from '../support/manifests.js';
import { change, conditions, messageOf, refOf, settled } from '../support/world.js';

const ref = refOf(endpoint('api', ''));
const configured = { Ready: 'True', RoutingReady: 'True/BackendConfigured' };

function backendOf(sim) {
  const [service, ...otherServices] = sim.list('Service');
  const [slice, ...otherSlices] = sim.list('EndpointSlice');
  expect([...otherServices, ...otherSlices]).toEqual([]);
  expect(slice.metadata.labels['kubernetes.io/service-name']).toBe(service.metadata.name);
  expect(service.spec.ports[0].port).toBe(slice.ports[0].port);
  return [slice.addressType, slice.endpoints[0].addresses[0], slice.ports[0].port];
}

test.each([
  ['http://192.0.2.7/v1', ['IPv4', '192.0.2.7', 80]],
  ['http://[2001:db8::1]:8080/v1', ['IPv6', '2001:db8::1', 8080]],
  ['https://API.example.com/v1', ['FQDN', 'api.example.com', 443]],
  ['https://api.example.com.:80', ['FQDN', 'api.example.com', 80]],
])('%s becomes a Service and a slice', (url, backend) => {
  const sim = settled([endpoint('api', url)]);
  expect(backendOf(sim)).toEqual(backend);
  expect(conditions(sim.get(ref))).toEqual(configured);
  const [addressType, address, port] = backend;
  expect(sim.get(ref).status.routing).toEqual({
    backendName: sim.list('Service')[0].metadata.name,
    port,
    hostname: addressType === 'FQDN' ? address : undefined,
  });
});

test.each([
  ['http://192.0.2.7:8000', undefined],
  ['https://192.0.2.7', 'https'],
  ['https://192.0.2.7:8443', 'https'],
  ['http://192.0.2.7:443', 'http'],
])('%s states TLS, and plain text on the port of TLS', (url, appProtocol) => {
  expect(settled([endpoint('api', url)]).list('Service')[0].spec.ports[0].appProtocol).toBe(appProtocol);
});

test.each([
  ['api.example.com/v1', 'must look like'],
  ['ftp://api.example.com', 'must look like'],
  ['http:///v1', 'must look like'],
  ['http://user:secret@example.com:99999', 'must look like'],
  ['http://example.com:0', 'port 0'],
  ['http://engine/v1', 'fully qualified'],
  ['http://under_score.example.com', 'fully qualified'],
  [`http://${'a'.repeat(64)}.example.com`, 'fully qualified'],
  ['http://127.0.0.1:8000', 'loopback'],
])('%s is refused, and the backend stays as it was', (url, why) => {
  const sim = settled([endpoint('api', 'http://192.0.2.7')]);
  const { routing } = sim.get(ref).status;
  change(sim, endpoint('api', url));
  expect(conditions(sim.get(ref))).toEqual({ Ready: 'False', RoutingReady: 'False/InvalidURL' });
  expect(messageOf(sim.get(ref), 'RoutingReady')).toContain(why);
  expect(messageOf(sim.get(ref), 'RoutingReady')).not.toContain('secret');
  expect(backendOf(sim)).toEqual(['IPv4', '192.0.2.7', 80]);
  expect(sim.get(ref).status.routing).toEqual(routing);
});

test('a new type of address gets a new slice, since the type is immutable', () => {
  const sim = settled([endpoint('api', 'http://192.0.2.7')]);
  const { uid } = sim.list('EndpointSlice')[0].metadata;
  change(sim, endpoint('api', 'https://api.example.com'));
  expect(backendOf(sim)).toEqual(['FQDN', 'api.example.com', 443]);
  expect(sim.list('EndpointSlice')[0].metadata.uid).not.toBe(uid);
  expect(conditions(sim.get(ref))).toEqual(configured);
});

test.each(['qwen2.5', '7b'])('an endpoint named %s gets a Service name that is valid', (name) => {
  const sim = settled([endpoint(name, 'http://192.0.2.7')]);
  expect(sim.list('Service')[0].metadata.name).toMatch(/^[a-z][-a-z0-9]*[a-z0-9]$/);
});
