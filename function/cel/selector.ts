import { canonicalJson, sha256 } from '../util/digest.ts';
import type { CallBudget } from './call-budget.ts';
import { createCompiler } from './compiler.ts';
import { DeviceValue, type SelectableDevice, toDeviceValue } from './device.ts';
import type { Dialect } from './dialect.ts';
import type { Failure } from './engine/program.ts';
import { extendedDialect } from './extended.ts';
import { asBoolResult } from './values.ts';

export type { SelectableDevice };

/** The error is one short line: a run-time error, a result that is not a bool, or the cost limit. */
export type SelectorResult = { matches: boolean } | Failure;

export interface CompiledSelector {
  evaluate(device: SelectableDevice): SelectorResult;
}

const FIELD_COST = 15;

const compile = createCompiler(
  (): Dialect => ({
    ...extendedDialect((environment) =>
      environment
        .registerType('Device', {
          ctor: DeviceValue,
          fields: {
            driver: 'string',
            attributes: 'map<string, map<string, dyn>>',
            capacity: 'map<string, map<string, Quantity>>',
          },
        })
        .registerVariable('device', 'Device'),
    ),
    resultTypes: ['bool', 'dyn'],
  }),
  asBoolResult,
);

/** Gives the `device` variable, or throws. Within a call, equal devices share one reader. */
type Reader = () => DeviceValue;

function createReader(device: SelectableDevice, budget: CallBudget): Reader {
  const fields = Object.keys(device.attributes ?? {}).length + Object.keys(device.capacity ?? {}).length;
  budget.spend(FIELD_COST * (1 + fields));
  try {
    const value = toDeviceValue(device);
    return () => value;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

function readerOf(device: SelectableDevice, budget: CallBudget): Reader {
  return budget.once(readerOf, device, () => {
    const content = sha256(canonicalJson([device.driver, device.attributes, device.capacity]));
    return budget.once(createReader, content, () => createReader(device, budget));
  });
}

/**
 * Compiles a DRA device selector, or says in one line why Kubernetes would refuse it. Never throws.
 * It is evaluated once for each distinct device under one budget.
 */
export function compileSelector(expression: string, budget?: CallBudget): CompiledSelector | Failure {
  const program = compile(expression, budget);
  if ('error' in program) return program;
  const run = (read: Reader): SelectorResult => {
    const result = program(() => ({ device: read() }), budget);
    return 'error' in result ? result : { matches: result.value };
  };
  return {
    evaluate(device) {
      if (!budget) return run(() => toDeviceValue(device));
      const read = readerOf(device, budget);
      return budget.once(program, read, () => run(read));
    },
  };
}
