/** What an edit would do. This is also the shape of `verdict` in the JSON output. */
import { withoutUndefined } from '../../../util/fields.ts';
import type { Frame, ReplicaView, Timeline } from '../rollouts/timeline.ts';

/** Worst first. */
const outcomes = ['blocked', 'aborted', 'pauses', 'completes'] as const;

export type Outcome = (typeof outcomes)[number];

export interface Suppositions {
  loadSeconds: number;
  neverStarts: boolean;
}

export interface Change {
  action: 'restarted' | 'resized' | 'replaced' | 'moved' | 'deleted' | 'added';
  replica: string;
  cluster: string;
  /** What took its place, if it was replaced or moved. */
  successor?: { replica: string; cluster: string };
}

/** On one deployment. */
export interface Effect {
  namespace: string;
  name: string;
  outcome: Outcome;
  reason: string;
  message?: string;
  /** Until its last change. */
  seconds: number;
  /** A stall that ended by itself. */
  passingStall?: { seconds: number; reason: string };
  wanted: number;
  servingBefore: number;
  fewestServing: number;
  servingAfter: number;
  /** How long some of its service's requests had nothing to answer them. */
  errorSeconds: number;
  changes: Change[];
}

/** An edited resource of another kind that the edit leaves unready. */
export interface Unready {
  kind: string;
  namespace?: string;
  name: string;
  reason: string;
  message: string;
}

export interface Verdict extends Suppositions {
  outcome: Outcome;
  deployments: Effect[];
  unready: Unready[];
}

/** The uids of a replica's pods. */
type PodsOf = (replica: string) => { before: readonly string[]; after: readonly string[] };

function outcomeOf({ stalled, reason }: Frame): Outcome {
  if (stalled) return reason === 'RolloutAborted' ? 'aborted' : 'blocked';
  return reason === 'Paused' ? 'pauses' : 'completes';
}

function changesBetween(first: Frame, last: Frame, podsOf: PodsOf): Change[] {
  const isIn = ({ replicas }: Frame, { name }: ReplicaView): boolean =>
    replicas.some((each) => each.name === name);
  const identify = ({ name, cluster }: ReplicaView) => ({ replica: name, cluster });

  const inPlace = first.replicas
    .filter((replica) => isIn(last, replica))
    .flatMap((replica): Change[] => {
      const { before, after } = podsOf(replica.name);
      const kept = before.filter((uid) => after.includes(uid)).length;
      if (kept === before.length && kept === after.length) return [];
      const action = kept < before.length && kept < after.length ? 'restarted' : 'resized';
      return [{ action, ...identify(replica) }];
    });

  const arrivals = last.replicas.filter((replica) => !isIn(first, replica));
  const take = (fits: (arrival: ReplicaView) => boolean): ReplicaView | undefined => {
    const position = arrivals.findIndex(fits);
    return position < 0 ? undefined : arrivals.splice(position, 1)[0];
  };
  // Successors on the same cluster are paired first, so that nothing is said to move that needn't have.
  const departures = first.replicas
    .filter((replica) => !isIn(last, replica))
    .map((replica) => ({ replica, neighbour: take(({ cluster }) => cluster === replica.cluster) }))
    .map(({ replica, neighbour }): Change => {
      const successor = neighbour ?? take(() => true);
      if (!successor) return { action: 'deleted', ...identify(replica) };
      return {
        action: neighbour ? 'replaced' : 'moved',
        ...identify(replica),
        successor: identify(successor),
      };
    });
  return [
    ...inPlace,
    ...departures,
    ...arrivals.map((each): Change => ({ action: 'added', ...identify(each) })),
  ];
}

export function effectOf({ namespace, name, frames }: Timeline, podsOf: PodsOf): Effect {
  const [start, last] = [frames[0], frames.at(-1)];
  if (!start || !last) throw new Error(`nothing was recorded of ${namespace}/${name}`);
  const stall = last.stalled ? undefined : frames.find(({ stalled, seconds }) => stalled && seconds > 0);
  const errorSeconds = frames.reduce(
    (total, { traffic, seconds }, index) =>
      total + (traffic?.errors ? (frames[index + 1]?.seconds ?? seconds) - seconds : 0),
    0,
  );
  // A deployment that the edit creates is first seen with its replicas.
  const isNew =
    start.replicas.every((replica) => podsOf(replica.name).before.length === 0) &&
    start.reason === 'Starting';
  const first = isNew ? { ...start, replicas: [] } : start;
  return withoutUndefined({
    namespace,
    name,
    outcome: outcomeOf(last),
    reason: last.reason,
    message: last.message,
    seconds: last.seconds,
    passingStall: stall && { seconds: stall.seconds, reason: stall.reason },
    wanted: last.wanted,
    servingBefore: first.serving,
    fewestServing: frames.reduce((fewest, { serving }) => Math.min(fewest, serving), Infinity),
    servingAfter: last.serving,
    errorSeconds,
    changes: changesBetween(first, last, podsOf),
  });
}

export function verdictOf(suppositions: Suppositions, deployments: Effect[], unready: Unready[]): Verdict {
  const worst = outcomes.find((outcome) => deployments.some((effect) => effect.outcome === outcome));
  return {
    outcome: unready.length > 0 ? 'blocked' : (worst ?? 'completes'),
    ...suppositions,
    deployments,
    unready,
  };
}
