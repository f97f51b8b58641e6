import { describeProblems, type FieldProblem, parse } from '../api/parse.ts';
import { maxExpected, type ReadinessInput, readinessInput, statusField } from '../api/readiness-input.ts';
import type { Finding } from '../conditions/finding.ts';
import { at, type Fields, stringAt } from '../util/fields.ts';

const knownFields = ['apiVersion', 'kind', 'metadata', ...Object.keys(readinessInput.schema.shape)];

/** No server validates a step's input, so a mistyped field would otherwise pass unnoticed. */
function problemsBeyondSchema(fields: Fields, input: ReadinessInput | undefined): FieldProblem[] {
  const problem = (field: string, message: string): FieldProblem => ({ path: ['input', field], message });
  const kind = stringAt(fields, 'kind') ?? readinessInput.kind;
  if (kind !== readinessInput.kind)
    return [problem('kind', `must be ${readinessInput.kind} for this kind of composite`)];
  const unknown = Object.keys(fields).filter((field) => !knownFields.includes(field));
  const lackingStatusField = (['outputs', 'progressDeadlineSeconds'] as const).filter(
    (field) => input?.[field] !== undefined && input.statusField === undefined,
  );
  return [
    ...unknown.sort().map((field) => problem(field, 'is not a known field')),
    ...lackingStatusField.map((field) => problem(field, 'needs input.statusField')),
  ];
}

/**
 * zod describes every bad entry of a list before it checks the list's length, which is slow for a huge one.
 * Cutting each list to one entry more than the highest limit is quick, and still gets it refused.
 */
function withListsCut(fields: Fields): Fields {
  const cut = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, maxExpected + 1) : value);
  return Object.fromEntries(knownFields.map((field) => [field, cut(at(fields, field))]));
}

interface StepInput {
  input: ReadinessInput;
  /** Each path starts with `input`. */
  problems: FieldProblem[];
  /** The same problems, as the step reports them. */
  invalid?: Finding;
}

/** An input that doesn't parse counts as empty, except that it keeps its `statusField`. */
export function readInput(fields: Fields = {}): StepInput {
  const { value, problems: schemaProblems } = parse(readinessInput.schema, withListsCut(fields), 'input');
  const otherProblems = problemsBeyondSchema(fields, value);
  const messages = [
    ...(schemaProblems ? [describeProblems(schemaProblems)] : []),
    ...otherProblems.map((problem) => describeProblems([problem])),
  ];
  return {
    input: value ?? { statusField: parse(statusField, at(fields, 'statusField'), 'input').value },
    problems: [...(schemaProblems ?? []), ...otherProblems],
    invalid: messages.length > 0 ? { reason: 'InvalidInput', message: messages.join('; ') } : undefined,
  };
}
