/** Limits the work of one evaluation, in steps, so that a user's expression can't tie up the function. */
import { withoutStackTraces } from '../util/stack-traces.ts';
import type { CallBudget } from './call-budget.ts';

/** A selector that compares a few attributes takes well under a thousand. */
const COST_LIMIT = 100_000;
const CHARACTERS_PER_STEP = 10;

// The error is created once, because `||` and `exists` swallow errors and so may meet it at every remaining step.
export const overLimit = new Error(`exceeds the cost limit of ${COST_LIMIT} steps`);

// The library passes no context to the functions that we register, so the meter has to be module state. That is
// safe because evaluation is synchronous, and `withinLimit` resets the meter for each evaluation.
let remaining = 0;
let callBudget: CallBudget | undefined;
/** The steps of this evaluation that `payOnce` has already charged to the call's budget. */
let stepsPaidOnce = 0;
const paidFor = new Map<string, unknown>();

/**
 * Runs `work` within the limit of one evaluation, and charges `budget` for it afterwards. Past the limit it
 * throws, even if `work` caught the error and went on.
 */
export function withinLimit<Result>(work: () => Result, budget?: CallBudget): Result {
  [remaining, stepsPaidOnce, callBudget] = [COST_LIMIT, 0, budget];
  try {
    const result = withoutStackTraces(work);
    charge(0);
    return result;
  } catch (error) {
    throw remaining < 0 ? overLimit : error;
  } finally {
    budget?.spend(stepsTaken() - stepsPaidOnce);
    callBudget = undefined;
    if (paidFor.size > 0) paidFor.clear();
  }
}

/** The steps taken by the evaluation under way, or else by the last one. */
export function stepsTaken(): number {
  return COST_LIMIT - Math.max(remaining, 0);
}

/** Counts steps, and throws past the limit. Work that can cost more than its operands' size must call this first. */
export function charge(steps: number): void {
  remaining -= steps;
  if (remaining < 0) throw overLimit;
}

export function chargeCharacters(count: number): void {
  charge(count / CHARACTERS_PER_STEP);
}

/** Pays for one pass over a value, not counting what is nested in it. */
export function chargeFor(value: unknown): void {
  if (typeof value === 'string' || value instanceof Uint8Array) chargeCharacters(value.length);
  else if (Array.isArray(value)) charge(value.length);
  else if (value instanceof Map) charge(value.size);
  charge(1);
}

/**
 * Does `work` once in a call, and charges the call's budget once. Each evaluation that uses the result still
 * counts the cost against its own limit, or else its outcome would depend on which evaluations ran before it.
 */
export function payOnce<Result>(key: string, cost: () => number, work: () => Result): Result {
  if (paidFor.has(key)) return paidFor.get(key) as Result;
  const steps = cost();
  charge(steps);
  const paid = (): Result => {
    const result = work();
    callBudget?.spend(steps);
    return result;
  };
  const result = callBudget ? callBudget.once(payOnce, key, paid) : work();
  stepsPaidOnce += steps;
  paidFor.set(key, result);
  return result;
}
