import { maxWeight } from '../../api/model-endpoint.ts';
import type { Finding } from '../../conditions/finding.ts';
import { bounded, joinClauses, someNames } from '../../conditions/message.ts';
import { fieldsAt, withoutUndefined } from '../../util/fields.ts';
import type { Pass, Plan, StageFunction } from '../pass.ts';
import { endpointWeight, type Replica } from '../replica.ts';
import { canServe, isWithdrawn } from '../roster.ts';
import { type Route, routesTo } from '../routes.ts';
import { endpointProblem } from './endpoints.ts';

/** With a canary in the strategy endpoints always have this weight, so that a step changes only the canaries'. */
const baseWeight = 1000;

/** The replicas that are known to take traffic, and are staying. Nothing goes on the strength of any others. */
export function countCarrying(replicas: readonly Replica[]): number {
  return replicas.filter(
    (replica) =>
      canServe(replica) &&
      replica.confirmed === true &&
      !replica.departure &&
      !replica.health.behind &&
      !isWithdrawn(replica) &&
      endpointWeight(replica.endpoint) !== 0 &&
      !endpointProblem(replica),
  ).length;
}

/** The weights of the lead's endpoints and of the others', and the percentage that they give the lead. */
function split(
  { spec }: Pass,
  { goal }: Plan,
  routed: readonly Replica[],
): { lead?: number; others?: number; percentage?: number } {
  if (!spec.strategy.canary) return {};
  const canaries = routed.filter((replica) => replica.current && canServe(replica)).length;
  const others = routed.filter(({ current }) => !current);
  const even = { lead: baseWeight, others: baseWeight };
  if (!goal.weight || canaries === 0)
    return { ...even, percentage: goal.weight === undefined ? undefined : 0 };
  if (others.length === 0) return { ...even, percentage: 100 };
  // Beside endpoints that still have the default weight of 1, a canary would get nearly everything.
  if (
    others.some(({ observedEndpoint }) => observedEndpoint && endpointWeight(observedEndpoint) === undefined)
  )
    return { lead: 0, others: baseWeight, percentage: 0 };

  // Canaries get no more than the share that those serving can carry.
  const percentage = Math.min(goal.weight, (100 * canaries) / spec.replicas);
  if (percentage === 100) return { lead: baseWeight, others: 0, percentage };
  const lead = Math.round((baseWeight * percentage * others.length) / ((100 - percentage) * canaries));
  return { lead: Math.min(maxWeight, Math.max(1, lead)), others: baseWeight, percentage };
}

function whyUnapplied(routes: readonly Route[], replicas: readonly Replica[]): Finding | undefined {
  const pending = replicas.filter(
    ({ endpoint, observedEndpoint, confirmed }) =>
      endpoint &&
      (!confirmed || !observedEndpoint || endpointWeight(endpoint) !== endpointWeight(observedEndpoint)),
  );
  const clauses = routes.flatMap((route) => {
    const names = pending.map(({ name }) => name).filter((name) => route.selected.has(name));
    const why = route.trouble === undefined ? '' : ` (${bounded(route.trouble, 400)})`;
    return names.length > 0
      ? `ModelService ${route.name} has not had the weight of ${someNames(names)} accepted${why}`
      : [];
  });
  return clauses.length > 0 ? { reason: 'WaitingForRouting', message: joinClauses(clauses) } : undefined;
}

/** Sets each endpoint's weight, and holds until every ModelService that selects it has had that accepted. */
export const traffic: StageFunction = (pass, plan) => {
  const routes = routesTo(plan.replicas, pass.own.services);
  const checked = plan.replicas.map((replica) => ({
    ...replica,
    confirmed: routes.every((route) => !route.selected.has(replica.name) || route.confirms(replica)),
  }));
  const carrying = countCarrying(checked);
  // Once withdrawn it stays so: its own withdrawal leaves the route unconfirmed for a while.
  const isLeaving = (replica: Replica): boolean =>
    replica.departure !== undefined &&
    (isWithdrawn(replica) || !replica.observedEndpoint || carrying >= replica.departure.floor);

  const shares = split(
    pass,
    plan,
    checked.filter((replica) => replica.endpoint && !isLeaving(replica)),
  );
  const replicas = checked.map((replica) => {
    const { endpoint, current } = replica;
    const weight = isLeaving(replica) ? 0 : current ? shares.lead : shares.others;
    const spec = withoutUndefined({ ...fieldsAt(endpoint, 'spec'), weight });
    return { ...replica, endpoint: endpoint && { ...endpoint, spec } };
  });
  return { replicas, weight: shares.percentage, hold: whyUnapplied(routes, replicas) };
};
