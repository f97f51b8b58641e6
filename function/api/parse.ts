import type { z } from 'zod';

export interface FieldProblem {
  path: readonly (string | number)[];
  message: string;
}

export type Parsed<T> = { value: T; problems?: undefined } | { value?: undefined; problems: FieldProblem[] };

function requiredMessage(issue: { code: string; input?: unknown }): string | undefined {
  return issue.code === 'invalid_type' && issue.input === undefined ? 'is required' : undefined;
}

/**
 * Caches results by the identity of the parsed object. That is safe because objects are never changed once read,
 * and worthwhile because one call parses the same object many times.
 */
const results = new WeakMap<object, { schema: z.ZodType; result: z.ZodSafeParseResult<unknown> }>();

/** Applies a schema's defaults and rules, dropping unknown fields as the API server does. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  root: string,
): Parsed<z.output<Schema>> {
  const isObject = typeof value === 'object' && value !== null;
  const known = isObject ? results.get(value) : undefined;
  const result = (
    known?.schema === schema ? known.result : schema.safeParse(value, { error: requiredMessage })
  ) as z.ZodSafeParseResult<z.output<Schema>>;
  if (isObject && known?.result !== result) results.set(value, { schema, result });
  if (result.success) return { value: result.data };
  return {
    problems: result.error.issues.map(({ path, message }) => ({
      path: [root, ...path.map((part) => (typeof part === 'number' ? part : String(part)))],
      message,
    })),
  };
}

/** A path as Kubernetes prints it: `spec.engines[0].name`. */
export function formatPath(path: FieldProblem['path']): string {
  return path
    .map((part, position) => (typeof part === 'number' ? `[${part}]` : position ? `.${part}` : part))
    .join('');
}

/** Whether the problem is with the field at `path`, or with something inside it. */
export function isAt(problem: FieldProblem, ...path: string[]): boolean {
  return path.every((part, position) => problem.path[position] === part);
}

export function describeProblems(problems: readonly FieldProblem[]): string {
  return problems
    .map(({ path, message }) => `${formatPath(path)}: ${message}`)
    .sort()
    .join('; ');
}
