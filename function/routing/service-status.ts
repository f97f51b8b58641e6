/** Says whether a ModelService's routes carry the traffic that they should, and if not, why. */
import type { AcceptedBackend, ServiceEntry } from '../api/model-service.ts';
import type { RoutingInput } from '../api/routing-input.ts';
import { condition, type Finding, worstFirst } from '../conditions/finding.ts';
import { plural, someNames } from '../conditions/message.ts';
import { type Condition, findCondition, lags } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import { judge } from '../readiness/rules.ts';
import type { Verdict } from '../readiness/verdict.ts';
import { canonicalJson } from '../util/digest.ts';
import { at, type Fields, isFields, listAt, withoutUndefined } from '../util/fields.ts';
import { type Selection, tierOf } from './endpoints.ts';
import { maxBackends } from './http-route.ts';
import { canAttach } from './listener.ts';
import type { RoutePlan } from './service-route.ts';

/** Whether a value has all that we want in it. It may also have fields that we leave to the API server's defaults. */
function includes(value: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const list: unknown[] = Array.isArray(value) ? value : [];
    return list.length === wanted.length && wanted.every((item, position) => includes(list[position], item));
  }
  return isFields(wanted)
    ? Object.entries(wanted).every(([field, item]) => includes(at(value, field), item))
    : value === wanted;
}

/** What we set in a route. A field that we don't set is given as undefined or empty, so that a leftover one differs. */
function ownFieldsOf({ spec }: KubeObject): Fields {
  const fields = (holder: unknown, ...names: string[]): Fields =>
    Object.fromEntries(names.map((name) => [name, at(holder, name)]));
  return {
    hostnames: listAt(spec, 'hostnames'),
    parentRefs: listAt(spec, 'parentRefs').map((parent) =>
      fields(parent, 'name', 'namespace', 'sectionName'),
    ),
    rules: listAt(spec, 'rules').map((rule) => ({
      ...fields(rule, 'filters', 'timeouts'),
      backendRefs: listAt(rule, 'backendRefs').map((backend) =>
        canonicalJson(fields(backend, 'name', 'port', 'weight', 'filters')),
      ),
    })),
  };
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
    (observed.spec !== undefined && !includes(ownFieldsOf(observed), ownFieldsOf(desired)))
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
  { gateway: { name, namespace }, listener }: RoutingInput,
): Finding | undefined {
  const subject = `Gateway ${namespace}/${name}`;
  if (!gateway) {
    return {
      reason: 'GatewayNotFound',
      message: `${subject} does not exist. Create it, or set gateway in the input of the Composition's step`,
    };
  }
  if (!canAttach(gateway, listener)) {
    const message = `${subject} has no listener ${listener ?? ''}. Add it, or correct listener in the input of the Composition's step`;
    return { reason: 'GatewayNotFound', message };
  }
  const verdict = judge(gateway);
  if (verdict?.serving && addressOf(gateway) !== undefined) return undefined;
  const message = verdict?.serving ? 'its controller has published no address' : (verdict?.message ?? '');
  return { reason: 'WaitingForGateway', message: `${subject}: ${message}` };
}

function describeFallback(entries: readonly ServiceEntry[]): string {
  const [first] = entries;
  if (!first) return '';
  const names = entries.flatMap(({ name }) => name ?? []);
  return `; traffic has fallen back to priority ${tierOf(first)}${names.length > 0 ? ` (${someNames(names)})` : ''}`;
}

export function endpointsResolved(
  { endpoints, unusable, unsupported, fallback }: Selection,
  namespace: string,
): Condition {
  const count = endpoints.length + unusable.length + unsupported.length;
  const leftOut =
    (unusable.length > 0 ? `; no backend yet for ${someNames(unusable)}` : '') +
    (unsupported.length > 0 ? `; an AI gateway is needed for ${someNames(unsupported)}` : '');
  if (endpoints.some(({ weight }) => weight > 0)) {
    const message = `Matched ${count} endpoint(s)${leftOut}${describeFallback(fallback)}`;
    return condition('EndpointsResolved', 'True', { reason: 'Resolved', message });
  }
  const zeroWeight =
    endpoints.length > 0 ? `; spec.weight is 0 on ${someNames(endpoints.map(({ name }) => name))}` : '';
  const message =
    count === 0
      ? `No ModelEndpoint in namespace ${namespace} matches spec.endpoints. A replica has one only while it serves`
      : `No selected endpoint can take traffic${zeroWeight}${leftOut}`;
  return condition('EndpointsResolved', 'False', { reason: 'NoEndpoints', message });
}

/** The service's `status.backends`, from which a deployment learns that a change of traffic has taken effect. */
export function acceptedBackends({ endpoints }: Selection, { unrouted }: RoutePlan): AcceptedBackend[] {
  return endpoints.map((endpoint) =>
    withoutUndefined({
      name: endpoint.name,
      weight: unrouted.has(endpoint) ? 0 : endpoint.routeWeight,
      entry: endpoint.entry,
      standby: endpoint.standby,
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
