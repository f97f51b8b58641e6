import { describeProblems, type FieldProblem } from '../api/parse.ts';
import { groupOf, type KubeObject } from '../kube/object.ts';

/** A request that an API server refused. */
export class ApiError extends Error {
  /** The HTTP status code. */
  readonly code: number;
  readonly problems: readonly FieldProblem[];

  constructor(code: number, message: string, problems: readonly FieldProblem[] = []) {
    super(message);
    this.name = 'ApiError';
    this.code = code;
    this.problems = problems;
  }
}

export const invalidCode = 422;

export function invalid(object: KubeObject, problems: readonly FieldProblem[], code = invalidCode): ApiError {
  const kind = [object.kind, groupOf(object.apiVersion)].filter(Boolean).join('.');
  const message = `${kind} "${object.metadata.name ?? ''}" is invalid: ${describeProblems(problems)}`;
  return new ApiError(code, message, problems);
}

/** Runs a request and returns its refusal, if any. Other errors are bugs, and pass through. */
export function refusalOf(request: () => unknown): ApiError | undefined {
  try {
    request();
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}
