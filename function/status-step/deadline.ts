import { formatTime, secondsSince } from '../kube/time.ts';
import { copiesDone } from '../readiness/counters.ts';
import type { Member } from './contract.ts';
import type { Clock } from './stored.ts';

function isOnTheClock({ ready, stalled, reason }: Member): boolean {
  return ready !== 'True' && !stalled && reason !== 'Paused' && reason !== 'Degraded';
}

/** Stalls each member that has made no progress for `seconds`. A new generation starts its clock again. */
export function applyDeadline(
  members: readonly Member[],
  stored: readonly Clock[],
  seconds: number,
  now: number,
): { members: Member[]; clocks: Clock[]; secondsLeft: number } {
  const before = new Map(stored.map((clock) => [clock.key, clock]));
  const clocks: Clock[] = [];
  let secondsLeft = Infinity;
  const judged = members.map((member): Member => {
    if (!isOnTheClock(member)) return member;
    const { key, subject } = member;
    const fresh = {
      key,
      since: formatTime(now),
      generation: subject?.metadata.generation,
      progress: copiesDone(member.verdict.copies),
    };
    const last = before.get(key);
    const isStill =
      last &&
      last.generation === fresh.generation &&
      last.progress >= fresh.progress &&
      !Number.isNaN(Date.parse(last.since));
    const clock = isStill ? last : fresh;
    clocks.push(clock);
    const left = seconds - secondsSince(clock.since, now);
    if (left > 0) {
      secondsLeft = Math.min(secondsLeft, left);
      return member;
    }
    const message = `no progress for ${seconds} seconds: ${member.message}`;
    return { ...member, stalled: true, reason: 'ProgressDeadlineExceeded', message };
  });
  return { members: judged, clocks, secondsLeft };
}
