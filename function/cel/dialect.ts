import type { ASTNode, Environment } from '@marcbachmann/cel-js';

/** Handlers by signature, such as `string.charAt(int): string`. */
export type Functions = Record<string, (...values: never[]) => unknown>;

/** One flavour of CEL: what an expression may name, and how strictly it is checked. */
export interface Dialect {
  environment: Environment;
  /** The registered name of a function or macro; undefined if this dialect lacks it. */
  resolve(name: string): string | undefined;
  /** The static types that a whole expression may have, the expected one first. Any, if absent. */
  resultTypes?: readonly string[];
  /** Throws to refuse a node whose types are sound. */
  validate?(node: ASTNode, ancestors: readonly ASTNode[]): void;
}
