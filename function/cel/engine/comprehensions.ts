/** The looping macros that cel-go has and the CEL library lacks. */
import { Optional, type ASTNode } from '@marcbachmann/cel-js';
import type { Functions } from '../dialect.ts';
import { addEntry, asBool, asOptional, compare, fail, isList, isMap } from '../values.ts';
import { Refusal } from './adapt.ts';
import type { Macro, Scope, Type } from './tree.ts';

/** One iteration of a loop: its key and value, and its body to evaluate with them in scope. */
interface Iteration {
  key: unknown;
  value: unknown;
  body: () => unknown;
}

interface Loop {
  /** Two variables name the key and the value. One names the value. */
  variables: 1 | 2;
  /** The kinds of receiver that it takes, besides `dyn`. */
  over: readonly string[];
  /** The kind that the body must have, if any. */
  body?: string;
  type(types: { key: string; value: string; body: Type }): string;
  fold(iterations: Iterable<Iteration>): unknown;
}

function entriesOf(receiver: unknown): Iterable<[unknown, unknown]> {
  if (isList(receiver)) return receiver.map((item, index) => [BigInt(index), item]);
  if (isMap(receiver)) return Array.from(receiver.keys(), (key) => [key, receiver.get(key)]);
  if (receiver instanceof Optional) return receiver.hasValue() ? [[0n, receiver.value()]] : [];
  return fail('no such overload: expected a list or a map');
}

function variableNames(nodes: ASTNode[]): string[] {
  const names: string[] = [];
  for (const node of nodes) {
    if (node.op !== 'id' || names.includes(node.args))
      throw new Refusal('expected a new variable name', node);
    names.push(node.args);
  }
  return names;
}

/** A macro of the form `receiver.name(variables, [filter,] body)`. */
function loopMacro(loop: Loop) {
  return ({ receiver, args }: { receiver: ASTNode; args: ASTNode[] }): Macro => {
    const names = variableNames(args.slice(0, loop.variables));
    const [body, filter] = args.slice(loop.variables).reverse() as [ASTNode, ASTNode?];
    let variables: { name: string; type: Type; isKey: boolean }[] = [];

    function enter(outer: Scope, key?: unknown, value?: unknown): Scope {
      return variables.reduce((scope, { name, type, isKey }) => {
        const inner = scope.forkWithVariable(name, type);
        inner.iterValue = isKey ? key : value;
        return inner;
      }, outer);
    }

    return {
      typeCheck(checker, _, scope) {
        const expect = (node: ASTNode, within: Scope, kinds: readonly string[] | undefined): Type => {
          const type = checker.check(node, within);
          if (!kinds || ['dyn', ...kinds].includes(type.name.replace(/<.*/, ''))) return type;
          throw new Refusal(`expected ${kinds.join(' or ')}, found ${type.name}`, node);
        };
        const range = expect(receiver, scope, loop.over);
        const key = range.keyType ?? checker.getType(range.kind === 'list' ? 'int' : 'dyn');
        const value = range.valueType ?? checker.getType('dyn');
        variables = names.map((name, position) => {
          const isKey = position < names.length - 1;
          return { name, type: isKey ? key : value, isKey };
        });
        if (filter) expect(filter, enter(scope), ['bool']);
        const result = expect(body, enter(scope), loop.body === undefined ? undefined : [loop.body]);
        return checker.getType(loop.type({ key: key.name, value: value.name, body: result }));
      },
      evaluate(evaluator, _, scope) {
        function* iterations(): Iterable<Iteration> {
          for (const [key, value] of entriesOf(evaluator.run(receiver, scope))) {
            const inner = enter(scope, key, value);
            if (filter && !asBool(evaluator.run(filter, inner))) continue;
            yield { key, value, body: () => evaluator.run(body, inner) };
          }
        }
        return loop.fold(iterations());
      },
    };
  };
}

/** As with `&&` and `||`, an error counts only if no other iteration decides the result. */
function decidedBy(decisive: boolean) {
  return (iterations: Iterable<Iteration>): boolean => {
    const errors: unknown[] = [];
    for (const iteration of iterations) {
      try {
        if (asBool(iteration.body()) === decisive) return decisive;
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return !decisive;
  };
}

const results = (iterations: Iterable<Iteration>): unknown[] =>
  Array.from(iterations, (iteration) => iteration.body());

function mergeEntries(iterations: Iterable<Iteration>): Map<unknown, unknown> {
  const merged = new Map<unknown, unknown>();
  for (const result of results(iterations)) {
    for (const [key, value] of entriesOf(isMap(result) ? result : fail('no such overload: expected a map'))) {
      if (merged.has(key)) fail(`insert failed: key ${String(key)} already exists`);
      addEntry(merged, key, value);
    }
  }
  return merged;
}

const pairs = { variables: 2, over: ['list', 'map'] } as const;
const quantifier = (fold: Loop['fold']) => loopMacro({ ...pairs, body: 'bool', type: () => 'bool', fold });
const existsOne = quantifier(
  (iterations) => results(iterations).filter((result) => asBool(result)).length === 1,
);
const transformList = loopMacro({ ...pairs, type: ({ body }) => `list<${body.name}>`, fold: results });
const transformMap = loopMacro({
  ...pairs,
  type: ({ key, body }) => `map<${key}, ${body.name}>`,
  fold: (iterations) => new Map(Array.from(iterations, (iteration) => [iteration.key, iteration.body()])),
});
const transformMapEntry = loopMacro({
  ...pairs,
  body: 'map',
  type: ({ body }) => body.name,
  fold: mergeEntries,
});

/** cel-go's two-variable comprehensions, and the macros of its lists and optional types. */
export const comprehensionMacros: Functions = {
  'list.all(ast, ast, ast): bool': quantifier(decidedBy(false)),
  'list.exists(ast, ast, ast): bool': quantifier(decidedBy(true)),
  'list.exists_one(ast, ast, ast): bool': existsOne,
  'list.existsOne(ast, ast, ast): bool': existsOne,
  'list.transformList(ast, ast, ast): list': transformList,
  'list.transformList(ast, ast, ast, ast): list': transformList,
  'list.transformMap(ast, ast, ast): map': transformMap,
  'list.transformMap(ast, ast, ast, ast): map': transformMap,
  'list.transformMapEntry(ast, ast, ast): map': transformMapEntry,
  'list.transformMapEntry(ast, ast, ast, ast): map': transformMapEntry,
  'list.sortBy(ast, ast): list': loopMacro({
    variables: 1,
    over: ['list'],
    type: ({ value }) => `list<${value}>`,
    fold: (iterations) =>
      Array.from(iterations, (iteration) => ({ value: iteration.value, rank: iteration.body() }))
        .sort((a, b) => compare(a.rank, b.rank))
        .map(({ value }) => value),
  }),
  'optional.optMap(ast, ast): optional': loopMacro({
    variables: 1,
    over: ['optional'],
    type: ({ body }) => `optional<${body.name}>`,
    fold: (iterations) => Optional.of(results(iterations)[0]),
  }),
  'optional.optFlatMap(ast, ast): optional': loopMacro({
    variables: 1,
    over: ['optional'],
    body: 'optional',
    type: ({ body }) => body.name,
    fold: (iterations) => asOptional(results(iterations)[0] ?? Optional.none()),
  }),
};
