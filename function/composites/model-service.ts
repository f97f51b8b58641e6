import { modelService } from '../api/model-service.ts';
import { describeProblems, parse } from '../api/parse.ts';
import { routingInput } from '../api/routing-input.ts';
import type { Call } from '../composition/contract.ts';
import { identityOf, readSpec, type Report, withWarning } from '../composition/handler.ts';
import { held, holdAll } from '../composition/hold.ts';
import { condition, type Finding, trueUnless } from '../conditions/finding.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import { readClusterRoutes } from '../routing/cluster-route.ts';
import { selectEndpoints } from '../routing/endpoints.ts';
import { canAttach, serviceAddress } from '../routing/listener.ts';
import { lookUpEndpoints, lookUpGateway, lookUpLocations } from '../routing/lookups.ts';
import { modelNameAmong } from '../routing/model-name.ts';
import { planRoute, routeKey } from '../routing/route-plan.ts';
import { plannedRoutes, routeResources } from '../routing/route-resources.ts';
import { serviceRoute, withObservedParents } from '../routing/service-route.ts';
import {
  acceptedBackends,
  endpointsResolved,
  gatewayProblem,
  inexactShares,
  tooManyBackends,
  whyNotAccepted,
  worstRouteProblem,
} from '../routing/service-status.ts';
import { summaryOf } from '../routing/service-summary.ts';
import { stringAt } from '../util/fields.ts';

/** Crossplane 2.3 does not watch the endpoints that we look up, so this bounds how long a dead one stays in the route. */
const ttlSeconds = 10;

/** Nothing is written when a new cluster route comes of age, so only this timer puts it to use. */
const movingSeconds = 1;

const idleTimeoutIgnored: Finding = {
  reason: 'UnsupportedField',
  message:
    'spec.timeouts.idle is not applied, because an HTTPRoute has no such setting. Set it on the Gateway',
};

function holding(call: Call, status: 'False' | 'Unknown', finding: Finding): Report {
  return {
    resources: holdAll(call),
    ready: false,
    status: {
      address: stringAt(call.composite, 'status', 'address'),
      model: stringAt(call.composite, 'status', 'model'),
    },
    conditions: modelService.conditionTypes.map((type) => condition(type, status, finding)),
    ttlSeconds,
  };
}

function composeRoutes(call: Call): Report {
  const { spec, invalid } = readSpec(modelService, call.composite);
  if (invalid) return holding(call, 'False', invalid);
  const { value: input, problems } = parse(routingInput.schema, call.input ?? {}, 'input');
  if (problems) return holding(call, 'False', { reason: 'InvalidSpec', message: describeProblems(problems) });

  const service = identityOf(call.composite);
  const gateways = lookUpGateway(call.lookups, input.gateway);
  const matches = lookUpEndpoints(call.lookups, service.namespace, spec.endpoints);
  const selection = matches && selectEndpoints(spec.endpoints, matches);
  const routes = readClusterRoutes(call);
  const locations =
    selection && lookUpLocations(call.lookups, service.namespace, selection.endpoints, routes);
  if (!gateways || !selection || !locations) {
    return holding(call, 'Unknown', {
      reason: 'Configuring',
      message: 'Waiting for Crossplane to fetch the endpoints',
    });
  }

  const [gateway] = gateways;
  const observed = call.observed.get(routeKey);
  const plan = planRoute(call, selection.endpoints, locations, routes, addressOf(gateway));
  const route = serviceRoute(service, input, plan.current.backends, spec.timeouts?.request);
  const noGateway = gatewayProblem(gateway, input);
  const notAccepted = whyNotAccepted(route, observed, plan);
  const isAccepted = !noGateway && !notAccepted;

  const clusterRoutes = plannedRoutes(service, plan, locations, input, !notAccepted);
  const resources = routeResources(call, plan, clusterRoutes, !notAccepted);
  // If the input names a Gateway or a listener that does not exist, a route that works stays attached to its current one.
  const attached =
    gateway && canAttach(gateway, input.listener) ? route : withObservedParents(route, observed);
  resources.set(routeKey, {
    resource: plan.isHeld && observed ? held(observed) : attached,
    ready: isAccepted,
  });

  const resolved = endpointsResolved(spec.endpoints, selection, service.namespace);
  const noEndpoints: Finding | undefined =
    resolved.status === 'True' ? undefined : { reason: 'NoEndpoints', message: resolved.message };
  const routeProblem = worstRouteProblem(notAccepted, plan, clusterRoutes);
  const problem = noGateway ?? noEndpoints ?? routeProblem ?? tooManyBackends(plan);
  const otherwise = problem?.reason === 'ClusterUnreachable' ? 'Unknown' : 'False';
  const { model, warning: namesDiffer } = modelNameAmong(selection.endpoints);
  const report = {
    resources,
    ready: !problem,
    status: {
      address: serviceAddress(service, input, gateway),
      model,
      backends: isAccepted ? acceptedBackends(selection, plan) : undefined,
    },
    conditions: [resolved, trueUnless('RoutingReady', problem, 'RouteConfigured', otherwise)],
    ttlSeconds: [...routes.values()].some(({ isNew }) => isNew) ? movingSeconds : ttlSeconds,
  };
  const ignored = spec.timeouts?.idle === undefined ? undefined : idleTimeoutIgnored;
  return withWarning(
    withWarning(withWarning(report, 'EndpointsResolved', ignored), 'RoutingReady', inexactShares(plan)),
    'EndpointsResolved',
    namesDiffer,
  );
}

/** Gives a model one URL, and reports the weights that the Gateway has really accepted for it. */
export function composeService(call: Call): Report {
  const report = composeRoutes(call);
  const summary = { resource: summaryOf(call.composite), ready: true };
  return { ...report, resources: new Map([...report.resources, ['summary', summary]]) };
}
