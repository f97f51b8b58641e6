import { evaluate, EvaluationError, type ASTNode } from '@marcbachmann/cel-js';
import { compilePattern } from '../library/regex.ts';
import { parseDuration } from '../library/standard.ts';
import { Refusal } from './adapt.ts';
import { OWN_PREFIX } from './functions.ts';
import { childrenOf, typeOf } from './tree.ts';

/** For each function that parses text: the position of that operand, counting a receiver as 0, and the parser. */
const parsers = new Map<string | undefined, [number, (text: string) => unknown]>([
  ['matches', [1, compilePattern]],
  ['find', [1, compilePattern]],
  ['findAll', [1, compilePattern]],
  ['duration', [0, parseDuration]],
  ['timestamp', [0, (text): unknown => evaluate('timestamp(text)', { text })]],
]);

function functionName(node: ASTNode): string | undefined {
  return node.op === 'call' || node.op === 'rcall' ? node.args[0].replace(OWN_PREFIX, '') : undefined;
}

function requireOneType(elements: ASTNode[]): void {
  const [first, ...others] = elements.filter((element) => !typeOf(element).hasPlaceholderType);
  const odd = first && others.find((element) => typeOf(element) !== typeOf(first));
  if (odd) throw new Refusal(`expected type '${typeOf(first).name}' but found '${typeOf(odd).name}'`, odd);
}

/** Kubernetes refuses list and map literals of mixed types, and a literal pattern or time that won't parse. */
export function validateLiterals(node: ASTNode, ancestors: readonly ASTNode[]): void {
  if (
    (node.op === 'list' || node.op === 'map') &&
    !ancestors.some((outer) => functionName(outer) === 'format')
  ) {
    const columns =
      node.op === 'list' ? [node.args] : [node.args.map(([key]) => key), node.args.map(([, value]) => value)];
    columns.forEach(requireOneType);
  }

  const parser = parsers.get(functionName(node));
  if (!parser) return;
  const [position, parse] = parser;
  const operand = childrenOf(node)[position];
  if (operand?.op !== 'value' || typeof operand.args !== 'string') return;
  try {
    parse(operand.args);
  } catch (error) {
    throw new Refusal(error instanceof EvaluationError ? error.summary : (error as Error).message, operand);
  }
}
