/**
 * Remembers that we have restarted a replica. Crossplane reads replicas from a cache, so for a while it may still
 * show the replica as it was: serving, and without the `restarting` annotation. We would give it traffic again.
 */
import type { Replica } from '../replica.ts';
import { type Clock, isRunning, type Timer, timerOf } from './timers.ts';

/** After this long, a restart that still doesn't show is taken never to have been written. */
const cacheLagSeconds = 60;

/** It is named for the generation that we restarted, so it ends as soon as Crossplane shows a later one. */
export function restartTimer(clock: Clock, { name, observed }: Replica): Timer {
  return timerOf(clock, `restart/${name}/${observed?.metadata.generation ?? 0}`, cacheLagSeconds);
}

/** The timer of a restart that an earlier pass made, if the replica is still read as it was before that. */
export function unseenRestart(clock: Clock, replica: Replica): Timer | undefined {
  const timer = restartTimer(clock, replica);
  return isRunning(clock, timer.name) ? timer : undefined;
}
