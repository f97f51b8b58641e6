import type { ModelDeploymentSpec } from '../api/model-deployment.ts';
import type { Call } from '../composition/contract.ts';
import { identityOf } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import type { Finding } from '../conditions/finding.ts';
import { Clocks } from './clocks.ts';
import { type Activity, activityOf, deadlineClock, hasPassedDeadline } from './deadline.ts';
import { execute, type StageOutcome } from './executor.ts';
import type { OwnThings } from './fleet.ts';
import type { Pass, Plan } from './pass.ts';
import type { Replica } from './replica.ts';
import { Room, Unanswered } from './room.ts';
import { stages } from './stages.ts';
import { runKeyPrefix } from './stages/verification.ts';
import type { RolloutState } from './state.ts';
import { steer } from './steering.ts';
import { type Version, versionOf } from './version.ts';
import { weightsToRun } from './weights.ts';

export interface Result {
  pass: Pass;
  plan: Plan;
  outcomes: readonly StageOutcome[];
  activity: Activity | undefined;
  pastDeadline: boolean;
}

function versionsOf(
  call: Call,
  spec: ModelDeploymentSpec,
  own: OwnThings,
  replicas: readonly Replica[],
  stored: RolloutState,
): { target: Version; stable: Version | undefined } {
  const { namespace } = identityOf(call.composite);
  const { template } = spec;
  const cacheName = template.spec.modelCacheRef?.name;
  const cache = own.caches.get(cacheName ?? '');
  const weights = weightsToRun(cacheName, cache, replicas, stored.rollout?.weights ?? stored.stable?.weights);
  const target = versionOf(namespace, template, cache, weights);
  if (stored.stable?.revision === target.revision) return { target, stable: target };

  const kept = stored.stable?.template;
  if (!kept) return { target, stable: undefined };
  // Tolerations answer to the clusters as they are now, whichever revision runs.
  const stableTemplate = { ...kept, spec: { ...kept.spec, tolerations: template.spec.tolerations } };
  const stableCache = own.caches.get(kept.spec.modelCacheRef?.name ?? '');
  return { target, stable: versionOf(namespace, stableTemplate, stableCache, stored.stable?.weights) };
}

/** One pass: the stages, and then the deadline, however they ended. Undefined while a lookup is unanswered. */
export function runPass(
  call: Call,
  spec: ModelDeploymentSpec,
  own: OwnThings,
  replicas: readonly Replica[],
  stored: RolloutState,
): Result | undefined {
  const { target, stable } = versionsOf(call, spec, own, replicas, stored);
  const state = steer(stored, call.composite, target, Math.min(replicas.length, spec.replicas));
  const lead = state.rollout?.aborted === undefined ? target : (stable ?? target);
  const clocks = new Clocks(state.clocks, call.now);
  const pass = { call, owner: identityOf(call.composite), spec, own, target, lead, stable, clocks };
  const start: Plan = {
    replicas,
    state,
    goal: { count: 0, others: replicas.length, beside: false, neverInPlace: true, unverified: false },
    room: new Room(pass, replicas, []),
    runs: new Map([...holdAll(call)].filter(([key]) => key.startsWith(runKeyPrefix))),
    awaited: 0,
  };

  let executed;
  try {
    executed = execute(stages, pass, start);
  } catch (error) {
    if (error instanceof Unanswered) return undefined;
    throw error;
  }
  const { plan, outcomes } = executed;
  const wasCutShort = outcomes.some(({ result }) => result === 'threw');
  const activity = activityOf(pass, plan);
  const pastDeadline = hasPassedDeadline(pass, plan, activity, wasCutShort);
  const kept = clocks.toStore((name) => wasCutShort && !name.startsWith(deadlineClock));
  return {
    pass,
    plan: { ...plan, state: { ...plan.state, clocks: kept } },
    outcomes,
    activity,
    pastDeadline,
  };
}

/** With progressDeadlineAbort, turns a passed deadline into an abort, which the next pass carries out. */
export function abortIfAsked({ pass, plan }: Result, stall: Finding): RolloutState {
  const { state } = plan;
  const { rollout } = state;
  if (!rollout || rollout.aborted !== undefined || !pass.stable || !pass.spec.strategy.progressDeadlineAbort)
    return state;
  return { ...state, rollout: { ...rollout, aborted: stall.message } };
}
