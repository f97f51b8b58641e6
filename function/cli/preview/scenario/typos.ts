/** Misspellings that the schema lets through. Most would make a step do nothing, or an expectation hold for ever. */
import { kindNamed, kinds } from '../../../api/kinds.ts';
import type { FieldProblem } from '../../../api/parse.ts';
import { reasons } from '../../../conditions/reasons.ts';
import { allRules } from '../../../readiness/rules.ts';
import { manifestSchema } from '../../input/manifests.ts';
import { nearMiss, type Path } from '../../input/mistake.ts';
import { unknownFields } from '../../input/validate.ts';
import { skeleton } from './field-path.ts';
import { type Expectation, moments, type StepSpec } from './schema.ts';

const crossplaneTypes = ['Ready', 'Synced'];
const crossplaneReasons = ['Creating', 'Unavailable', 'ReconcileSuccess', 'ReconcileError', 'FatalError'];

export function typosIn(step: StepSpec): FieldProblem[] {
  return [
    ...kindTypos(step),
    ...patchTypos(step),
    ...moments.flatMap((moment) =>
      step[moment].flatMap((expectation, index) => [
        ...conditionTypos(expectation, [moment, index]),
        ...pathTypos(expectation, [moment, index]),
      ]),
    ),
  ];
}

/** Only a near miss is refused, since other pipeline steps may add names of their own. */
function typo(
  path: Path,
  word: string | undefined,
  known: readonly string[],
  complaint: string,
): FieldProblem[] {
  const meant = word === undefined || known.includes(word) ? undefined : nearMiss(word, known);
  return meant ? [{ path, message: `${complaint} "${word ?? ''}"; did you mean "${meant}"?` }] : [];
}

function kindTypos(step: StepSpec): FieldProblem[] {
  const known = [...kinds, ...allRules].map(({ kind }) => kind);
  return (['patch', 'annotate', 'delete', 'rejectUpdates'] as const).flatMap((action) =>
    typo([action, 'kind'], step[action]?.kind, known, 'unknown kind'),
  );
}

function patchTypos({ patch }: StepSpec): FieldProblem[] {
  const kind = patch && kindNamed(patch.kind);
  if (!kind) return [];
  const schema = manifestSchema(kind);
  return [
    ...unknownFields(schema, patch.merge, ['patch', 'merge']),
    ...Object.entries(patch.set ?? {}).flatMap(([path, value]) =>
      unknownFields(schema, skeleton(path, value)).map(({ message }) => ({
        path: ['patch', 'set', path],
        message,
      })),
    ),
  ];
}

function conditionTypos({ kind, conditions }: Expectation, prefix: Path): FieldProblem[] {
  const { conditionTypes = [], occasionalConditionTypes = [] } = kindNamed(kind) ?? {};
  const types = [...crossplaneTypes, ...conditionTypes, ...occasionalConditionTypes];
  return conditions.flatMap(({ type, reason }, position) => {
    const path = [...prefix, 'conditions', position];
    return [
      ...typo([...path, 'type'], type, types, `a ${kind} has no`),
      ...typo([...path, 'reason'], reason, [...reasons, ...crossplaneReasons], 'unknown reason'),
    ];
  });
}

function pathTypos(expectation: Expectation, prefix: Path): FieldProblem[] {
  const kind = kindNamed(expectation.kind);
  if (!kind) return [];
  const schema = manifestSchema(kind).extend({ status: kind.status });
  return (['fields', 'atLeast', 'atMost'] as const).flatMap((check) =>
    Object.keys(expectation[check]).flatMap((path) =>
      unknownFields(schema, skeleton(path, null))
        .filter(({ meant }) => meant !== undefined)
        .map(({ message }) => ({ path: [...prefix, check, path], message })),
    ),
  );
}
