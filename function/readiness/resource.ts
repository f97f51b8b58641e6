/** The entry point for judging a resource of any kind, which the status step and `explain` share. */
import type { KubeObject } from '../kube/object.ts';
import { findingOf } from './conditions.ts';
import { judgeForeignObject } from './foreign-object.ts';
import { isProviderObject, manifestOf } from './provider-object.ts';
import { judgeByRuleOrConvention, ruleFor, type Rules } from './rules.ts';
import type { Verdict } from './verdict.ts';

const noEvidence: Verdict = {
  phase: 'unknown',
  serving: false,
  message: 'its kind has no rule, and it has no Ready or Succeeded condition',
  role: 'support',
};

interface Options {
  rules?: Rules;
  /**
   * What the pipeline wants the resource to be. It shows which readiness policy an Object's author chose, and
   * supplies the fields that a hand-written observed Object leaves out.
   */
  desired?: KubeObject;
}

/** Whether the object is a Secret, or an Object that holds one. */
export function involvesSecret(object: KubeObject | undefined): boolean {
  return object !== undefined && (object.kind === 'Secret' || involvesSecret(manifestOf(object)));
}

/** A cluster's refusal of a Secret can quote its data, and so can a custom rule's message. */
function withMessageRedacted(verdict: Verdict): Verdict {
  const { reason, message } = findingOf(verdict);
  return message ? { ...verdict, reason, message: 'not shown, since it may quote a Secret' } : verdict;
}

/** Judges a resource by its kind's rule or else by convention, and an Object by the remote object that it holds. */
export function judgeResource(observed: KubeObject, { rules = ruleFor, desired }: Options = {}): Verdict {
  const verdict =
    isProviderObject(observed) && !rules(observed)
      ? judgeForeignObject(observed, desired, rules)
      : { ...(judgeByRuleOrConvention(observed, rules) ?? noEvidence), subject: observed };
  return involvesSecret(observed) ? withMessageRedacted(verdict) : verdict;
}
