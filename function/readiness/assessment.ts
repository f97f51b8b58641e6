import type { Finding } from '../conditions/finding.ts';
import { isReason, type Reason } from '../conditions/reasons.ts';
import { conditionOf, type ConditionStatus } from '../kube/condition.ts';
import { groupOf, isTerminating, type KubeObject } from '../kube/object.ts';
import { sameJson } from '../util/digest.ts';
import { at, listAt, stringAt } from '../util/fields.ts';
import { judgeByConvention } from './conventions.ts';
import { judgeObject, manifestOf, notApplied } from './provider-object.ts';
import { ruleFor } from './rules.ts';
import { type Phase, type Role, type Rule, type Verdict, withReason } from './verdict.ts';

/** Finds the rule for a kind. */
export type Rules = (object: KubeObject) => Rule | undefined;

/** Where any resource stands, in the terms of conditions. The status step and `explain` both report this. */
export interface Assessment extends Finding {
  ready: ConditionStatus;
  /** Absent for what is not meant to answer requests, or is scaled to zero. */
  serving?: ConditionStatus;
  /** Waiting will not help. */
  stalled: boolean;
  role: Role;
  verdict: Verdict;
  /** The object that was judged: for an Object, the provider's reading of the remote one. */
  subject?: KubeObject;
}

const providerGroups = ['kubernetes.crossplane.io', 'kubernetes.m.crossplane.io'];

export function isProviderObject({ apiVersion, kind }: KubeObject): boolean {
  return kind === 'Object' && providerGroups.includes(groupOf(apiVersion));
}

const reasonsByPhase: Readonly<Record<Phase, Reason>> = {
  ready: 'Available',
  starting: 'Starting',
  rollingOut: 'RollingOut',
  degraded: 'Degraded',
  stalled: 'ProgressDeadlineExceeded',
  failed: 'Failed',
  unknown: 'NoEvidence',
  terminating: 'Deleting',
};

/** A controller's own reason stands only if it is one of these. Any other goes into the message. */
const ownReasons: readonly Reason[] = [
  'ApplyFailed',
  'InvalidRule',
  'RolloutAborted',
  'UpdateStuck',
  'InvalidSpec',
];

export function assessmentOf(verdict: Verdict, role: Role, subject?: KubeObject): Assessment {
  const { phase, reason: own, message, copies, paused } = verdict;
  const isRunning = role === 'run' && (phase === 'starting' || phase === 'unknown' || phase === 'rollingOut');
  const stalled = phase === 'stalled' || phase === 'failed';
  const usual =
    paused && !stalled && phase !== 'ready' ? 'Paused' : isRunning ? 'Running' : reasonsByPhase[phase];
  const reason = own !== undefined && isReason(own) && ownReasons.includes(own) ? own : usual;
  const isInDoubt = phase === 'unknown' || isRunning;
  const answers = role === 'server' && (copies?.wanted !== 0 || verdict.serving);
  return {
    ready: phase === 'ready' ? 'True' : isInDoubt ? 'Unknown' : 'False',
    serving: answers ? (verdict.serving ? 'True' : isInDoubt ? 'Unknown' : 'False') : undefined,
    reason,
    message: own === reason ? message : withReason(own, message),
    stalled,
    role,
    verdict,
    subject,
  };
}

function judgeKind(object: KubeObject, rules: Rules): (Verdict & { role: Role }) | undefined {
  const rule = rules(object);
  return rule ? { ...rule.judge(object), role: rule.role ?? 'server' } : judgeByConvention(object);
}

const noEvidence: Verdict = {
  phase: 'unknown',
  serving: false,
  message: 'its kind has no rule, and it has no Ready or Succeeded condition',
};

/** On a stored Object the default can't be told from a choice. Without a policy, the provider ignores a query. */
export function readinessPolicyOf(object: KubeObject): string | undefined {
  return stringAt(object.spec, 'readiness', 'policy');
}

/** Whether the Object's own Ready is its author's choice, and not the default's or our query's. */
function hasOwnPolicy(observed: KubeObject, desired: KubeObject | undefined, rules: Rules): boolean {
  const authored = desired ?? observed;
  const policy = readinessPolicyOf(authored);
  if (policy === 'SuccessfulCreate') return desired !== undefined;
  if (policy !== 'DeriveFromCelQuery') return policy !== undefined;
  const manifest = manifestOf(observed);
  return !manifest || stringAt(authored.spec, 'readiness', 'celQuery') !== rules(manifest)?.query;
}

/** Providers that report no generation leave the manifest that they applied on the remote object. */
function wasLastApplied(observed: KubeObject): boolean {
  const annotations = at(observed.status, 'atProvider', 'manifest', 'metadata', 'annotations');
  const text = stringAt(annotations, 'kubectl.kubernetes.io/last-applied-configuration');
  try {
    return text !== undefined && sameJson(at(JSON.parse(text), 'spec'), manifestOf(observed)?.spec);
  } catch {
    return false;
  }
}

function neverUpdates({ spec }: KubeObject): boolean {
  const policies = listAt(spec, 'managementPolicies');
  if (policies.length > 0) return !policies.includes('*') && !policies.includes('Update');
  // The deprecated version of the API has one policy.
  return ['Observe', 'ObserveDelete'].includes(stringAt(spec, 'managementPolicy') ?? '');
}

/** Whether a remote object that differs from the manifest is meant to, or was changed after it was applied. */
function vouchesForMirror(observed: KubeObject): boolean {
  return (
    conditionOf(observed, 'Synced')?.observedGeneration !== undefined ||
    neverUpdates(observed) ||
    listAt(observed.spec, 'references').some((reference) => at(reference, 'patchesFrom') !== undefined) ||
    wasLastApplied(observed)
  );
}

function byOwnReady(observed: KubeObject, known: Verdict | undefined): Verdict {
  const ready = conditionOf(observed, 'Ready');
  const facts = { serving: known?.serving ?? ready?.status === 'True', copies: known?.copies };
  if (ready?.status === 'True') return { ...facts, phase: 'ready', message: '' };
  if (known && known.phase !== 'ready') return known;
  return {
    ...facts,
    phase: 'starting',
    message: ['its Object is not Ready', ready?.message].filter(Boolean).join(': '),
  };
}

function assessObject(observed: KubeObject, desired: KubeObject | undefined, rules: Rules): Assessment {
  // Admission may rewrite a stored manifest for good, so only a hand-written Object borrows the desired one.
  const holder = observed.metadata.uid === undefined ? (desired ?? observed) : observed;
  const judgement = judgeObject(holder, observed, vouchesForMirror(observed));
  const { remote, failure, exists } = judgement;
  const manifest = manifestOf(holder);
  const rule = manifest && rules(manifest);
  const known = remote && judgeKind(remote, rules);
  const role = known?.role ?? (rule ? (rule.role ?? 'server') : 'part');
  const facts = { serving: known?.serving ?? false, copies: known?.copies };
  const as = (verdict: Verdict): Assessment => assessmentOf(verdict, role, remote);

  if (conditionOf(observed, 'Synced')?.reason === 'ReconcilePaused')
    return as({ phase: 'unknown', serving: false, paused: true, message: 'its Object is paused' });
  if (failure?.cause === 'unreachable')
    return {
      ...as({ phase: 'unknown', serving: false, message: failure.message }),
      reason: 'ClusterUnreachable',
    };
  if (failure?.cause === 'rejected')
    return as({ ...facts, phase: 'failed', reason: 'ApplyFailed', message: failure.message });
  if (!exists) return as({ ...facts, phase: 'starting', message: failure?.message ?? judgement.message });
  if (isTerminating(observed))
    return as({ ...facts, phase: 'terminating', message: 'its Object is being deleted' });

  if (!judgement.applied) {
    const message = [notApplied, failure?.message].filter(Boolean);
    return as({ ...facts, phase: 'rollingOut', message: message.join(': ') });
  }
  if (hasOwnPolicy(observed, desired, rules)) return as(byOwnReady(observed, known));
  if (known) return as(known);
  // A Ready that the default policy gave says only that the manifest was applied.
  const isUnread = rule && role !== 'record' && readinessPolicyOf(observed) === 'SuccessfulCreate';
  return as(
    isUnread
      ? { ...facts, phase: 'unknown', message: 'the provider has not read it yet' }
      : byOwnReady(observed, known),
  );
}

interface Options {
  rules?: Rules;
  /** Shows which readiness policy an Object's author chose, and what a hand-written one leaves out. */
  desired?: KubeObject;
}

function assessOpenly(observed: KubeObject, { rules = ruleFor, desired }: Options): Assessment {
  if (isProviderObject(observed) && !rules(observed)) return assessObject(observed, desired, rules);
  const known = judgeKind(observed, rules);
  return assessmentOf(known ?? noEvidence, known?.role ?? 'part', observed);
}

export function involvesSecret(object: KubeObject | undefined): boolean {
  return object !== undefined && (object.kind === 'Secret' || involvesSecret(manifestOf(object)));
}

/** Judges a resource by its kind's rule or else by convention, and an Object by what it holds. */
export function assess(observed: KubeObject, options: Options = {}): Assessment {
  const found = assessOpenly(observed, options);
  // A cluster's refusal of a Secret can quote its data, and so can a custom rule's message.
  return found.message && involvesSecret(observed)
    ? { ...found, message: 'not shown, since it may quote a Secret' }
    : found;
}
