/** Builds a ModelService's HTTPRoute on the control plane, and chooses the backends that it sends traffic to. */
import type { GatewayReference } from '../api/gateway-reference.ts';
import type { Call, Composed } from '../composition/contract.ts';
import type { KubeObject } from '../kube/object.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import type { ObjectVerdict } from '../readiness/provider-object.ts';
import { sortBy, sum } from '../util/collections.ts';
import { at, fieldsAt } from '../util/fields.ts';
import { routePrefix } from '../workloads/names.ts';
import type { Identity } from '../workloads/replica.ts';
import { originOf } from './backend.ts';
import { groupEndpoints, type ReplicaLocations } from './endpoint-groups.ts';
import type { Endpoint } from './endpoints.ts';
import { composeFanOut } from './fan-out.ts';
import { httpRoute, maxBackends, rewriteFilters } from './http-route.ts';
import { normalized } from './route-weights.ts';

/** One backend of the service's route. It leads to a single endpoint, or through a fan-out to several. */
export interface RouteBackend {
  backendName: string;
  port: number;
  rewritePath?: string;
  hostname?: string;
  endpoints: readonly Endpoint[];
}

export interface RoutePlan {
  backends: RouteBackend[];
  /** What the fan-outs need composed. */
  resources: Map<string, Composed>;
  /** The fan-out routes on the clusters, and whether `backends` sends traffic to each. */
  fanOutRoutes: { cluster: string; route: ObjectVerdict; inUse: boolean }[];
  /** The endpoints that get no traffic, because there are more groups than the route takes. */
  unrouted: ReadonlySet<Endpoint>;
}

function routeWeightOf({ endpoints }: { endpoints: readonly Endpoint[] }): number {
  return sum(endpoints.map(({ routeWeight }) => routeWeight));
}

/** Keeps as many as one rule takes, preferring those with the most traffic, and leaves their order as it was. */
function withinBackendLimit<T extends { endpoints: readonly Endpoint[] }>(groups: readonly T[]): T[] {
  const kept = new Set(
    sortBy(groups, (group) => [-routeWeightOf(group), group.endpoints[0]?.name ?? '']).slice(0, maxBackends),
  );
  return groups.filter((group) => kept.has(group));
}

function directBackend(endpoint: Endpoint): RouteBackend {
  const { backendName, port, rewritePath, hostname } = endpoint;
  return { backendName, port, rewritePath, hostname, endpoints: [endpoint] };
}

/** Fits a service's endpoints into the backends of one rule. */
export function planRoute(
  service: Identity,
  selected: readonly Endpoint[],
  locations: ReplicaLocations,
  observed: Call['observed'],
): RoutePlan {
  const groups = groupEndpoints(service.namespace, selected, locations);
  const kept = withinBackendLimit(groups);
  const unrouted = new Set(
    groups.filter((group) => !kept.includes(group)).flatMap((group) => group.endpoints),
  );
  const plan: RoutePlan = { backends: [], resources: new Map(), fanOutRoutes: [], unrouted };
  for (const { endpoints, fanOut } of kept) {
    if (!fanOut) {
      plan.backends.push(...endpoints.map(directBackend));
      continue;
    }
    const { backendName, prefix, resources, route } = composeFanOut(service, endpoints, fanOut, observed);
    for (const [key, composed] of resources) plan.resources.set(key, composed);
    // Until the fan-out can answer requests, as many of its endpoints as fit are routed to directly.
    const inUse = route.serving && resources.every(([key]) => observed.has(key));
    plan.fanOutRoutes.push({ cluster: fanOut.cluster.name, route, inUse });
    const shared = { backendName, port: fanOut.gateway.port, rewritePath: prefix, endpoints };
    plan.backends.push(...(inUse ? [shared] : endpoints.map(directBackend)));
  }
  return { ...plan, backends: withinBackendLimit(plan.backends) };
}

/** With no backends the route still exists and answers with errors, so that no broader route takes its callers. */
export function serviceRoute(
  { name, namespace }: Identity,
  gateway: GatewayReference,
  backends: readonly RouteBackend[],
): KubeObject {
  const routeWeights = normalized(backends.map(routeWeightOf));
  const backendRefs = backends.map(({ backendName, port, rewritePath, hostname }, position) => ({
    name: backendName,
    port,
    weight: routeWeights[position],
    ...rewriteFilters(rewritePath, hostname),
  }));
  return httpRoute({ namespace }, gateway, routePrefix(namespace, name), { backendRefs });
}

/** The route, attached to the Gateways that it is attached to now, if it exists. */
export function withObservedParents(route: KubeObject, observed: KubeObject | undefined): KubeObject {
  const parentRefs = at(observed, 'spec', 'parentRefs') ?? at(route, 'spec', 'parentRefs');
  return { ...route, spec: { ...fieldsAt(route, 'spec'), parentRefs } };
}

/** The URL at which callers reach the service. Undefined until the Gateway has an address. */
export function serviceAddress(
  { name, namespace }: Identity,
  gateway: KubeObject | undefined,
): string | undefined {
  const address = addressOf(gateway);
  return address === undefined ? undefined : `${originOf(address)}/${namespace}/${name}`;
}
