import { CallBudget } from '../cel/call-budget.ts';
import type { Finding } from '../conditions/finding.ts';
import { tryGlob } from '../util/glob.ts';

const comparisonsPerStep = 25;

export const tooCostly: Finding = {
  reason: 'InvalidInput',
  message: `its rules, outputs and globs exceed the cost limit of ${CallBudget.steps} steps for one call: simplify them, or use fewer`,
};

/** Past the budget nothing matches, so no resource is ignored or taken for superseded. */
export function matchesKey(glob: string, key: string, budget: CallBudget): boolean {
  if (budget.exceeded) return false;
  const { matches, comparisons } = tryGlob(glob, key, CallBudget.steps * comparisonsPerStep);
  return budget.spend(comparisons / comparisonsPerStep) && matches;
}
