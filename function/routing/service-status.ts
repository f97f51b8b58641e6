/** Says whether a ModelService's routes carry the traffic that they should, and if not, why. */
import type { GatewayReference } from '../api/gateway-reference.ts';
import type { AcceptedBackend } from '../api/model-service.ts';
import { condition, type Finding, worstFirst } from '../conditions/finding.ts';
import { plural, someNames } from '../conditions/message.ts';
import { type Condition, findCondition, lags } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import { judge } from '../readiness/rules.ts';
import type { Verdict } from '../readiness/verdict.ts';
import { sameJson } from '../util/digest.ts';
import { at, listAt, withoutUndefined } from '../util/fields.ts';
import type { Selection } from './endpoints.ts';
import { maxBackends } from './http-route.ts';
import type { RoutePlan } from './service-route.ts';

/** What we set in a route, without the defaults that the API server adds. */
function ownFieldsOf(route: KubeObject): unknown {
  const fields = (holder: unknown, ...names: string[]): unknown[] => names.map((name) => at(holder, name));
  return [
    listAt(route.spec, 'parentRefs').map((parent) => fields(parent, 'name', 'namespace')),
    listAt(route.spec, 'rules').map((rule) =>
      listAt(rule, 'backendRefs').map((backend) => fields(backend, 'name', 'port', 'weight', 'filters')),
    ),
  ];
}

function routeProblem({ phase, message }: Verdict, subject: string): Finding | undefined {
  if (phase === 'ready') return undefined;
  const reason =
    phase === 'failed' ? 'RouteRefused' : phase === 'degraded' ? 'UnresolvedRefs' : 'Configuring';
  return { reason, message: `${subject}: ${message}` };
}

/**
 * Some Gateways report unresolved references for a rule with no backends, though they answer with an error just as
 * we intend. That counts as accepted, provided that the report is about the current generation.
 */
function acceptsEmptyRoute(route: KubeObject, verdict: Verdict): boolean {
  const isCurrent = (parent: unknown): boolean =>
    !lags(route, findCondition(parent, 'Accepted')?.observedGeneration);
  return verdict.phase === 'degraded' && listAt(route.status, 'parents').every(isCurrent);
}

/** Why the Gateway has not accepted the service's route as we want it now. Undefined once it has. */
export function whyNotAccepted(
  desired: KubeObject,
  observed: KubeObject | undefined,
  { backends }: RoutePlan,
): Finding | undefined {
  const route = observed && {
    ...observed,
    metadata: { ...desired.metadata, ...observed.metadata },
    spec: desired.spec,
  };
  const verdict = route && judge(route);
  if (
    !route ||
    !verdict ||
    (observed.spec !== undefined && !sameJson(ownFieldsOf(observed), ownFieldsOf(desired)))
  ) {
    return { reason: 'Configuring', message: 'The route is being written' };
  }
  return backends.length === 0 && acceptsEmptyRoute(route, verdict)
    ? undefined
    : routeProblem(verdict, 'The route');
}

function fanOutProblems({ fanOutRoutes }: RoutePlan): Finding[] {
  return fanOutRoutes.flatMap(({ cluster, route, inUse }): Finding | never[] => {
    const subject = `The route on cluster ${cluster}`;
    const { failure } = route;
    if (failure?.cause === 'unreachable')
      return { reason: 'ClusterUnreachable', message: `${subject}: ${failure.message}` };
    if (failure?.cause === 'rejected')
      return { reason: 'RouteRefused', message: `${subject}: ${failure.message}` };
    const unused: Finding = { reason: 'Configuring', message: `${subject}: no Service leads to it yet` };
    return routeProblem(route, subject) ?? (inUse ? [] : unused);
  });
}

/**
 * Whether every fan-out route carries its share. An unreachable cluster is assumed to keep the route that it last
 * accepted. Otherwise `status.backends` would be withheld, and deployments, which wait for it, could not move
 * their replicas off that cluster.
 */
export function isFannedOut({ fanOutRoutes }: RoutePlan): boolean {
  return fanOutRoutes.every(({ route, inUse }) => inUse && route.phase === 'ready');
}

export function gatewayProblem(
  gateway: KubeObject | undefined,
  { name, namespace }: GatewayReference,
): Finding | undefined {
  const subject = `Gateway ${namespace}/${name}`;
  if (!gateway) {
    return {
      reason: 'GatewayNotFound',
      message: `${subject} does not exist. Create it, or set gateway in the input of the Composition's step`,
    };
  }
  const verdict = judge(gateway);
  if (verdict?.serving && addressOf(gateway) !== undefined) return undefined;
  const message = verdict?.serving ? 'its controller has published no address' : (verdict?.message ?? '');
  return { reason: 'WaitingForGateway', message: `${subject}: ${message}` };
}

export function endpointsResolved({ endpoints, unusable }: Selection, namespace: string): Condition {
  const withoutBackend = unusable.length > 0 ? `; no backend yet for ${someNames(unusable)}` : '';
  if (endpoints.some(({ weight }) => weight > 0)) {
    const message = `Matched ${endpoints.length + unusable.length} endpoint(s)${withoutBackend}`;
    return condition('EndpointsResolved', 'True', { reason: 'Resolved', message });
  }
  const zeroWeight =
    endpoints.length > 0 ? `; spec.weight is 0 on ${someNames(endpoints.map(({ name }) => name))}` : '';
  const message =
    endpoints.length + unusable.length === 0
      ? `No ModelEndpoint in namespace ${namespace} matches spec.endpoints. A replica has one only while it serves`
      : `No selected endpoint can take traffic${zeroWeight}${withoutBackend}`;
  return condition('EndpointsResolved', 'False', { reason: 'NoEndpoints', message });
}

/** The service's `status.backends`, from which a deployment learns that a change of traffic has taken effect. */
export function acceptedBackends({ endpoints }: Selection, { unrouted }: RoutePlan): AcceptedBackend[] {
  return endpoints.map((endpoint) =>
    withoutUndefined({
      name: endpoint.name,
      weight: unrouted.has(endpoint) ? 0 : endpoint.routeWeight,
      endpointWeight: endpoint.weight,
      endpointGeneration: endpoint.generation,
    }),
  );
}

export function tooManyBackends({ unrouted }: RoutePlan): Finding | undefined {
  if (unrouted.size === 0) return undefined;
  return {
    reason: 'TooManyBackends',
    message:
      `${plural(unrouted.size, 'endpoint')} can get no traffic: ${someNames([...unrouted].map(({ name }) => name))}. ` +
      `A route takes ${maxBackends} groups, each an outside endpoint or up to ${maxBackends} replicas on one cluster. ` +
      'Use fewer clusters, or split spec.endpoints between services',
  };
}

/** The worst problem with the service's own route or any of its fan-out routes. */
export function worstRouteProblem(notAccepted: Finding | undefined, plan: RoutePlan): Finding | undefined {
  return worstFirst([...(notAccepted ? [notAccepted] : []), ...fanOutProblems(plan)])[0];
}
