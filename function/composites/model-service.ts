import type { GatewayReference } from '../api/gateway-reference.ts';
import { type AcceptedBackend, modelService } from '../api/model-service.ts';
import { describeProblems, parse } from '../api/parse.ts';
import { routingInput } from '../api/routing-input.ts';
import { type Call, ttl } from '../composition/contract.ts';
import { identityOf, readSpec, type Report } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import { condition, type Finding, trueUnless, worstFirst } from '../conditions/finding.ts';
import { plural, someNames } from '../conditions/message.ts';
import { type Condition, findCondition, lags } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import { judge } from '../readiness/rules.ts';
import type { Verdict } from '../readiness/verdict.ts';
import { originOf } from '../routing/backend.ts';
import { backendRefsOf, layOut, type Layout } from '../routing/fan-out.ts';
import { gatewayApiVersion, httpRoute, maxBackends } from '../routing/http-route.ts';
import { type Selection, selectMembers } from '../routing/members.ts';
import { sameJson } from '../util/digest.ts';
import { at, listAt, stringAt, withoutUndefined } from '../util/fields.ts';
import { routePrefix } from '../workloads/names.ts';

const routeKey = 'httproute';

/** Endpoints are not watched, so this bounds how long a dead one stays in the route. */
const ttlSeconds = 10;

/** What we set in a route, without the defaults that the API server adds. */
function essenceOf(route: KubeObject): unknown {
  const fields = (holder: unknown, ...names: string[]): unknown[] => names.map((name) => at(holder, name));
  return [
    listAt(route.spec, 'parentRefs').map((parent) => fields(parent, 'name', 'namespace')),
    listAt(route.spec, 'rules').map((rule) =>
      listAt(rule, 'backendRefs').map((backend) => fields(backend, 'name', 'port', 'weight', 'filters')),
    ),
  ];
}

function findingOf({ phase, message }: Verdict, subject: string): Finding | undefined {
  if (phase === 'ready') return undefined;
  const reason =
    phase === 'failed' ? 'RouteRefused' : phase === 'degraded' ? 'UnresolvedRefs' : 'Configuring';
  return { reason, message: `${subject}: ${message}` };
}

/** Some Gateways call a rule with no backends unresolved, though they answer with an error just as intended. */
function acceptsEmptyRoute(route: KubeObject, verdict: Verdict): boolean {
  const isCurrent = (parent: unknown): boolean =>
    !lags(route, findCondition(parent, 'Accepted')?.observedGeneration);
  return verdict.phase === 'degraded' && listAt(route.status, 'parents').every(isCurrent);
}

function whyNotAccepted(
  desired: KubeObject,
  observed: KubeObject | undefined,
  { hops }: Layout,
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
    (observed.spec !== undefined && !sameJson(essenceOf(observed), essenceOf(desired)))
  ) {
    return { reason: 'Configuring', message: 'The route is being written' };
  }
  return hops.length === 0 && acceptsEmptyRoute(route, verdict) ? undefined : findingOf(verdict, 'The route');
}

function whyNotFannedOut({ remoteRoutes }: Layout): Finding[] {
  return remoteRoutes.flatMap(({ cluster, route, inUse }): Finding | never[] => {
    const subject = `The route on cluster ${cluster}`;
    const { failure } = route;
    if (failure?.cause === 'unreachable')
      return { reason: 'ClusterUnreachable', message: `${subject}: ${failure.message}` };
    if (failure?.cause === 'rejected')
      return { reason: 'RouteRefused', message: `${subject}: ${failure.message}` };
    const unused: Finding = { reason: 'Configuring', message: `${subject}: no Service leads to it yet` };
    return findingOf(route, subject) ?? (inUse ? [] : unused);
  });
}

/** An unreachable cluster keeps the route that it accepted. Doubting that would stop replicas from leaving it. */
function isFannedOut({ remoteRoutes }: Layout): boolean {
  return remoteRoutes.every(({ route, inUse }) => inUse && route.phase === 'ready');
}

function gatewayProblem(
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

function endpointsResolved({ members, unusable }: Selection, namespace: string): Condition {
  const withoutBackend = unusable.length > 0 ? `; no backend yet for ${someNames(unusable)}` : '';
  if (members.some(({ weight }) => weight > 0)) {
    const message = `Matched ${members.length + unusable.length} endpoint(s)${withoutBackend}`;
    return condition('EndpointsResolved', 'True', { reason: 'Resolved', message });
  }
  const idle =
    members.length > 0 ? `; spec.weight is 0 on ${someNames(members.map(({ name }) => name))}` : '';
  const message =
    members.length + unusable.length === 0
      ? `No ModelEndpoint in namespace ${namespace} matches spec.endpoints. A replica has one only while it serves`
      : `No selected endpoint can take traffic${idle}${withoutBackend}`;
  return condition('EndpointsResolved', 'False', { reason: 'NoEndpoints', message });
}

function acceptedBackends({ members }: Selection, { leftOut }: Layout): AcceptedBackend[] {
  return members.map((member) =>
    withoutUndefined({
      name: member.name,
      weight: leftOut.has(member) ? 0 : member.routeWeight,
      endpointWeight: member.weight,
      endpointGeneration: member.generation,
    }),
  );
}

function overflow({ leftOut }: Layout): Finding | undefined {
  if (leftOut.size === 0) return undefined;
  return {
    reason: 'TooManyBackends',
    message:
      `${plural(leftOut.size, 'endpoint')} can get no traffic: ${someNames([...leftOut].map(({ name }) => name))}. ` +
      `A route takes ${maxBackends} groups, each an outside endpoint or up to ${maxBackends} replicas on one cluster. ` +
      'Use fewer clusters, or split spec.endpoints between services',
  };
}

function holding(call: Call, status: 'False' | 'Unknown', finding: Finding): Report {
  return {
    resources: holdAll(call),
    ready: false,
    status: { address: stringAt(call.composite, 'status', 'address') },
    conditions: modelService.conditionTypes.map((type) => condition(type, status, finding)),
    ttlSeconds,
  };
}

/** Gives a model one URL, and reports the weights that the Gateway has really accepted for it. */
export function composeService(call: Call): Report {
  const { spec, invalid } = readSpec(modelService, call.composite);
  if (invalid) return holding(call, 'False', invalid);
  const { value: input, problems } = parse(routingInput.schema, call.input ?? {}, 'input');
  if (problems) return holding(call, 'False', { reason: 'InvalidSpec', message: describeProblems(problems) });

  const { name, namespace } = identityOf(call.composite);
  const gateways = call.lookups.find({ apiVersion: gatewayApiVersion, kind: 'Gateway', ...input.gateway });
  const selection = selectMembers(call.lookups, namespace, spec.endpoints);
  const layout = selection && layOut(call, selection.members);
  if (!gateways || !selection || !layout) {
    return holding(call, 'Unknown', {
      reason: 'Configuring',
      message: 'Waiting for Crossplane to fetch the endpoints',
    });
  }

  const [gateway] = gateways;
  const prefix = routePrefix(namespace, name);
  const observed = call.observed.get(routeKey);
  // With no backends the route stays and answers with errors, so that no broader route takes its callers.
  const route = httpRoute({ namespace }, input.gateway, prefix, { backendRefs: backendRefsOf(layout.hops) });
  const absence = gatewayProblem(gateway, input.gateway);
  const pending = whyNotAccepted(route, observed, layout);
  const [obstacle] = worstFirst([...(pending ? [pending] : []), ...whyNotFannedOut(layout)]);

  // What the route may still point at stays until the Gateway has moved on.
  const resources = new Map([...(pending ? holdAll(call) : []), ...layout.resources]);
  // A mistyped Gateway must not detach a route that works.
  const parentRefs = (gateway ? undefined : at(observed, 'spec', 'parentRefs')) ?? [input.gateway];
  resources.set(routeKey, {
    resource: { ...route, spec: { ...(route.spec as object), parentRefs } },
    ready: !absence && !pending,
  });

  const resolved = endpointsResolved(selection, namespace);
  const empty: Finding | undefined =
    resolved.status === 'True' ? undefined : { reason: 'NoEndpoints', message: resolved.message };
  const problem = absence ?? empty ?? obstacle ?? overflow(layout);
  const address = addressOf(gateway);
  const otherwise = problem?.reason === 'ClusterUnreachable' ? 'Unknown' : 'False';
  return {
    resources,
    ready: !problem,
    status: {
      address: address === undefined ? undefined : `${originOf(address)}/${namespace}/${name}`,
      backends: !absence && !pending && isFannedOut(layout) ? acceptedBackends(selection, layout) : undefined,
    },
    conditions: [resolved, trueUnless('RoutingReady', problem, 'RouteConfigured', otherwise)],
    ttlSeconds: (absence ?? obstacle)?.reason === 'Configuring' ? ttl.moving : ttlSeconds,
  };
}
