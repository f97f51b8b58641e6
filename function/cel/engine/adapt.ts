/** Patches the CEL library's syntax tree, so that it checks types as cel-go does and counts the steps that it takes. */
import type { ASTNode } from '@marcbachmann/cel-js';
import { charge, chargeFor } from '../cost.ts';
import type { Dialect } from '../dialect.ts';
import { addEntry, asOptional, equals, fail, isIn, isList, isMap, sameValue } from '../values.ts';
import {
  type Checker,
  childrenOf,
  type Evaluate,
  type InnerScope,
  type Macro,
  type Node,
  type Type,
  typeOf,
} from './tree.ts';
import { isTooNested, limitTypes, MAX_TYPE_CONTAINERS } from './type-table.ts';

export const MAX_DEPTH = 250;
const ERROR_COST = 30;
const RETHROW_COST = 12;
/** Creating one of the library's errors scans the source in order to quote it, so its cost grows with the source. */
const SOURCE_CHARACTERS_PER_STEP = 15;
/** A variable is looked up through every enclosing scope, so its cost grows with the depth of nesting. */
const LEVELS_PER_STEP = 40;
const TIME_ZONE_COST = 1000;

/** A reason to refuse an expression, with the offset that it applies to. */
export class Refusal extends Error {
  readonly offset: number;

  constructor(message: string, node: ASTNode) {
    super(message);
    this.offset = node.pos;
  }
}

/**
 * Makes a freshly parsed tree behave as cel-go does, and charge for each step. Call the returned function after
 * each evaluation, or the cached tree would keep that evaluation's values in memory.
 */
export function adapt(root: ASTNode, dialect: Dialect, sourceLength: number): () => void {
  const scopes = new Set<InnerScope>();
  const ancestors: ASTNode[] = [];
  let lastError: unknown;

  function chargeError(error: unknown): void {
    const isNew = error !== lastError;
    lastError = error;
    charge(isNew ? ERROR_COST + sourceLength / SOURCE_CHARACTERS_PER_STEP : RETHROW_COST);
  }

  function visit(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) throw new Refusal(`nested more than ${MAX_DEPTH} levels deep`, node);
    if (node.op === 'call' || node.op === 'rcall') {
      const name = dialect.resolve(node.args[0]);
      if (name === undefined) throw new Refusal(`undeclared reference to '${node.args[0]}'`, node);
      node.args[0] = name;
      if (name === 'has' && node.meta.macro) node.meta.macro = presenceTest(node);
    }
    const check = node.check.bind(node);
    node.check = (checker, _, scope) => {
      if (node === root) limitTypes(checker.registry);
      if ('iterValue' in scope) scopes.add(scope as InnerScope);
      ancestors.push(node);
      const type = refineType(node, check(checker, node, scope), checker);
      ancestors.pop();
      requireKeyType(node, type, ancestors.at(-1));
      dialect.validate?.(node, ancestors);
      // Checking is what picks a node's implementation, so it can only be wrapped now.
      node.evaluate = metered(
        implementationOf(node),
        node.op === 'id' ? Math.floor(depth / LEVELS_PER_STEP) : 0,
        chargeError,
      );
      return type;
    };
    for (const child of childrenOf(node)) visit(child as Node, depth + 1);
  }

  visit(root as Node, 1);
  return () => {
    lastError = undefined;
    for (const scope of scopes) {
      scope.iterValue = scope.accuValue = undefined;
      scope.reuse(undefined);
    }
  };
}

/** Checks each key before the library creates the map's type, because the library never frees a type. */
function requireKeyType(node: Node, type: Type, parent: ASTNode | undefined): void {
  if (parent?.op !== 'map' || ['string', 'int', 'bool', 'dyn', 'K'].includes(type.name)) return;
  if (parent.args.some(([key]) => key === node))
    throw new Refusal('a map key must be a string, an int or a bool', parent);
}

/** The checks that cel-go makes and the library skips, and our limit on types. */
function refineType(node: Node, type: Type, checker: Checker): Type {
  if (isTooNested(type.name)) {
    throw new Refusal(`a type may nest ${MAX_TYPE_CONTAINERS} lists, maps and optionals`, node);
  }
  if (node.op === 'value' && typeof node.args === 'bigint' && node.args > 2n ** 63n) {
    throw new Refusal('invalid int literal', node);
  }
  if (node.op === '[]' || node.op === '[?]') {
    const [operand, index] = [typeOf(node.args[0]), typeOf(node.args[1])];
    const keys = [operand.keyType?.name ?? 'dyn', index.name];
    if (operand.kind === 'message' || (keys[0] !== keys[1] && !keys.includes('dyn') && !keys.includes('K'))) {
      throw new Refusal(`no such overload: ${operand.name}[${index.name}]`, node);
    }
  }
  if (node.op === 'rcall' && node.candidates && typeOf(node.args[1]).kind === 'dyn') {
    const [name, receiver, parameters] = node.args;
    const types = parameters.map(typeOf);
    if (!node.candidates.findFunction(types, typeOf(receiver))) {
      const signature = `dyn.${name}(${types.map((parameter) => parameter.name).join(', ')})`;
      throw new Refusal(`found no matching overload for '${signature}'`, node);
    }
    if (type.hasPlaceholderType) return checker.getType('dyn');
  }
  return type;
}

/** The library's `has` takes only a chain of fields, so it would refuse `has(device.attributes["a"].b)`. */
function presenceTest(call: ASTNode): Macro {
  const [selection] = childrenOf(call);
  if (selection?.op !== '.') throw new Refusal('has() needs a field selection, such as has(a.b)', call);
  const [operand, field] = selection.args;
  return {
    typeCheck(checker, _, scope) {
      checker.check(selection, scope);
      return checker.getType('bool');
    },
    evaluate(evaluator, _, scope) {
      const value = evaluator.run(operand, scope);
      const holder = typeOf(operand).kind === 'optional' ? asOptional(value).orValue(null) : value;
      if (isList(holder)) fail(`a list has no field '${field}'`);
      return isMap(holder) && holder.get(field) !== undefined;
    },
  };
}

function implementationOf(node: Node): Evaluate {
  const { alternate, macro, evaluate } = node.meta;
  if (alternate) return (evaluator, _, scope) => evaluator.run(alternate, scope);
  if (macro) return (evaluator, _, scope) => macro.evaluate(evaluator, macro, scope);
  switch (node.op) {
    // The library's equality is not metered, and walks a shared value once for each path to it.
    case '==':
      return binary(node.args, equals);
    case '!=':
      return binary(node.args, (a, b) => !sameValue(a, b));
    case 'in':
      return binary(node.args, isIn);
    // The library's map literals turn keys into strings, and drop the keys `constructor` and `__proto__`.
    case 'map':
      return (evaluator, _, scope) => {
        const map = new Map<unknown, unknown>();
        for (const [key, value] of node.args)
          addEntry(map, evaluator.run(key, scope), evaluator.run(value, scope));
        return map;
      };
    case 'rcall':
      if (!node.args[0].startsWith('get') || node.args[2].length === 0) return evaluate;
      return (...context) => {
        charge(TIME_ZONE_COST);
        return evaluate(...context);
      };
    default:
      return evaluate;
  }
}

function binary([left, right]: [ASTNode, ASTNode], apply: (a: unknown, b: unknown) => boolean): Evaluate {
  return (evaluator, _, scope) => apply(evaluator.run(left, scope), evaluator.run(right, scope));
}

/** Every value is paid for by its size, which covers any function that takes linear time over it. */
function metered(evaluate: Evaluate, cost: number, chargeError: (error: unknown) => void): Evaluate {
  return (evaluator, node, scope) => {
    // Make the library pick overloads by a value's outer type. It would otherwise guess the full type from one
    // element, and never free that type.
    evaluator.debugTypeDeep = evaluator.debugType;
    charge(cost);
    try {
      const value = evaluate(evaluator, node, scope);
      if (typeof value === 'bigint' && node.op !== 'value' && BigInt.asIntN(64, value) !== value) {
        fail('integer overflow');
      }
      chargeFor(value);
      return value;
    } catch (error) {
      chargeError(error);
      throw error;
    }
  };
}
