/** Turns an expression into a function that runs it, and the CEL library's errors into one-line messages. */
import { errorMessage } from '../../util/error-message.ts';
import { EvaluationError, ParseError, TypeError as CheckError } from '@marcbachmann/cel-js';
import { adapt, MAX_DEPTH, Refusal } from './adapt.ts';
import { type CallBudget, overBudget } from '../call-budget.ts';
import { stepsTaken, withinLimit } from '../cost.ts';
import { type Dialect } from '../dialect.ts';
import { OWN_PREFIX } from './functions.ts';
import { fail } from '../values.ts';

const MAX_MESSAGE_LENGTH = 200;
const RUN_COST = 5;
const MESSAGE_COST = 20;

export interface Failure {
  error: string;
}

/** Runs an expression within the cost limit. It never throws: an error from `variables` becomes a failure too. */
export type Program<Value> = (
  variables: () => Record<string, unknown>,
  budget?: CallBudget,
) => { value: Value } | Failure;

export interface Compilation<Value> {
  program: Program<Value> | Failure;
  /** The steps that checking its literal patterns and times took. */
  checkingCost: number;
}

/** `convert` runs within the cost limit too, and throws to refuse a result. */
export function compileProgram<Value>(
  expression: string,
  dialect: Dialect,
  convert: (value: unknown) => Value,
): Compilation<Value> {
  let checkingCost = 0;
  try {
    const run = dialect.environment.parse(expression);
    const release = adapt(run.ast, dialect, expression.length);
    const { type = 'dyn', error } = withinLimit(() => {
      try {
        return run.check();
      } finally {
        checkingCost = stepsTaken();
      }
    });
    if (error) throw error;
    const { resultTypes = [type] } = dialect;
    if (!resultTypes.includes(type)) fail(`must evaluate to ${resultTypes[0] ?? ''}, not ${type}`);
    const program: Program<Value> = (variables, budget) => {
      if (budget && !budget.spend(RUN_COST)) return overBudget;
      try {
        return { value: withinLimit(() => convert(run(variables())), budget) };
      } catch (error) {
        budget?.spend(MESSAGE_COST);
        return { error: describeRunError(error, expression) };
      } finally {
        release();
      }
    };
    return { program, checkingCost };
  } catch (error) {
    return { program: Object.freeze({ error: describeCompileError(error, expression) }), checkingCost };
  }
}

function describeCompileError(error: unknown, expression: string): string {
  // The parser's own depth limit misses a run of `!` or `-`, which overflows the stack instead.
  if (error instanceof RangeError) return `nested more than ${MAX_DEPTH} levels deep`;
  if (error instanceof Refusal) return located(error.message, expression, error.offset);
  if (!(error instanceof ParseError || error instanceof CheckError)) return oneLine(errorMessage(error));
  const summary = error.summary.replace(/^Exceeded maxDepth.*/, `nested more than ${MAX_DEPTH} levels deep`);
  return located(summary, expression, error.range?.start ?? 0);
}

function describeRunError(error: unknown, expression: string): string {
  if (!(error instanceof EvaluationError)) return oneLine(errorMessage(error));
  const { code, node, summary } = error;
  if (code !== 'no_such_key' || (node?.op !== '.' && node?.op !== '[]')) return oneLine(summary);
  const { start, end } = node.args[0];
  return oneLine(`${summary} in ${expression.slice(start, end)}`);
}

function located(message: string, expression: string, offset: number): string {
  const before = expression.slice(0, offset);
  const column = offset - before.lastIndexOf('\n');
  return `${oneLine(message)} (line ${before.split('\n').length}, column ${column})`;
}

/** Messages quote the user's values and end up in conditions, so they are cut short and kept printable. */
function oneLine(message: string): string {
  const text = message
    .slice(0, MAX_MESSAGE_LENGTH)
    .replaceAll(OWN_PREFIX, '')
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
    .replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());
  // Encoding copies the text. A slice would keep the whole message alive in a cache.
  return Buffer.from(message.length > MAX_MESSAGE_LENGTH ? `${text}…` : text).toString();
}
