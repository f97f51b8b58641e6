import { isRejection } from '../scheduling/rejection.ts';
import { chooseToRemove } from '../scheduling/scale-down.ts';
import type { Goal } from './goal.ts';
import type { Pass } from './pass.ts';
import { endpointWeight, type Replica, revisionOn, withheldAs } from './replica.ts';

export function isWithdrawn({ observedEndpoint }: Replica): boolean {
  return endpointWeight(observedEndpoint) === 0;
}

/** It answers, and we are not keeping traffic from it for a reason of its own. */
export function canServe(replica: Replica): boolean {
  return replica.health.serving === 'True' && withheldAs(replica) === undefined;
}

/** Taking it down would cost nothing: its engines are down already, or it has never had traffic. */
export function isIdle(replica: Replica): boolean {
  const { health, observed, observedEndpoint } = replica;
  const hasNoStatus = observed?.status === undefined;
  return health.down || (!observedEndpoint && (hasNoStatus || withheldAs(replica) !== undefined));
}

export function isUnreachable({ health }: Replica): boolean {
  return health.unready?.reason === 'ClusterUnreachable';
}

/** It is kept only because its cluster can't be reached, and every route has dropped it. */
export function isParked(replica: Replica): boolean {
  const { departure, confirmed, observedEndpoint } = replica;
  return departure?.then === 'park' && confirmed === true && (isWithdrawn(replica) || !observedEndpoint);
}

/** The replicas that can serve and are not on their way out. The budget is counted in these. */
export function countServing(replicas: readonly Replica[]): number {
  return replicas.filter((replica) => canServe(replica) && !replica.departure).length;
}

/** Higher is better. A withdrawn replica ranks low, so that successive passes choose the same one. */
function worth(replica: Replica): number {
  if (isIdle(replica)) return 0;
  if (!canServe(replica)) return 1;
  if (isWithdrawn(replica) || !replica.observedEndpoint) return 2;
  return replica.health.unready ? 3 : 4;
}

export function worstOf(
  replicas: readonly Replica[],
  count: number,
  isPreferred: (replica: Replica) => boolean = () => false,
): Replica[] {
  return chooseToRemove(replicas, count, (replica) => 2 * worth(replica) + Number(isPreferred(replica)));
}

export function without<T>(all: readonly T[], removed: readonly T[]): T[] {
  const gone = new Set(removed);
  return all.filter((item) => !gone.has(item));
}

export function fitsLead({ refit }: Replica): boolean {
  return refit !== undefined && !isRejection(refit);
}

/** Each replica's part in reaching the goal. Lists of those that may go are in the order to take them. */
export interface Roster {
  /** On the lead, and wanted. */
  leading: Replica[];
  /** On another revision, and wanted for now. */
  others: Replica[];
  /** Still to be changed into, or exchanged for, a replica of the lead. */
  outgoing: Replica[];
  /** Something has been placed in their stead, or the goal has shrunk. */
  surplus: Replica[];
  /** Evicted, with nothing in their stead. */
  stranded: Replica[];
}

export function rosterOf({ stable }: Pass, goal: Goal, replicas: readonly Replica[]): Roster {
  const evicted = replicas.filter(({ eviction }) => eviction);
  const onLead = replicas.filter(({ eviction, current }) => !eviction && current);
  const rest = replicas.filter(({ eviction, current }) => !eviction && !current);

  const extra = worstOf(onLead, onLead.length - goal.count);
  const leading = without(onLead, extra);
  const isStable = ({ desired }: Replica): boolean => revisionOn(desired) === stable?.revision;
  // One that can't be changed where it is has to be replaced in any case, so it is the one to give up.
  const ranked = worstOf(rest, rest.length, goal.others > 0 ? isStable : fitsLead);
  const unwanted = ranked.slice(0, Math.max(0, rest.length - goal.others));
  const others = ranked.slice(unwanted.length);

  const lacking = goal.count - leading.length;
  const replaced = unwanted.slice(0, Math.max(0, unwanted.length - lacking));
  const outgoing = unwanted.slice(replaced.length);
  const uncovered = lacking - outgoing.length + goal.others - others.length;
  const covered = worstOf(evicted, evicted.length - uncovered);
  return {
    leading,
    others,
    outgoing,
    surplus: [...covered, ...replaced, ...extra],
    stranded: worstOf(without(evicted, covered), uncovered),
  };
}
