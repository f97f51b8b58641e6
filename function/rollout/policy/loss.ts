/** A loss is the time from when a replica that served goes down, until it or a replacement serves again. */
import { hasServed } from '../../scheduling/claims.ts';
import { digest } from '../../util/digest.ts';
import { isLost } from '../availability.ts';
import type { Pass, Plan } from '../pass.ts';
import type { Replica } from '../replica.ts';
import { predecessorsOf } from '../state/predecessors.ts';
import { isRunning, type Timer, timerOf } from '../state/timers.ts';

/** The replicas that a loss is waiting for. What becomes of those on a drained or failed cluster is reported as that. */
export function awaitedReplicas(replicas: readonly Replica[]): Replica[] {
  return replicas.filter(
    (replica) =>
      !replica.retirement &&
      (replica.eviction?.cause ?? 'failure') === 'failure' &&
      (isLost(replica) || (predecessorsOf(replica).length > 0 && !hasServed(replica.desired))),
  );
}

/** One timer covers the whole loss, so that replacements which fail in their turn don't restart it. A retry does. */
export function lossTimer({ clock, spec }: Pass, { replicas, state }: Plan): Timer | undefined {
  const name = `loss/${digest({ retry: state.consumed.retry })}`;
  const awaited = awaitedReplicas(replicas);
  const goesOn = awaited.some(isLost) || (awaited.length > 0 && isRunning(clock, name));
  return goesOn ? timerOf(clock, name, spec.strategy.progressDeadlineSeconds) : undefined;
}
