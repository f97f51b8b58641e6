/**
 * What one RunFunction call may spend on users' expressions and globs, in the steps that cost.ts counts. Work is
 * charged even if a previous call left its result in a cache, so that every function pod gives the same answer.
 */
export class CallBudget {
  static readonly steps = 600_000;

  #remaining: number;
  readonly #results = new Map<unknown, Map<unknown, unknown>>();

  constructor(steps = CallBudget.steps) {
    this.#remaining = steps;
  }

  get exceeded(): boolean {
    return this.#remaining < 0;
  }

  /**
   * Spends steps, and says whether the call is still within budget. Rounding up makes the total independent of
   * order.
   */
  spend(steps: number): boolean {
    this.#remaining -= Math.ceil(steps);
    return !this.exceeded;
  }

  /** Runs `work` at most once in this call for each `topic` and `key`, so that its cost is charged only once. */
  once<Result>(topic: unknown, key: unknown, work: () => Result): Result {
    let results = this.#results.get(topic);
    if (!results) this.#results.set(topic, (results = new Map()));
    if (!results.has(key)) results.set(key, work());
    return results.get(key) as Result;
  }
}

/** What every compilation and evaluation returns once the call's budget is exceeded. */
export const overBudget = Object.freeze({ error: 'the call has exceeded its cost limit' });
