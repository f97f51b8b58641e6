import { ApiError } from '../../function/simulator/simulator.ts';
import { configMap, endpoint, inferenceCluster, ref, withFunction } from './fixtures.js';

const subject = ref('ModelEndpoint', 'subject');
const idle = () => withFunction(() => ({}));

test('sets identity, and counts only spec changes as generations', () => {
  const sim = idle();
  sim.apply(endpoint('subject'));
  const { metadata } = sim.get(subject);
  expect(metadata).toEqual({
    name: 'subject',
    namespace: 'default',
    uid: expect.stringMatching(/^[0-9a-f-]{36}$/),
    generation: 1,
    creationTimestamp: '2026-01-01T00:00:00Z',
  });
  sim.patch(subject, { metadata: { labels: { a: 'b' } } });
  expect(sim.get(subject).metadata).toEqual({ ...metadata, labels: { a: 'b' } });
  sim.patch(subject, { metadata: { labels: null }, spec: { rewritePath: '/' } });
  expect(sim.get(subject).metadata).toEqual({ ...metadata, generation: 2 });
});

test('applies defaults, and keeps the same frozen object when nothing changes', () => {
  const sim = idle();
  sim.apply(inferenceCluster());
  const stored = sim.get(ref('InferenceCluster', 'east'));
  expect(stored.spec.stack).toBe('Standard');
  expect(() => stored.spec.nodePools.push({})).toThrow(/not extensible/);
  sim.apply(inferenceCluster());
  expect(sim.get(ref('InferenceCluster', 'east'))).toBe(stored);
});

test('a second apply drops what the first one set, and keeps what a patch did', () => {
  const sim = idle();
  sim.apply(configMap('settings', { labels: { applied: 'yes' } }));
  sim.patch(ref('ConfigMap', 'settings'), { metadata: { labels: { patched: 'yes' } } });
  sim.apply(configMap('settings'));
  expect(sim.get(ref('ConfigMap', 'settings')).metadata.labels).toEqual({ patched: 'yes' });
});

test.each([
  [{ spec: {} }, 'exactly one of url and origin is required'],
  [{ spec: { url: 'http://a.example', typo: 1 } }, 'spec.typo: field not declared in schema'],
  [{ metadata: { name: 'Upper' } }, 'metadata.name: must be a lower-case DNS name of 1 to 63 characters'],
  [{ metadata: { name: 'subject', labels: { a: 'b c' } } }, 'metadata.labels.a: must be a valid label value'],
])('refuses %j', (fields, problem) => {
  const sim = idle();
  const apply = () => sim.apply({ ...endpoint('subject'), ...fields });
  expect(apply).toThrow(ApiError);
  expect(apply).toThrow(problem);
  expect(sim.list().map(({ kind }) => kind)).toEqual(['Gateway']);
});

test("refuses to change a cluster's stack", () => {
  const sim = idle();
  sim.apply(inferenceCluster());
  expect(() => sim.patch(ref('InferenceCluster', 'east'), { spec: { stack: 'Dynamo' } })).toThrow(
    'InferenceCluster.modelplane.ai "east" is invalid: spec.stack: field is immutable',
  );
});

test('leaves a composite with a given status alone until it is applied without one', () => {
  const sim = withFunction(() => ({ status: { routing: { backendName: 'derived' } } }));
  const status = { routing: { backendName: 'given' } };
  sim.apply({ ...endpoint('subject'), status });
  sim.settle();
  expect(sim.get(subject).status).toEqual(status);
  sim.apply(endpoint('subject'));
  sim.settle();
  expect(sim.get(subject).status.routing).toEqual({ backendName: 'derived' });
});

test('a ClusterUsage blocks a deletion, and replays it when it goes', () => {
  const sim = idle();
  const east = ref('InferenceCluster', 'east');
  sim.apply(inferenceCluster(), {
    apiVersion: 'protection.crossplane.io/v1beta1',
    kind: 'ClusterUsage',
    metadata: { name: 'guard' },
    spec: {
      of: { kind: 'InferenceCluster', resourceRef: { name: 'east' } },
      reason: 'busy',
      replayDeletion: true,
    },
  });
  expect(() => sim.delete(east)).toThrow('InferenceCluster east is in use by ClusterUsage guard: busy');
  sim.settle();
  expect(sim.get(east)).toBeDefined();
  sim.delete(ref('ClusterUsage', 'guard'));
  sim.settle();
  expect(sim.get(east)).toBeUndefined();
});
