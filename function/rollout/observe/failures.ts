/** Finds the replicas that have failed, and pairs each with its replacement. stages/healing.ts places those. */
import { secondsSince } from '../../kube/time.ts';
import { hasServed, isOvercommitted, poolNamesOf } from '../../scheduling/claims.ts';
import { perObject } from '../../util/memo.ts';
import { isLost } from '../availability.ts';
import type { Pass } from '../pass.ts';
import { revisionOn } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';
import { predecessorsOf, uidOf, withPredecessors } from '../state/predecessors.ts';
import { hasExpired, type Timer, timerOf } from '../state/timers.ts';

/** A replacement that has served for this long without a break has made up for the failures before it. */
const recoveredSeconds = 3600;

const finishedRevisions = perObject(
  (replicas: readonly Replica[]) =>
    new Set(replicas.filter(({ health }) => health.finished).map(({ observed }) => revisionOn(observed))),
);

/** Whether some replica has been fully ready on the revision that this one has. If none has, it may be at fault. */
export function hasRevisionWorked(
  { stable }: Pass,
  replicas: readonly Replica[],
  { desired }: Replica,
): boolean {
  const id = revisionOn(desired);
  return id === stable?.id || finishedRevisions(replicas).has(id);
}

/** A replica in a pool that has shrunk may never get a node, so there even a start counts as being down. */
function isDownInShrunkPool({ dependencies }: Pass, { observed, health, cluster }: Replica): boolean {
  const { pools = [], usage = [] } = dependencies.clusters.get(cluster) ?? {};
  if (!observed || !health.down) return false;
  return pools.some((pool) => poolNamesOf(observed).includes(pool.name) && isOvercommitted(pool, usage));
}

function downTimer(pass: Pass, replica: Replica): Timer | undefined {
  const isDown = isLost(replica) || isDownInShrunkPool(pass, replica);
  return isDown && !replica.health.isStale
    ? timerOf(pass.clock, `down/${replica.name}`, pass.spec.strategy.failoverAfterSeconds)
    : undefined;
}

/** A replica that its cluster refuses, or that waits for its cache, reports no deadline of its own. */
function hasMissedDeadline({ spec, clock }: Pass, { health, observed, desired }: Replica): boolean {
  if (health.stall?.reason === 'ProgressDeadlineExceeded') return true;
  if (!health.moving || health.isStale || (hasServed(desired) && !health.progressedAt)) return false;
  const since = health.progressedAt ?? observed?.metadata.creationTimestamp;
  return secondsSince(since, clock.now) >= spec.strategy.progressDeadlineSeconds;
}

function deservesAnotherCluster(pass: Pass, replicas: readonly Replica[], replica: Replica): boolean {
  const { spec, stable, target } = pass;
  // The user has said what a missed deadline in a rollout should do instead.
  const aborts = spec.strategy.progressDeadlineAbort && replica.upToDate && stable && stable !== target;
  return !aborts && hasMissedDeadline(pass, replica) && hasRevisionWorked(pass, replicas, replica);
}

/** How long a replacement has been serving. It is read when the replacement goes down, so a settled one never changes. */
function upTimer({ clock }: Pass, replica: Replica): Timer | undefined {
  return predecessorsOf(replica).length > 0
    ? timerOf(clock, `up/${replica.name}`, recoveredSeconds)
    : undefined;
}

/** A replacement becomes an ordinary replica on a retry, if what it replaces recovers, or if it has served for long. */
function withPredecessorsChecked(pass: Pass, recovered: ReadonlySet<string>, replica: Replica): Replica {
  const isOver =
    pass.isRetried ||
    predecessorsOf(replica).some(({ uid }) => recovered.has(uid)) ||
    (replica.health.serving === 'False' && hasExpired(upTimer(pass, replica)));
  return isOver ? withPredecessors(replica, []) : replica;
}

/** Evicts each replica that has a replacement, so that the goal counts the replacement in its place. */
function withReplacedEvicted(replicas: readonly Replica[]): Replica[] {
  const superseded = new Map<string, boolean>();
  for (const replacement of replicas) {
    const predecessors = predecessorsOf(replacement);
    for (const [position, { uid }] of predecessors.entries()) {
      const isDone = replacement.health.serving === 'True' || position < predecessors.length - 1;
      superseded.set(uid, isDone || superseded.get(uid) === true);
    }
  }
  return replicas.map((replica) =>
    !replica.eviction && superseded.has(uidOf(replica))
      ? { ...replica, eviction: { cause: 'failure', superseded: superseded.get(uidOf(replica)) } }
      : replica,
  );
}

/** Fills in `failure`, and the `eviction` of those that are being replaced. `inspected` have been through `inspectReplica`. */
export function findFailures(
  pass: Pass,
  inspected: readonly Replica[],
): { replicas: Replica[]; timers: Timer[] } {
  const timers: Timer[] = [];
  const judged = inspected.map((replica): Replica => {
    const down = downTimer(pass, replica);
    if (down) timers.push(down);
    if (hasExpired(down)) return { ...replica, failure: 'down' };
    return deservesAnotherCluster(pass, inspected, replica) ? { ...replica, failure: 'deadline' } : replica;
  });
  const recovered = new Set(
    judged.filter(({ health, failure }) => health.serving === 'True' && !failure).map(uidOf),
  );
  const replicas = judged.map((replica) => withPredecessorsChecked(pass, recovered, replica));
  const up = replicas
    .filter(({ health }) => health.serving !== 'False')
    .flatMap((replica) => upTimer(pass, replica) ?? []);
  return { replicas: withReplacedEvicted(replicas), timers: [...timers, ...up] };
}
