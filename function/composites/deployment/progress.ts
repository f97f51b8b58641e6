/** The Progressing and Stalled conditions. */
import { annotation } from '../../api/labels.ts';
import { condition, type Finding, worstFirst } from '../../conditions/finding.ts';
import { bounded } from '../../conditions/message.ts';
import { isPodFailure } from '../../conditions/reasons.ts';
import type { Condition } from '../../kube/condition.ts';
import { hasJustCrashed } from '../../rollout/availability.ts';
import { replicasOnTarget } from '../../rollout/policy/deadline.ts';
import { canarySteps } from '../../rollout/policy/goal.ts';
import { awaitedReplicas } from '../../rollout/policy/loss.ts';
import { hasDesiredSpec } from '../../rollout/replica-spec.ts';
import { aggregateReplicas } from '../../rollout/replica.ts';
import type { PassResult } from '../../rollout/run.ts';
import { type Decision, isHold } from './decision.ts';
import { countReady, type Summary } from './summary.ts';

/** Names what a change that has passed its deadline is waiting for, or the failure that has brought it forward. */
export function deadlineExceeded(
  { pass, plan, outcomes }: PassResult,
  { replicas, notReady }: Summary,
): Finding {
  const failing = aggregateReplicas(replicasOnTarget(plan), ({ health: { stall } }) =>
    isPodFailure(stall?.reason) ? stall : undefined,
  );
  if (failing) return { ...failing, message: bounded(failing.message, 800) };
  const stages = outcomes.flatMap(({ result, finding }) =>
    result !== 'continued' && result !== 'skipped' && finding ? finding : [],
  );
  const onTarget = replicas.filter(({ upToDate, surplus }) => upToDate && !surplus);
  const unready = aggregateReplicas(onTarget, ({ health }) => health.unready);
  const causes = [unready, ...worstFirst(stages), plan.shortfall].flatMap((cause) => cause?.message ?? []);
  const fallback =
    causes.length > 0 ? undefined : aggregateReplicas(replicas, (replica) => notReady.get(replica));
  const seconds = pass.spec.strategy.progressDeadlineSeconds;
  const details = [...new Set(causes), fallback?.message].flatMap((text) => (text ? bounded(text, 600) : []));
  return {
    reason: 'ProgressDeadlineExceeded',
    message: bounded([`No progress for ${seconds} seconds`, ...details].join('. '), 800),
  };
}

function lastingLoss({ pass, plan, hasLastingLoss }: PassResult): Finding | undefined {
  if (!hasLastingLoss) return undefined;
  const why = aggregateReplicas(awaitedReplicas(plan.replicas), ({ health }) => health.unready);
  const clauses = [
    `At every moment for ${pass.spec.strategy.progressDeadlineSeconds} seconds, some replica that had served has been down`,
    ...[why, plan.shortfall].flatMap((finding) => (finding ? bounded(finding.message, 380) : [])),
  ];
  return { reason: 'ReplicasLost', message: clauses.join('. ') };
}

function aborted({ pass, plan, activity }: PassResult): Finding | undefined {
  const cause = plan.state.rollout?.aborted;
  if (cause === undefined) return undefined;
  const { stable, latest } = pass;
  const course = stable
    ? `replicas ${activity ? 'are returning' : 'have returned'} to stable revision ${stable.id}`
    : 'there is no stable revision to return to';
  const obstacle =
    activity && plan.shortfall ? ` They have nowhere to go: ${bounded(plan.shortfall.message, 400)}.` : '';
  return {
    reason: 'RolloutAborted',
    message: `Revision ${latest.id} was aborted, and ${course}.${obstacle} Change the template, or fix the cause and give the annotation ${annotation.retry} a new value. At the time: ${cause}`,
  };
}

/** A replica that is about to be updated or removed doesn't count. Without a pass we can't tell which those are. */
function replicaStalls({ replicas }: Summary, result?: PassResult): Finding | undefined {
  return aggregateReplicas(replicas, (replica) => {
    const staysAsItIs = replica.upToDate || result?.activity === 'Paused';
    const counts = !result || (staysAsItIs && !replica.eviction && !replica.surplus);
    // One that has just gone down will be replaced, so it needs a person only if its time comes and that fails.
    const { stall, breakdown } = replica.health;
    return counts && hasDesiredSpec(replica)
      ? (stall ?? (hasJustCrashed(replica) ? undefined : breakdown))
      : undefined;
  });
}

function whyPassStalled(result: PassResult, summary: Summary): Finding | undefined {
  const failures = result.outcomes.flatMap(({ stage, result: how, finding }): Finding[] => {
    if (how !== 'failed' || !finding) return [];
    // A check that failed stalls the deployment only while it keeps a revision from its traffic.
    const isIdleCheck = stage.reports === 'Verified' && !result.plan.goal.unverified;
    if (isIdleCheck && finding.reason !== 'InvalidSpec') return [];
    return [finding.reason === 'VerificationFailed' ? { ...finding, reason: 'RolloutBlocked' } : finding];
  });
  const [failure] = worstFirst(failures);
  return (
    aborted(result) ??
    // A stage's failure comes with advice, which a loss must not hide.
    (failure ? undefined : lastingLoss(result)) ??
    (failure?.reason === 'ReplicasLost' ? failure : undefined) ??
    replicaStalls(summary, result) ??
    failure ??
    (result.pastDeadline ? deadlineExceeded(result, summary) : undefined)
  );
}

/** What needs a person, if anything does. */
export function whyStalled(decision: Decision, summary: Summary): Finding | undefined {
  if (!isHold(decision)) return whyPassStalled(decision, summary);
  return decision.cause.reason === 'InvalidSpec' ? decision.cause : replicaStalls(summary);
}

function describePause({ pass, plan }: PassResult): string {
  if (pass.spec.paused) return 'spec.paused is true';
  const step = plan.state.rollout?.step ?? 0;
  const duration = canarySteps(pass.spec)[step]?.pause?.duration;
  const length = typeof duration === 'number' ? `${duration}s` : duration;
  const until = `the annotation ${annotation.promote} gets a new value`;
  return `Canary step ${step} holds weight ${plan.goal.canaryWeight ?? 0} ${length === undefined ? 'until' : `for ${length}, or until`} ${until}`;
}

export function progressing(
  summary: Summary,
  result: PassResult | undefined,
  stall: Finding | undefined,
): Condition {
  if (stall) return condition('Progressing', 'False', stall);
  if (!result)
    return condition('Progressing', 'Unknown', summary.shortfall ?? { reason: 'Scheduling', message: '' });
  const { activity } = result;
  if (!activity)
    return condition('Progressing', 'False', { reason: 'Complete', message: 'No change is under way' });
  if (activity === 'Paused')
    return condition('Progressing', 'False', { reason: activity, message: describePause(result) });
  return condition('Progressing', 'True', {
    reason: activity,
    message: `${countReady(summary)} of ${summary.wanted} replicas are ready on the current template`,
  });
}
