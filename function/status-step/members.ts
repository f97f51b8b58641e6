import { internalError } from '../conditions/finding.ts';
import { type KubeObject, toKubeObject } from '../kube/object.ts';
import {
  assess,
  type Assessment,
  assessmentOf,
  isProviderObject,
  readinessPolicyOf,
  type Rules,
} from '../readiness/assessment.ts';
import { noQuery } from '../readiness/custom-rules.ts';
import { manifestOf } from '../readiness/provider-object.ts';
import type { Rule } from '../readiness/verdict.ts';
import { at, type Fields, fieldsAt } from '../util/fields.ts';
import type { Desired, Member } from './contract.ts';

function ruleOf(resource: KubeObject, rules: Rules): Rule | undefined {
  const manifest = isProviderObject(resource) ? manifestOf(resource) : undefined;
  return rules(manifest ?? resource);
}

function notCreated(resource: KubeObject, rules: Rules): Assessment {
  const rule = ruleOf(resource, rules);
  return assessmentOf(
    { phase: 'starting', serving: false, message: 'not created yet' },
    rule ? (rule.role ?? 'server') : 'part',
  );
}

/** One odd resource must not cost the others their verdicts. */
export function assessSafely(
  observed: KubeObject | undefined,
  desired: KubeObject | undefined,
  rules: Rules,
): Assessment {
  try {
    return observed ? assess(observed, { rules, desired }) : notCreated(desired ?? toKubeObject({}), rules);
  } catch (error) {
    const finding = internalError(error);
    return {
      ...assessmentOf({ phase: 'unknown', serving: false, message: finding.message }, 'part'),
      ...finding,
    };
  }
}

/** A run by its own outcome, whatever an earlier step or its Object's policy says of it. */
export function assessRun(
  observed: KubeObject | undefined,
  desired: KubeObject | undefined,
  rules: Rules,
): Assessment {
  const run = desired ?? observed;
  const withoutPolicy = run && { ...run, spec: { ...fieldsAt(run.spec), readiness: undefined } };
  return assessSafely(observed, withoutPolicy, rules);
}

export function missing(key: string): Member {
  const verdict = {
    phase: 'starting',
    serving: false,
    message: 'it is expected, and no earlier step composes it',
  } as const;
  return { ...assessmentOf(verdict, 'part'), key, reason: 'ResourceMissing' };
}

/** An earlier step's word stands. Without one, a resource that is about to change is not ready. */
export function memberOf(key: string, found: Assessment, { ready }: Desired, isUnapplied: boolean): Member {
  const { verdict, role, subject } = found;
  if (ready === true)
    return {
      ...assessmentOf({ ...verdict, phase: 'ready', reason: undefined, message: '' }, role, subject),
      key,
      serving: found.serving === 'Unknown' ? undefined : found.serving,
    };
  if (ready === false && (found.ready === 'True' || found.reason === 'NoEvidence'))
    return {
      ...found,
      key,
      ready: 'False',
      reason: 'Starting',
      message: 'an earlier step says that it is not ready',
    };
  if (!isUnapplied) return { ...found, key };
  const message = 'the current spec has not been applied yet';
  return {
    ...assessmentOf(
      { serving: verdict.serving, copies: verdict.copies, phase: 'rollingOut', message },
      role,
      subject,
    ),
    key,
    serving: found.serving,
  };
}

/** It has no `celQuery`, and an undeclared field would fail the composite's whole reconcile. */
const apiWithoutQueries = 'kubernetes.crossplane.io/v1alpha1';

function choosesReadiness(object: KubeObject): boolean {
  return readinessPolicyOf(object) !== undefined || at(object.spec, 'readiness', 'celQuery') !== undefined;
}

/** The `spec.readiness` to give an Object whose author chose none, if its kind has a query. */
export function readinessFor(
  { resource }: Desired,
  { subject }: Assessment,
  rules: Rules,
): Fields | undefined {
  if (!isProviderObject(resource) || choosesReadiness(resource)) return undefined;
  if (resource.apiVersion === apiWithoutQueries) return undefined;
  const rule = manifestOf(resource) && ruleOf(resource, rules);
  if (!rule || rule.role === 'record' || rule.query === noQuery) return undefined;
  // Not the Object's verdict: withdrawing the query changes that, which would bring the query back.
  if (subject && rules(subject)?.judge(subject).reason === 'InvalidRule') return undefined;
  return { ...fieldsAt(resource.spec, 'readiness'), policy: 'DeriveFromCelQuery', celQuery: rule.query };
}
