import type { Device } from '../api/inference-class.ts';
import type { GpuPool } from '../api/inference-cluster.ts';
import type { DeviceNeed, EngineTemplate } from '../api/model-deployment.ts';
import { CallBudget, overBudget } from '../cel/call-budget.ts';
import { compileSelector, type SelectorResult } from '../cel/selector.ts';
import { canonicalJson, sha256 } from '../util/digest.ts';

type Selectors = readonly { cel: string }[];

const requestCost = 20;
const lookupCost = 4;

/**
 * Those of the call under way, which is synchronous. Replicas that exist have their own budget, so that
 * another team's selectors can't get a deployment refused.
 */
let budgets: { placing: CallBudget; accounting: CallBudget } | undefined;

export function withSelectorBudgets<Result>(work: () => Result): Result {
  budgets = { placing: new CallBudget(), accounting: new CallBudget(CallBudget.steps / 2) };
  try {
    return work();
  } finally {
    budgets = undefined;
  }
}

/** Once this is so, no match made in this call can be trusted. */
export function selectorsAreTooCostly(): boolean {
  return budgets?.placing.exceeded ?? false;
}

/** Does `work` once in a call for all the pools that have the same devices. */
export function oncePerHardware<Result>(
  engine: EngineTemplate,
  { devices }: GpuPool,
  work: () => Result,
): Result {
  const budget = budgets?.placing;
  if (!budget) return work();
  const hardware = budget.once(oncePerHardware, devices, () => sha256(canonicalJson(devices)));
  return budget.once(engine, hardware, work);
}

function passesWithin(budget: CallBudget | undefined, device: Device, selectors: Selectors): SelectorResult {
  for (const { cel } of selectors) {
    const selector = compileSelector(cel, budget);
    const result = 'error' in selector ? selector : selector.evaluate(device);
    if ('error' in result || !result.matches) return result;
  }
  return { matches: true };
}

/** For working out which device a replica's request holds. */
export function passes(device: Device, selectors: Selectors): SelectorResult {
  return passesWithin(budgets?.accounting, device, selectors);
}

/** Why a request found no device. `error` is set when its selectors could not be evaluated on any. */
export interface Unmet {
  need: DeviceNeed;
  error?: string;
  /** Set when devices match, but a node has only this many. */
  perNode?: number;
}

export interface Match {
  need: DeviceNeed;
  device: Device;
}

/** Gives each request, in order, the first device of one node that passes and has enough left. */
export function matchDevices(needs: readonly DeviceNeed[], pool: GpuPool): Match[] | Unmet {
  const left = new Map(pool.devices.map((device) => [device, device.count]));
  const leftOf = (device: Device): number => left.get(device) ?? 0;
  const matches: Match[] = [];
  const budget = budgets?.placing;
  for (const need of needs) {
    // Known results are free, but many kinds of pool multiply even the looking up.
    const lookups = pool.devices.length * need.selectors.length;
    if (budget && !budget.spend(requestCost + lookupCost * lookups)) return { need, ...overBudget };
    const results = pool.devices.map((device) => ({
      device,
      result: passesWithin(budget, device, need.selectors),
    }));
    const passing = results
      .filter(({ result }) => 'matches' in result && result.matches)
      .map(({ device }) => device);
    const device = passing.find((candidate) => leftOf(candidate) >= need.count);
    if (!device) {
      if (passing.length > 0) return { need, perNode: Math.max(...passing.map(leftOf)) };
      const errors = results.flatMap(({ result }) => ('error' in result ? [result.error] : []));
      return { need, error: errors.length === results.length ? errors[0] : undefined };
    }
    left.set(device, leftOf(device) - need.count);
    matches.push({ need, device });
  }
  return matches;
}

/** What is wrong with each selector that doesn't compile. */
export function selectorProblems(engines: readonly EngineTemplate[]): string[] {
  const problems = engines.flatMap((engine) =>
    engine.members
      .flatMap((member) => member.nodeSelector?.devices ?? [])
      .flatMap((need) =>
        need.selectors.flatMap(({ cel }) => {
          const selector = compileSelector(cel, budgets?.placing);
          return 'error' in selector && selector !== overBudget
            ? [`engine ${engine.name}, device request ${need.name}: ${selector.error}`]
            : [];
        }),
      ),
  );
  return [...new Set(problems)];
}
