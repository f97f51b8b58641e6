import { type Finding, worstFirst } from '../../conditions/finding.ts';
import { bounded, joinClauses, someNames } from '../../conditions/message.ts';
import { fieldsAt, withoutUndefined } from '../../util/fields.ts';
import { countInRoutes, isUnreachable, isWithdrawn } from '../availability.ts';
import { canaryShareOf, endpointWeight } from '../endpoint.ts';
import { type Route, routesTo } from '../observe/routes.ts';
import type { StageFunction } from '../pass.ts';
import { abandonedCanaries, trafficWeights } from '../policy/traffic-weights.ts';
import type { Replica, Retirement } from '../replica.ts';

function isWaitingFor(route: Route, replica: Replica): boolean {
  const { name, endpoint, observedEndpoint, retirement } = replica;
  if (!endpoint || !route.selected.has(name)) return false;
  return (
    !route.hasAccepted(replica) ||
    (route.whyUnrouted(replica)?.reason === 'TooManyBackends' && !retirement) ||
    !observedEndpoint ||
    endpointWeight(endpoint) !== endpointWeight(observedEndpoint) ||
    canaryShareOf(endpoint) !== canaryShareOf(observedEndpoint)
  );
}

function whyNotAccepted(routes: readonly Route[], replicas: readonly Replica[]): Finding | undefined {
  const clauses = routes.flatMap((route) => {
    const names = replicas.filter((replica) => isWaitingFor(route, replica)).map(({ name }) => name);
    const why = route.problem === undefined ? '' : ` (${bounded(route.problem, 400)})`;
    return names.length > 0
      ? `ModelService ${route.name} has not had the weight of ${someNames(names)} accepted${why}`
      : [];
  });
  return clauses.length > 0 ? { reason: 'WaitingForRouting', message: joinClauses(clauses) } : undefined;
}

/**
 * A dark cluster's route can't drop one replica and keep another. If that replica were deleted, it could stop before the
 * route changes when the cluster returns, so it is parked until then.
 */
function retirementOf(replica: Replica, selecting: readonly Route[]): Retirement | undefined {
  const { retirement } = replica;
  const isStuckInRoute =
    isUnreachable(replica) && isWithdrawn(replica) && selecting.some((route) => route.sendsTo(replica));
  return retirement && !retirement.forced && isStuckInRoute ? { ...retirement, then: 'park' } : retirement;
}

/** Sets each endpoint's weight, and holds until the Gateway of every ModelService that selects it has accepted that. */
export const traffic: StageFunction = (pass, plan) => {
  const routes = routesTo(plan.replicas, pass.dependencies.services, pass.clock.now);
  const checked = plan.replicas.map((replica) => {
    const selecting = routes.filter(({ selected }) => selected.has(replica.name));
    return {
      ...replica,
      retirement: retirementOf(replica, selecting),
      routesInSync: selecting.every((route) => route.hasAccepted(replica)),
      unrouted: worstFirst(selecting.flatMap((route) => route.whyUnrouted(replica) ?? []))[0],
    };
  });
  const inRoutes = countInRoutes(checked);
  // A retiring replica loses its traffic once enough others are in the routes. It then keeps weight 0 even if that
  // count drops, because its own withdrawal changes the route and puts it out of sync for a moment.
  const losesTraffic = (replica: Replica): boolean =>
    replica.retirement !== undefined &&
    (isWithdrawn(replica) || !replica.observedEndpoint || inRoutes >= replica.retirement.minAvailable);

  const routed = checked.filter((replica) => replica.endpoint && !losesTraffic(replica));
  const { target, old, percentage, canaryShare } = trafficWeights(pass.spec, plan.goal, routed);
  const abandoned = abandonedCanaries(pass.spec, plan.goal, routed);
  const replicas = checked.map((replica) => {
    const { endpoint, upToDate } = replica;
    const weight = losesTraffic(replica) ? 0 : upToDate ? target : old;
    const spec = withoutUndefined({
      ...fieldsAt(endpoint, 'spec'),
      weight,
      canaryShare: upToDate && weight !== 0 ? canaryShare : undefined,
      ...abandoned.get(replica),
    });
    return { ...replica, endpoint: endpoint && { ...endpoint, spec } };
  });
  return { replicas, canaryWeight: percentage, hold: whyNotAccepted(routes, replicas) };
};
