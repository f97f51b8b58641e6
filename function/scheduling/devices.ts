/** Matches a member's device requests to the devices on one node of a pool. */
import type { Device } from '../api/inference-class.ts';
import type { GpuPool } from '../api/inference-cluster.ts';
import type { DeviceNeed, EngineTemplate } from '../api/model-deployment.ts';
import { type CallBudget, overBudget } from '../cel/call-budget.ts';
import { compileSelector, type SelectorResult } from '../cel/selector.ts';

type Selectors = readonly { cel: string }[];

/** In the steps of a CallBudget. */
const requestCost = 20;
const lookupCost = 4;

/** Whether the device passes every selector. Evaluating them is paid for from `budget`. */
export function passesSelectors(device: Device, selectors: Selectors, budget: CallBudget): SelectorResult {
  for (const { cel } of selectors) {
    const selector = compileSelector(cel, budget);
    const result = 'error' in selector ? selector : selector.evaluate(device);
    if ('error' in result || !result.matches) return result;
  }
  return { matches: true };
}

/** Why a request found no device. `error` is set when its selectors could not be evaluated on any. */
export interface UnmetRequest {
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
export function matchDevices(
  needs: readonly DeviceNeed[],
  pool: GpuPool,
  budget: CallBudget,
): Match[] | UnmetRequest {
  const left = new Map(pool.devices.map((device) => [device, device.count]));
  const leftOf = (device: Device): number => left.get(device) ?? 0;
  const matches: Match[] = [];
  for (const need of needs) {
    // A result that is already known is not evaluated again, but looking it up for many pools still takes time.
    const lookups = pool.devices.length * need.selectors.length;
    if (!budget.spend(requestCost + lookupCost * lookups)) return { need, ...overBudget };
    const results = pool.devices.map((device) => ({
      device,
      result: passesSelectors(device, need.selectors, budget),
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
export function selectorProblems(engines: readonly EngineTemplate[], budget: CallBudget): string[] {
  const problems = engines.flatMap((engine) =>
    engine.members
      .flatMap((member) => member.nodeSelector?.devices ?? [])
      .flatMap((need) =>
        need.selectors.flatMap(({ cel }) => {
          const selector = compileSelector(cel, budget);
          return 'error' in selector && selector !== overBudget
            ? [`engine ${engine.name}, device request ${need.name}: ${selector.error}`]
            : [];
        }),
      ),
  );
  return [...new Set(problems)];
}
