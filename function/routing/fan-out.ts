/**
 * A fan-out lets one backend of a service's route stand for several replicas. It is an HTTPRoute on their cluster
 * that shares traffic among them, with a Service and EndpointSlice on the control plane that lead to it.
 */
import { modelService } from '../api/model-service.ts';
import type { Call, Composed } from '../composition/contract.ts';
import { remoteObject } from '../composition/remote-object.ts';
import { childName, fitName, serviceName } from '../kube/names.ts';
import type { KubeObject } from '../kube/object.ts';
import { isReady, judgeObject, type ObjectVerdict } from '../readiness/provider-object.ts';
import { queryFor } from '../readiness/rules.ts';
import { routePrefix } from '../workloads/names.ts';
import type { Identity } from '../workloads/replica.ts';
import { backendService, backendSlice } from './backend.ts';
import type { FanOutLocation, ReplicaLocations } from './endpoint-groups.ts';
import type { Endpoint } from './endpoints.ts';
import { engineRoute } from './http-route.ts';
import { backendReference } from './replica-route.ts';
import { normalized } from './route-weights.ts';

export interface FanOut {
  /** The Service on the control plane that leads to the cluster's Gateway. */
  backendName: string;
  /** The path prefix that the route on the cluster matches. */
  prefix: string;
  resources: [key: string, composed: Composed][];
  /** The verdict on the route on the cluster. */
  route: ObjectVerdict;
}

export function composeFanOut(
  service: Identity,
  endpoints: readonly Endpoint[],
  { id, cluster, providerConfigName, gateway, namespace }: FanOutLocation,
  backends: ReplicaLocations['backends'],
  observed: Call['observed'],
): FanOut {
  const name = fitName(childName([service.name, 'via', id]), serviceName);
  const prefix = routePrefix(service.namespace, name);
  const { routing } = cluster.spec;
  // The weights are reduced to lowest terms, so that a change elsewhere in the fleet needs no write to this cluster.
  const routeWeights = normalized(endpoints.map(({ routeWeight }) => routeWeight));
  // A replica's status lacks its backend only until it has been reconciled after an upgrade, or if it was lost.
  const usual = routing.backend === 'InferencePool' ? 'InferencePool' : 'Service';
  const backendRefs = endpoints.map((endpoint, position) => ({
    ...backendReference(endpoint.name, backends.get(endpoint.name) ?? usual),
    weight: routeWeights[position],
  }));
  const manifest = engineRoute({ name, namespace }, routing.gateway, prefix, backendRefs);
  const owner = { kind: modelService.kind, ...service };
  const object = remoteObject(manifest, { owner, providerConfigName, query: queryFor(manifest) });
  const routeKey = `fan-out-route-${id}`;
  const route = judgeObject(object, observed.get(routeKey));
  const readyOnceCreated = (key: string, resource: KubeObject): [string, Composed] => [
    key,
    { resource, ready: observed.has(key) },
  ];
  return {
    backendName: name,
    prefix,
    route,
    resources: [
      [routeKey, { resource: object, ready: isReady(route) }],
      readyOnceCreated(
        `fan-out-service-${id}`,
        backendService({ name, namespace: service.namespace }, gateway),
      ),
      readyOnceCreated(
        `fan-out-${gateway.addressType.toLowerCase()}-${id}`,
        backendSlice(name, service.namespace, gateway),
      ),
    ],
  };
}
