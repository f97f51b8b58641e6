import { withoutStackTraces } from '../util/stack-traces.ts';
import type { CallBudget } from './call-budget.ts';

/** A selector that compares a few attributes takes well under a thousand. */
const COST_LIMIT = 100_000;
const CHARACTERS_PER_STEP = 10;

// Made once, because `||` and `exists` swallow errors and so may meet this one at every step left.
export const overLimit = new Error(`exceeds the cost limit of ${COST_LIMIT} steps`);

// The library hands its functions no context. Evaluation is synchronous, so one meter serves all.
let remaining = 0;
let call: CallBudget | undefined;
/** The part of this evaluation's cost that its call pays only once. */
let shared = 0;
const paidFor = new Map<string, unknown>();

/**
 * Runs `work` within the limit of one evaluation, and charges `budget` for it afterwards. Past the limit it
 * throws, even if `work` caught the error and went on.
 */
export function withinLimit<Result>(work: () => Result, budget?: CallBudget): Result {
  [remaining, shared, call] = [COST_LIMIT, 0, budget];
  try {
    const result = withoutStackTraces(work);
    charge(0);
    return result;
  } catch (error) {
    throw remaining < 0 ? overLimit : error;
  } finally {
    budget?.spend(stepsTaken() - shared);
    call = undefined;
    if (paidFor.size > 0) paidFor.clear();
  }
}

/** By the evaluation under way, or the last one. */
export function stepsTaken(): number {
  return COST_LIMIT - Math.max(remaining, 0);
}

/** Work that can outgrow its operands must call this before it starts. */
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
 * Does `work` once in a call. Each evaluation that uses the result still counts it against its own limit,
 * which would otherwise depend on what ran before.
 */
export function payOnce<Result>(key: string, cost: () => number, work: () => Result): Result {
  if (paidFor.has(key)) return paidFor.get(key) as Result;
  const steps = cost();
  charge(steps);
  const paid = (): Result => {
    const result = work();
    call?.spend(steps);
    return result;
  };
  const result = call ? call.once(payOnce, key, paid) : work();
  shared += steps;
  paidFor.set(key, result);
  return result;
}
