import type { ASTNode } from '@marcbachmann/cel-js';

// What @marcbachmann/cel-js hands to macros and keeps on its nodes, which its own typings leave out.

export interface Type {
  name: string;
  kind: string;
  hasPlaceholderType: boolean;
  keyType?: Type;
  valueType?: Type;
}

export interface Scope {
  forkWithVariable(name: string, type: Type): InnerScope;
}

export interface InnerScope extends Scope {
  iterValue: unknown;
  accuValue: unknown;
  reuse(parent: Scope | undefined): InnerScope;
}

export interface Registry {
  getType(name: string): Type;
  getListType(item: Type): Type;
  getOptionalType(value: Type): Type;
  getMapType(key: Type, value: Type): Type;
}

export interface Checker {
  registry: Registry;
  check(node: ASTNode, scope: Scope): Type;
  getType(name: string): Type;
}

export interface Evaluator {
  run(node: ASTNode, scope: Scope): unknown;
  debugType: (value: unknown) => Type;
  debugTypeDeep: (value: unknown) => Type;
}

export interface Macro {
  typeCheck(checker: Checker, macro: Macro, scope: Scope): Type;
  evaluate(evaluator: Evaluator, macro: Macro, scope: Scope): unknown;
}

export type Evaluate = (evaluator: Evaluator, node: ASTNode, scope: Scope) => unknown;

export type Node = ASTNode & {
  meta: { evaluate: Evaluate; alternate?: ASTNode; macro?: Macro };
  check(checker: Checker, node: ASTNode, scope: Scope): Type;
  evaluate: Evaluate;
  checkedType: Type;
  candidates?: { findFunction(parameters: Type[], receiver: Type): object | null };
};

export const typeOf = (node: ASTNode): Type => (node as Node).checkedType;

/** The subexpressions as they were written, before any macro was expanded. */
export function childrenOf(node: ASTNode): ASTNode[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return [];
    case '.':
    case '.?':
      return [node.args[0]];
    case '!_':
    case '-_':
      return [node.args];
    case 'call':
      return node.args[1];
    case 'rcall':
      return [node.args[1], ...node.args[2]];
    case 'map':
      return node.args.flat();
    default:
      return node.args;
  }
}
