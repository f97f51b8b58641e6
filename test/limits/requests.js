/** RunFunctionRequests that already hold the answer to everything that the function will ask for. */
import { RunFunctionRequest } from '@crossplane-org/function-sdk-typescript';
import { canonicalJson } from '../../function/util/digest.ts';
import { apiVersion, cluster, engine, member, namespace } from '../support/manifests.js';
import { withClusterStatus } from '../support/reconcile.js';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const toResource = (resource) => ({ resource, connectionDetails: {}, ready: 0 });
const toResources = (objects) =>
  Object.fromEntries(Object.entries(objects).map(([key, object]) => [key, toResource(object)]));

export function requestFor(
  composite,
  { observed = {}, desired = {}, clusters = [], replicas = [], input } = {},
) {
  const answer = (selector, objects) => [
    canonicalJson({ apiVersion, ...selector }),
    { items: objects.map(toResource) },
  ];
  const on = (name) => replicas.filter(({ spec }) => spec.clusterName === name);
  return {
    ...RunFunctionRequest.fromPartial({}),
    observed: { composite: toResource(composite), resources: toResources(observed) },
    desired: { resources: toResources(desired) },
    requiredResources: Object.fromEntries([
      answer({ kind: 'InferenceCluster', labels: {} }, clusters),
      answer({ kind: 'ModelService', namespace, labels: {} }, []),
      answer(
        {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          namespace,
          labels: { 'modelplane.ai/summary-of': 'ModelService' },
        },
        [],
      ),
      ...clusters.flatMap(({ metadata: { name } }, position) => [
        answer({ kind: 'InferenceCluster', name }, [clusters[position]]),
        answer({ kind: 'ModelReplica', labels: { 'modelplane.ai/cluster': name } }, on(name)),
      ]),
    ]),
    input,
  };
}

export function gpu(model, fields) {
  return {
    name: `gpu-${model}`,
    driver: 'gpu.example.com',
    deviceClassName: 'gpu.example.com',
    count: 64,
    attributes: { model: { string: `X${model}` }, driverVersion: { version: '9.1.0' } },
    capacity: { memory: { value: '80Gi' } },
    ...fields,
  };
}

/** Clusters of one pool each. */
export function fleet(size, devicesOf = (index) => [gpu(index)]) {
  return times(size, (index) =>
    withClusterStatus(cluster(`c${index}`), {
      gpuPools: [{ name: 'gpus', nodes: 100, devices: devicesOf(index) }],
    }),
  );
}

/** Engines of one member each, whose every request has eight selectors. `cel` is given a running number. */
export function enginesWith(engines, requests, cel) {
  let count = 0;
  const request = (index) => ({ name: `r${index}`, selectors: times(8, () => ({ cel: cel(count++) })) });
  return times(engines, (index) => ({
    ...engine({ name: `e${index}` }),
    members: [member({ nodeSelector: { devices: times(requests, request) } })],
  }));
}

/** Another team's replica on cluster c0. */
export function neighbour(name, engines) {
  const placed = ({ nodeSelector, ...rest }) => ({
    ...rest,
    nodePoolName: 'gpus',
    deviceRequests: nodeSelector.devices.map((need) => ({ ...need, deviceClassName: 'gpu.example.com' })),
  });
  return {
    apiVersion,
    kind: 'ModelReplica',
    metadata: { name, namespace: 'other', labels: { 'modelplane.ai/cluster': 'c0' } },
    spec: {
      clusterName: 'c0',
      engines: engines.map((each) => ({ ...each, members: each.members.map(placed) })),
    },
  };
}

export function widget(fields) {
  const conditions = ['Synced', 'Healthy', 'Ready'].map((type) => ({ type, status: 'True', reason: 'Fine' }));
  return {
    apiVersion: 'example.org/v1',
    kind: 'Widget',
    metadata: { name: 'widget', generation: 1 },
    status: { state: 'up', replicas: 2, conditions },
    ...fields,
  };
}

/** Their names differ, since the server would read equal ones as one. */
export const widgets = (count, prefix = 'widget-') =>
  Object.fromEntries(
    times(count, (index) => [
      `${prefix}${index}`,
      widget({ metadata: { name: `widget-${index}`, generation: 1 } }),
    ]),
  );

export const widgetRule = (rule) => ({ rules: [{ group: 'example.org', kind: 'Widget', ...rule }] });

/** A call to the status step, after a step that desired what is observed. */
export function stepRequest(observed, input, { desired, status } = {}) {
  const wanted = ([key, { apiVersion, kind, spec }]) => [key, { apiVersion, kind, ...(spec && { spec }) }];
  return requestFor(
    { apiVersion: 'example.org/v1', kind: 'App', metadata: { name: 'shop' }, ...(status && { status }) },
    {
      observed,
      desired: desired ?? Object.fromEntries(Object.entries(observed).map(wanted)),
      input: { apiVersion: 'serving.fn.crossplane.io/v1beta1', kind: 'Readiness', ...input },
    },
  );
}
