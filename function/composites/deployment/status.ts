import { modelDeployment, type ModelDeploymentStatus } from '../../api/model-deployment.ts';
import { ttl } from '../../composition/contract.ts';
import { readStored, type Report } from '../../composition/handler.ts';
import { condition, type Finding, stalledCondition } from '../../conditions/finding.ts';
import { type Condition, conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { OwnThings } from '../../rollout/fleet.ts';
import { revisionOn } from '../../rollout/replica.ts';
import type { Result } from '../../rollout/run.ts';
import { at, stringAt, withoutUndefined } from '../../util/fields.ts';
import {
  countReady,
  replicasReady,
  replicasScheduled,
  replicasServing,
  type Summary,
} from './availability.ts';
import { type Decision, isHold } from './decision.ts';
import { progressing, whyStalled } from './progress.ts';
import { stageConditions } from './stage-conditions.ts';

/** A condition that was once sent stays for ever, so it is kept true after the reference is removed. */
function cacheResolved(composite: KubeObject, own: OwnThings | undefined): Condition[] {
  const type = 'ModelCacheResolved';
  const name = cacheNameIn(composite);
  if (name === undefined) {
    return conditionOf(composite, type)
      ? [condition(type, 'True', { reason: type, message: 'No cache is referenced' })]
      : [];
  }
  if (own?.caches.has(name)) return [condition(type, 'True', { reason: type, message: '' })];
  const finding: Finding = own
    ? {
        reason: 'ModelCacheNotFound',
        message: `ModelCache ${name} in spec.template.spec.modelCacheRef does not exist`,
      }
    : { reason: 'ModelCacheUnresolved', message: `Waiting for Crossplane to fetch ModelCache ${name}` };
  return [condition(type, 'False', finding)];
}

export function cacheNameIn(composite: KubeObject): string | undefined {
  return stringAt(composite, 'spec', 'template', 'spec', 'modelCacheRef', 'name');
}

/** The fields that describe the rollout. A pass that didn't run leaves them as they were. */
function rolloutFields(composite: KubeObject, result: Result | undefined): ModelDeploymentStatus {
  const stored = readStored(modelDeployment.status, composite.status);
  if (!result)
    return { weights: stored?.weights, rollout: stored?.rollout, verification: stored?.verification };
  const { pass, plan } = result;
  const { stable, rollout, verified } = plan.state;
  const weights = [...new Set([pass.target.weights, stable?.weights].flatMap((each) => each ?? []))];
  const isCanary = rollout !== undefined && plan.goal.weight !== undefined;
  return {
    weights: weights.length > 0 ? weights : undefined,
    rollout: withoutUndefined({
      revision: pass.target.revision,
      stableRevision: stable?.revision,
      step: isCanary ? rollout.step : undefined,
      weight: isCanary ? Math.floor(plan.weight ?? 0) : undefined,
    }),
    verification: verified ? { lastSuccessful: verified.revision } : stored?.verification,
  };
}

/** Neither services nor clusters are watched, so waiting for one means polling. */
function ttlOf(result: Result | undefined, ready: Condition): number {
  if (!result) return ttl.waiting;
  const { pass, activity, outcomes } = result;
  const awaitsRoute = outcomes.some(
    ({ stage, result: how }) => stage.reports === 'TrafficRoutingApplied' && how === 'held',
  );
  const isSettled =
    (ready.status === 'True' || ready.reason === 'ScaledToZero') &&
    !awaitsRoute &&
    (activity ?? 'Paused') === 'Paused';
  const usual = isSettled
    ? ttl.settled
    : awaitsRoute && activity && !result.pastDeadline
      ? ttl.moving
      : ttl.waiting;
  return Math.min(usual, Math.ceil(pass.clocks.soonest));
}

export function deploymentStatus(
  composite: KubeObject,
  summary: Summary,
  decision: Decision,
  own: OwnThings | undefined,
): Omit<Report, 'resources'> {
  const { standings } = summary;
  const result = isHold(decision) ? undefined : decision;
  const stall = whyStalled(decision, summary);
  const serving = replicasServing(summary);
  const ready = replicasReady(summary, serving);
  const hasVerified =
    at(composite.spec, 'strategy', 'verification') !== undefined ||
    conditionOf(composite, 'Verified') !== undefined;

  const status: ModelDeploymentStatus = {
    replicas: {
      total: standings.length,
      ready: countReady(summary),
      serving: standings.filter(({ serves }) => serves).length,
      updated: standings.filter(({ updated }) => updated).length,
    },
    placements: standings.map(({ replica, unready }) => ({
      replica: replica.name,
      cluster: replica.cluster,
      revision: revisionOn(replica.desired) ?? 'unknown',
      reason: unready?.reason ?? 'AllCopiesReady',
    })),
    ...rolloutFields(composite, result),
  };
  return {
    ready: ready.status === 'True',
    status,
    conditions: [
      replicasScheduled(summary),
      serving,
      ready,
      progressing(summary, result, stall),
      stalledCondition(stall),
      ...stageConditions(decision, hasVerified),
      ...cacheResolved(composite, own),
    ],
    ttlSeconds: ttlOf(result, ready),
  };
}
