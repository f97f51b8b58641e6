import { CallBudget } from '../cel/call-budget.ts';

/**
 * What one call may spend on evaluating device selectors. A handler creates the pair, and every function that
 * evaluates a selector takes it as a parameter and spends from it.
 */
export interface SelectorBudgets {
  /** Pays for the deployment's own template. Once it is exceeded, no match made in this call can be trusted. */
  placing: CallBudget;
  /** Pays for replicas that already exist, so that another team's selectors can't get this deployment refused. */
  accounting: CallBudget;
}

export function createSelectorBudgets(): SelectorBudgets {
  return { placing: new CallBudget(), accounting: new CallBudget(CallBudget.steps / 2) };
}
