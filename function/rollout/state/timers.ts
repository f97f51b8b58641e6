/**
 * Timers that outlast a pass. Reading one starts nothing: a timer runs only for as long as every pass returns it in
 * its plan, which stores its start time. So a timer ends, with no cleaning up, when its cause goes away.
 */
import { formatTime, secondsSince } from '../../kube/time.ts';

export interface Clock {
  /** Milliseconds since the epoch. */
  now: number;
  /** When each timer that the last pass stored was started, by name. Names are stored, so they must not change. */
  startTimes: ReadonlyMap<string, string>;
}

export interface Timer {
  name: string;
  startedAt: string;
  secondsLeft: number;
}

export function isRunning({ startTimes }: Clock, name: string): boolean {
  return startTimes.has(name);
}

/** The stored timer of that name, or else one that would start now. `restartedAt` is a later start, if it had one. */
export function timerOf(
  { now, startTimes }: Clock,
  name: string,
  seconds: number,
  restartedAt?: string,
): Timer {
  const stored = startTimes.get(name) ?? '';
  const startedAt = Number.isNaN(Date.parse(stored)) ? formatTime(now) : stored;
  const elapsed = Math.min(secondsSince(startedAt, now), secondsSince(restartedAt ?? startedAt, now));
  return { name, startedAt, secondsLeft: seconds - elapsed };
}

export function hasExpired(timer: Timer | undefined): boolean {
  return timer !== undefined && timer.secondsLeft <= 0;
}

/** How long until the next of them expires, or Infinity if none will. */
export function secondsToNextExpiry(timers: readonly Timer[]): number {
  return Math.min(...timers.filter((timer) => !hasExpired(timer)).map(({ secondsLeft }) => secondsLeft));
}
