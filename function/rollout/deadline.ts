import { digest } from '../util/digest.ts';
import { limitsOf } from './goal.ts';
import type { Pass, Plan } from './pass.ts';
import { hasDesiredSpec, type Replica } from './replica.ts';
import { isParked } from './roster.ts';

export type Activity = 'Starting' | 'RollingOut' | 'Draining' | 'Paused';

export const deadlineClock = 'progress/';

/** What the deployment is busy with, if anything. */
export function activityOf({ spec, stable }: Pass, plan: Plan): Activity | undefined {
  const replicas = plan.replicas.filter((replica) => !isParked(replica));
  if (replicas.some(({ eviction }) => eviction?.cause === 'drain')) return 'Draining';
  if (spec.paused || plan.resting === 'pause') return 'Paused';

  const isOpen =
    plan.state.rollout !== undefined && plan.state.rollout.aborted === undefined && spec.replicas > 0;
  const staying = replicas.filter(({ surplus, eviction }) => !surplus && !eviction);
  const isChanging = (replica: Replica): boolean =>
    replica.health.moving === 'RollingOut' || (replica.observed !== undefined && !hasDesiredSpec(replica));
  if ((isOpen && stable) || replicas.some(({ current }) => !current) || staying.some(isChanging))
    return 'RollingOut';
  if (isOpen || plan.shortfall || staying.some(({ health }) => health.moving)) return 'Starting';
  return staying.length < replicas.length ? 'Draining' : undefined;
}

/** It changes on real progress, and not with a pod that keeps crashing or a route that keeps failing. */
function milestones({ lead, spec }: Pass, { state, replicas }: Plan): string {
  const { maxSurge, maxUnavailable } = limitsOf(spec);
  return digest({
    revision: lead.revision,
    step: state.rollout?.step,
    verified: state.verified,
    retry: state.consumed.retry,
    limits: [maxSurge, maxUnavailable],
    leading: replicas.filter(({ current }) => current).map(({ name, health }) => [name, health.finished]),
    leaving: replicas.filter(({ surplus }) => surplus).length,
  });
}

/** Whether the deployment has been busy for the length of its deadline with nothing to show. */
export function hasPassedDeadline(
  pass: Pass,
  plan: Plan,
  activity: Activity | undefined,
  wasCutShort: boolean,
): boolean {
  const { spec, clocks } = pass;
  if (spec.paused || plan.resting === 'pause') return false;
  const leading = plan.replicas.filter(
    (replica) => replica.current && !replica.surplus && !replica.eviction && hasDesiredSpec(replica),
  );
  // A replica's own deadline is as long, and progress elsewhere must not hide it.
  const isStuck = leading.some(({ health }) => health.stall?.reason === 'ProgressDeadlineExceeded');
  if (!activity || plan.resting) return isStuck;

  const running = Object.keys(plan.state.clocks).find((name) => name.startsWith(deadlineClock));
  // A pass that was cut short knows too little to claim progress.
  const clock = (wasCutShort ? running : undefined) ?? `${deadlineClock}${milestones(pass, plan)}`;
  const latest = leading
    .flatMap(({ health }) => health.progressedAt ?? [])
    .sort()
    .at(-1);
  return clocks.hasRun(clock, spec.strategy.progressDeadlineSeconds, latest) || isStuck;
}
