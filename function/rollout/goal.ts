import type { ModelDeploymentSpec } from '../api/model-deployment.ts';
import type { CanaryStep } from '../api/strategy.ts';
import { digest } from '../util/digest.ts';
import type { Pass } from './pass.ts';
import { type Replica, withheldAs } from './replica.ts';
import type { RolloutState } from './state.ts';

/** How many replicas should run which revision at this point of the rollout. */
export interface Goal {
  /** Replicas on the lead version. */
  count: number;
  /** Replicas that stay on earlier revisions. Any that are missing take the stable one. */
  others: number;
  /** A canary step or a verification is under way: the lead's replicas are added outside maxSurge. */
  beside: boolean;
  neverInPlace: boolean;
  /** The lead may take no traffic yet. */
  unverified: boolean;
  /** The lead's percentage of the traffic, at a canary step. */
  weight?: number;
}

function resolve(amount: number | string, replicas: number, round: (share: number) => number): number {
  return typeof amount === 'number' ? amount : round((Number.parseInt(amount) * replicas) / 100);
}

export function limitsOf({ replicas, strategy }: ModelDeploymentSpec): {
  maxSurge: number;
  maxUnavailable: number;
  /** The fewest serving replicas that our own actions may leave. */
  floor: number;
} {
  const maxUnavailable = resolve(strategy.maxUnavailable ?? (replicas > 1 ? 1 : 0), replicas, Math.floor);
  return {
    maxSurge: resolve(strategy.maxSurge, replicas, Math.ceil),
    maxUnavailable,
    floor: Math.max(0, replicas - maxUnavailable),
  };
}

export function canarySteps({ strategy }: ModelDeploymentSpec): CanaryStep[] {
  return strategy.canary ? [...strategy.canary.steps, { setWeight: 100 }] : [];
}

/** What a pass of verification approves. Undefined if none is asked for. */
export function verificationInputs({ spec, target }: Pass): string | undefined {
  const { verification } = spec.strategy;
  return verification && digest({ verification, revision: target.revision });
}

function shareOf(replicas: number, percentage: number): number {
  return Math.ceil((replicas * percentage) / 100);
}

function lastWeight(steps: readonly CanaryStep[]): number {
  return steps.findLast(({ setWeight }) => setWeight !== undefined)?.setWeight ?? 0;
}

function gatedGoal(pass: Pass, { rollout, verified }: RolloutState, members: readonly Replica[]): Goal {
  const wanted = pass.spec.replicas;
  const ungated = { count: wanted, others: 0, beside: false, neverInPlace: false, unverified: false };
  if (!rollout || pass.lead !== pass.target) return ungated;

  const hasOthers = members.some(({ current }) => !current);
  // The only old replica may have made room for the first new one, which is still not a first deployment.
  const isChange = hasOthers || (pass.stable !== undefined && rollout.startedWith > 0);
  const inputs = verificationInputs(pass);
  // Replicas that already take traffic keep it: losing the state must not silence a model.
  const isLive = !hasOthers && members.some((replica) => withheldAs(replica) !== 'unverified');
  if (inputs !== undefined && verified?.inputs !== inputs && !isLive) {
    return isChange
      ? { count: Math.min(1, wanted), others: wanted, beside: true, neverInPlace: true, unverified: true }
      : { ...ungated, unverified: true };
  }

  const steps = canarySteps(pass.spec);
  if (steps.length === 0 || !(isChange || rollout.step > 0))
    return { ...ungated, neverInPlace: inputs !== undefined };
  const weight = lastWeight(steps.slice(0, rollout.step + 1));
  // Capacity trails traffic: the others keep the share that they had until this step's weight is accepted.
  const accepted = Math.min(weight, lastWeight(steps.slice(0, rollout.step)));
  return {
    count: shareOf(wanted, weight),
    others: shareOf(wanted, 100 - accepted),
    beside: true,
    neverInPlace: true,
    unverified: false,
    weight,
  };
}

/** `replicas` have been surveyed. */
export function goalOf(pass: Pass, state: RolloutState, replicas: readonly Replica[]): Goal {
  const wanted = pass.spec.replicas;
  const members = replicas.filter(({ eviction }) => eviction?.cause !== 'failover');
  const goal = gatedGoal(pass, state, members);
  const staying = members.filter(({ eviction }) => !eviction);
  const onLead = staying.filter(({ current }) => current).length;

  const isAborted = state.rollout?.aborted !== undefined;
  const isFrozen = isAborted ? pass.lead === pass.target : pass.spec.paused;
  const count = isFrozen ? Math.min(goal.count, onLead) : goal.count;
  const others = Math.max(goal.others, wanted - count);
  // With no stable version to add, the lead makes up the numbers.
  const possible = pass.stable ? others : Math.min(others, staying.length - onLead);
  return { ...goal, count: Math.max(count, wanted - possible), others: possible };
}
