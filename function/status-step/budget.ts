/** Charges glob matching to the call's CEL budget, so that one limit bounds everything in the step's input. */
import { CallBudget } from '../cel/call-budget.ts';
import type { Finding } from '../conditions/finding.ts';
import { tryGlob } from '../util/glob.ts';

const comparisonsPerStep = 25;

export const tooCostly: Finding = {
  reason: 'InvalidInput',
  message: `its rules, outputs and globs exceed the cost limit of ${CallBudget.steps} steps for one call: simplify them, or use fewer`,
};

/** Once the budget is spent no glob matches, so that no resource is wrongly ignored or counted as superseded. */
export function matchWithinBudget(glob: string, key: string, budget: CallBudget): boolean {
  if (budget.exceeded) return false;
  const { matches, comparisons } = tryGlob(glob, key, CallBudget.steps * comparisonsPerStep);
  return budget.spend(comparisons / comparisonsPerStep) && matches;
}
