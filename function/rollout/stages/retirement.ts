import { countInRoutes, isIdle, isWithdrawn } from '../availability.ts';
import type { Pass, StageFunction } from '../pass.ts';
import type { Replica, Retirement } from '../replica.ts';
import { restartTimer } from '../state/restarts.ts';
import { hasExpired, isRunning, type Timer, timerOf } from '../state/timers.ts';

interface Drain {
  /** `inRoutes`: Gateways may still send it requests. `draining`: it is finishing those that it has. */
  phase: 'inRoutes' | 'draining' | 'drained';
  /** Counts down `drainSeconds`. */
  timer?: Timer;
}

function drainOf({ clock, spec }: Pass, replica: Replica, { forced }: Retirement): Drain {
  const { name, observedEndpoint, routesInSync } = replica;
  if (isIdle(replica)) return { phase: 'drained' };
  const isOutOfRoutes = routesInSync === true || forced === true;
  const finalPhase = isOutOfRoutes ? 'drained' : 'inRoutes';
  if (!observedEndpoint) return { phase: finalPhase };

  // The timer's name has the endpoint's generation, so that a replica which gets traffic again must drain again.
  // A forced drain has a name of its own, because it starts early and must not count if the force is lifted.
  const timerName = `${forced ? 'cutoff' : 'drain'}/${name}/${observedEndpoint.metadata.generation ?? 0}`;
  if (!isWithdrawn(replica) || !(isOutOfRoutes || isRunning(clock, timerName))) return { phase: 'inRoutes' };
  const timer = timerOf(clock, timerName, spec.strategy.drainSeconds);
  return { phase: hasExpired(timer) ? finalPhase : 'draining', timer };
}

/** Deletes or restarts each retiring replica, once the routes have dropped it and its requests have had time to end. */
export const retirement: StageFunction = (pass, plan) => {
  const inRoutes = countInRoutes(plan.replicas);
  const timers: Timer[] = [];
  let { waitingFor } = plan;
  const replicas = plan.replicas.flatMap((replica): Replica[] => {
    const { retirement } = replica;
    if (!retirement || retirement.then === 'park') return [replica];
    const { phase, timer } = drainOf(pass, replica, retirement);
    if (timer) timers.push(timer);
    if (phase === 'draining') waitingFor ??= 'timer';
    // Another replica may have failed while this one drained, so the minimum is checked once more.
    if (phase !== 'drained' || (inRoutes < retirement.minAvailable && !isIdle(replica))) return [replica];
    if (retirement.then === 'delete') return [];
    timers.push(restartTimer(pass.clock, replica));
    const desired = retirement.then.restart;
    return [{ ...replica, desired, endpoint: undefined, retirement: undefined, upToDate: true }];
  });
  return { replicas, waitingFor, timers };
};
