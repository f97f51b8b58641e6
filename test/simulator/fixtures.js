import { Ready, RunFunctionResponse } from '@crossplane-org/function-sdk-typescript';
import { createSimulator } from '../../function/simulator/simulator.ts';

export const apiVersion = 'modelplane.ai/v1alpha1';

export const ref = (kind, name, namespace) => ({ kind, name, namespace });

export function endpoint(name, metadata = {}) {
  return {
    apiVersion,
    kind: 'ModelEndpoint',
    metadata: { name, ...metadata },
    spec: { url: 'http://a.example' },
  };
}

export function configMap(name, metadata = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, ...metadata }, data: { a: '1' } };
}

export function gpuClass(count) {
  const devices = [{ name: 'gpu', driver: 'gpu.example.com', deviceClassName: 'gpu', count }];
  return { apiVersion, kind: 'InferenceClass', metadata: { name: 'gpu' }, spec: { devices } };
}

export function inferenceCluster(nodeCount = 1) {
  return {
    apiVersion,
    kind: 'InferenceCluster',
    metadata: { name: 'east' },
    spec: {
      cluster: { source: 'Existing', existing: { secretRef: { name: 'east' } } },
      nodePools: [{ name: 'gpus', className: 'gpu', nodeCount }],
    },
  };
}

/** A response from plain values. */
export function respond({ resources = {}, status, ready, ttl, ...rest } = {}) {
  const entries = Object.entries(resources).map(([key, resource]) => [key, { resource }]);
  return RunFunctionResponse.fromPartial({
    meta: { ttl: ttl && { seconds: ttl } },
    desired: {
      composite: { resource: { status }, ready: ready ?? Ready.READY_UNSPECIFIED },
      resources: Object.fromEntries(entries),
    },
    ...rest,
  });
}

/** A simulator whose function answers for the composite `subject` through `decide`, and composes nothing else. */
export function withFunction(decide, options = {}) {
  const run = (request, now) =>
    respond(request.observed.composite.resource.metadata.name === 'subject' ? decide(request, now) : {});
  return createSimulator({ run, ...options });
}

/** An Object that puts the manifest on the cluster `east`. */
export function remote(manifest, spec = {}) {
  return {
    apiVersion: 'kubernetes.m.crossplane.io/v1alpha1',
    kind: 'Object',
    metadata: { name: manifest.metadata.name },
    spec: {
      providerConfigRef: { kind: 'ClusterProviderConfig', name: 'east-config' },
      forProvider: { manifest },
      watch: true,
      ...spec,
    },
  };
}

export function claimTemplate(count) {
  const requests = [{ name: 'gpu', exactly: { deviceClassName: 'gpu', count } }];
  return {
    apiVersion: 'resource.k8s.io/v1',
    kind: 'ResourceClaimTemplate',
    metadata: { name: `gpus-${count}` },
    spec: { spec: { devices: { requests } } },
  };
}

export function podSpec(image, gpus = 1) {
  return {
    containers: [{ name: 'engine', image }],
    nodeSelector: { 'modelplane.ai/pool': 'gpus' },
    resourceClaims: [{ name: 'devices', resourceClaimTemplateName: `gpus-${gpus}` }],
  };
}

export function deployment({ name = 'app', image = 'v1', replicas = 1, gpus = 1, ...rollingUpdate } = {}) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      strategy: { type: 'RollingUpdate', rollingUpdate },
      template: { metadata: { labels: { app: name } }, spec: podSpec(image, gpus) },
    },
  };
}

/** A pinned cluster `east` with claim templates for one GPU and for four. */
export function withCluster({ nodes = 1, gpus = 8, decide = () => ({}), ...options } = {}) {
  const sim = withFunction(decide, options);
  const pinned = { ...inferenceCluster(nodes), status: { providerConfigRef: { name: 'east-config' } } };
  sim.apply(gpuClass(gpus), pinned, remote(claimTemplate(1)), remote(claimTemplate(4)));
  sim.settle();
  return { sim, east: sim.cluster('east') };
}

export function conditionIn(holder, type) {
  return holder?.conditions?.find((condition) => condition.type === type);
}

/** Each condition as `status/reason`, by type. */
export function summary(holder) {
  return Object.fromEntries(
    (holder?.conditions ?? []).map(({ type, status, reason }) => [type, `${status}/${reason}`]),
  );
}

/** Each pod as its image and state, sorted. */
export function podStates(cluster) {
  const state = (pod) =>
    pod.terminating ? 'terminating' : pod.ready ? 'ready' : pod.node ? 'unready' : 'pending';
  return cluster
    .pods()
    .map((pod) => `${pod.image} ${state(pod)}`)
    .sort();
}
