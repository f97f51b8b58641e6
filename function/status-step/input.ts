import { describeProblems, parse } from '../api/parse.ts';
import { maxExpected, type ReadinessInput, readinessInput, statusField } from '../api/readiness-input.ts';
import type { Finding } from '../conditions/finding.ts';
import { at, type Fields, stringAt } from '../util/fields.ts';

const knownFields = ['apiVersion', 'kind', 'metadata', ...Object.keys(readinessInput.schema.shape)];

/** No server validates a step's input, so a mistyped field would otherwise pass unnoticed. */
function mistakesIn(fields: Fields, input: ReadinessInput | undefined): string[] {
  const kind = stringAt(fields, 'kind') ?? readinessInput.kind;
  if (kind !== readinessInput.kind)
    return [`input.kind: must be ${readinessInput.kind} for this kind of composite`];
  const unknown = Object.keys(fields).filter((field) => !knownFields.includes(field));
  const homeless = (['outputs', 'progressDeadlineSeconds'] as const).filter(
    (field) => input?.[field] !== undefined && input.statusField === undefined,
  );
  return [
    ...unknown.sort().map((field) => `input.${field}: is not a known field`),
    ...homeless.map((field) => `input.${field}: needs input.statusField`),
  ];
}

/** A schema describes every bad entry before it counts them. One past the longest list's limit gets it refused. */
function withListsCut(fields: Fields): Fields {
  const cut = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, maxExpected + 1) : value);
  return Object.fromEntries(knownFields.map((field) => [field, cut(at(fields, field))]));
}

/** An input that doesn't parse counts as empty, except for where status is kept. */
export function readInput(fields: Fields = {}): { input: ReadinessInput; invalid?: Finding } {
  const { value, problems } = parse(readinessInput.schema, withListsCut(fields), 'input');
  const mistakes = [...(problems ? [describeProblems(problems)] : []), ...mistakesIn(fields, value)];
  return {
    input: value ?? { statusField: parse(statusField, at(fields, 'statusField'), 'input').value },
    invalid: mistakes.length > 0 ? { reason: 'InvalidInput', message: mistakes.join('; ') } : undefined,
  };
}
