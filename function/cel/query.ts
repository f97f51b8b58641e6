import { Environment } from '@marcbachmann/cel-js';
import type { CallBudget } from './call-budget.ts';
import { createCompiler } from './compiler.ts';
import type { Dialect } from './dialect.ts';
import { declareFunctions } from './engine/functions.ts';
import type { Failure } from './engine/program.ts';
import { fromJson } from './json.ts';
import { standardFunctions, standardNames } from './library/standard.ts';
import { asBoolResult } from './values.ts';

export interface CompiledQuery {
  evaluate(object: unknown): { value: boolean } | Failure;
}

const compile = createCompiler((): Dialect => {
  const environment = new Environment({ homogeneousAggregateLiterals: false }).registerVariable(
    'object',
    'dyn',
  );
  const resolve = declareFunctions(environment, standardFunctions, standardNames);
  // provider-kubernetes treats a result of static type `dyn` as false, whatever its value, so that type is refused
  // here.
  return { environment, resolve, resultTypes: ['bool'] };
}, asBoolResult);

/** Compiles a readiness query as provider-kubernetes does: plain CEL over `object`. Never throws. */
export function compileQuery(expression: string, budget?: CallBudget): CompiledQuery | Failure {
  const program = compile(expression, budget);
  if ('error' in program) return program;
  return { evaluate: (object) => program(() => ({ object: fromJson(object ?? null) }), budget) };
}
