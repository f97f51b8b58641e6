/** Builds a ModelService's HTTPRoute on the control plane, and chooses the backends that it sends traffic to. */
import type { RoutingInput } from '../api/routing-input.ts';
import type { Call, Composed } from '../composition/contract.ts';
import type { KubeObject } from '../kube/object.ts';
import type { ObjectVerdict } from '../readiness/provider-object.ts';
import { sortBy, sum } from '../util/collections.ts';
import { at, type Fields, fieldsAt, withoutUndefined } from '../util/fields.ts';
import { routePrefix } from '../workloads/names.ts';
import type { Identity } from '../workloads/replica.ts';
import { apiPathOf, apiRoot, type Rewrite } from './destination.ts';
import { groupEndpoints, type ReplicaLocations } from './endpoint-groups.ts';
import type { Endpoint } from './endpoints.ts';
import { composeFanOut } from './fan-out.ts';
import { httpRoute, maxBackends, noTimeout, prefixRule, rewriteFilters } from './http-route.ts';
import { normalized } from './route-weights.ts';

/** One backend of the service's route. It leads to a single endpoint, or through a fan-out to several. */
export interface RouteBackend extends Rewrite {
  backendName: string;
  port: number;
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
  const { backendName, port, rewritePath, apiPath, hostname } = endpoint;
  return { backendName, port, rewritePath, apiPath, hostname, endpoints: [endpoint] };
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
    const { backendName, prefix, resources, route } = composeFanOut(
      service,
      endpoints,
      fanOut,
      locations.backends,
      observed,
    );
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
  { gateway, listener, hostnames, filters }: RoutingInput,
  backends: readonly RouteBackend[],
  requestTimeout = noTimeout,
): KubeObject {
  const routeWeights = normalized(backends.map(routeWeightOf));
  const rule = (prefix: string, pathOf: (backend: RouteBackend) => string | undefined): Fields => {
    const backendRefs = backends.map((backend, position) => ({
      name: backend.backendName,
      port: backend.port,
      weight: routeWeights[position],
      ...rewriteFilters(pathOf(backend), backend.hostname),
    }));
    return prefixRule(
      prefix,
      withoutUndefined({ filters, backendRefs, timeouts: { request: requestTimeout } }),
    );
  };
  const prefix = routePrefix(namespace, name);
  const rules = [rule(prefix, ({ rewritePath }) => rewritePath)];
  // A rewrite can replace only what the rule matches, so a backend whose API is not under /v1 needs a longer match.
  if (backends.some(({ apiPath }) => apiPath !== undefined)) rules.push(rule(prefix + apiRoot, apiPathOf));
  const parentRefs = [withoutUndefined({ ...gateway, sectionName: listener })];
  return httpRoute({ namespace }, withoutUndefined({ parentRefs, hostnames, rules }));
}

/** The route, attached to the Gateways that it is attached to now, if it exists. */
export function withObservedParents(route: KubeObject, observed: KubeObject | undefined): KubeObject {
  const parentRefs = at(observed, 'spec', 'parentRefs') ?? at(route, 'spec', 'parentRefs');
  return { ...route, spec: { ...fieldsAt(route, 'spec'), parentRefs } };
}
