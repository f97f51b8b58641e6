/** Compiles expressions through a cache that all calls share, and charges each call's budget for the work. */
import { createBoundedCache } from './bounded-cache.ts';
import { type CallBudget, overBudget } from './call-budget.ts';
import type { Dialect } from './dialect.ts';
import { type Compilation, compileProgram, type Failure, type Program } from './engine/program.ts';

/** Kubernetes' limit for a device selector. */
const MAX_EXPRESSION_LENGTH = 10_240;
const COMPILE_COST = 150;
const TOKEN_COST = 20;
/**
 * The library's memory grows with each pair of types that it compares, so a dialect is rebuilt after this much
 * source.
 */
const CHARACTERS_PER_DIALECT = 262_144;

/** One cache serves every dialect. A compiled expression takes up to 500 bytes for each character of its source. */
const compilations = createBoundedCache<Compilation<unknown> & { cost: number }>({
  entries: 1024,
  characters: 65_536,
});
let dialectsBuilt = 0;

/** Compiles an expression, and never throws. A budget is charged once for each distinct expression. */
export type Compiler<Value> = (source: string, budget?: CallBudget) => Program<Value> | Failure;

function parsingCost(source: string): number {
  return COMPILE_COST + source.length + TOKEN_COST * (source.match(/\w+|\S/g)?.length ?? 0);
}

/** The dialect is built on first use, which keeps it out of the server's start-up time. */
export function createCompiler<Value>(
  build: () => Dialect,
  convert: (value: unknown) => Value,
): Compiler<Value> {
  let current: { dialect: Dialect; id: number; characters: number } | undefined;

  function compile(source: string, budget?: CallBudget): Program<Value> | Failure {
    if (Buffer.byteLength(source) > MAX_EXPRESSION_LENGTH)
      return { error: `longer than ${MAX_EXPRESSION_LENGTH} bytes` };
    if (budget?.exceeded) return overBudget;
    if (!current || current.characters > CHARACTERS_PER_DIALECT)
      current = { dialect: build(), id: ++dialectsBuilt, characters: 0 };
    const used = current;
    const { program, cost } = compilations(`${used.id} ${source}`, () => {
      used.characters += source.length;
      const compiled = compileProgram(source, used.dialect, convert);
      return { ...compiled, cost: parsingCost(source) + compiled.checkingCost };
    });
    budget?.spend(cost);
    return program as Program<Value> | Failure;
  }

  return (source, budget) =>
    budget ? budget.once(compile, source, () => compile(source, budget)) : compile(source);
}
