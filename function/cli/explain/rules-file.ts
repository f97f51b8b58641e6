import { z } from 'zod';
import { readinessInput, type RuleInput } from '../../api/readiness-input.ts';
import { withCustomRules } from '../../readiness/custom-rules.ts';
import { readInput } from '../../status-step/input.ts';
import { at, fieldsAt, listAt, stringAt } from '../../util/fields.ts';
import { readPaths } from '../input/files.ts';
import { unwrapLists } from '../input/manifests.ts';
import {
  errorAt,
  formatPlace,
  InputError,
  type Located,
  type Mistake,
  nearMiss,
  within,
} from '../input/mistake.ts';
import { validate } from '../input/validate.ts';

const { kind, schema } = readinessInput;
const inputSchema = schema.safeExtend({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.unknown().optional(),
});

const expressionFields = ['ready', 'serving', 'failed', 'message'] as const;

/** The rules of the one step input in a file. Throws `InputError`. */
export async function readRules(path: string): Promise<Located<RuleInput>[]> {
  const input = await readStepInput(path);
  const { rules = [] } = validate(inputSchema, input);
  checkAsTheStepDoes(input);
  const located = rules.map((rule, index) => within(input, ['rules', index], rule));
  const mistakes = located.flatMap(compileMistakes);
  if (mistakes.length > 0) throw new InputError(mistakes);
  return located;
}

async function readStepInput(path: string): Promise<Located> {
  const documents = (await readPaths([path])).flatMap(unwrapLists);
  const candidates = documents.flatMap((document) => [document, ...stepInputsOf(document)]);
  const [input, second] = candidates.filter(({ value }) => at(value, 'kind') === kind);
  if (!input) {
    const misspelt = candidates.find(({ value }) => nearMiss(stringAt(value, 'kind') ?? '', [kind]));
    if (misspelt)
      throw errorAt(misspelt, [{ path: ['kind'], message: `unknown kind; did you mean "${kind}"?` }]);
    const message = `expected a ${kind} input, or a Composition with a step that has one`;
    throw new InputError([{ file: path === '-' ? '--rules' : path, message }]);
  }
  if (second) {
    const message = `--rules takes one ${kind} input, and ${formatPlace(input.placeOf([]))} has another`;
    throw errorAt(second, [{ path: [], message }]);
  }
  return input;
}

/** The step checks more than the schema does, such as fields that need another field. */
function checkAsTheStepDoes(input: Located): void {
  const { problems, invalid } = readInput(fieldsAt(input.value));
  if (invalid)
    throw new InputError([{ ...input.placeOf(problems[0]?.path.slice(1) ?? []), message: invalid.message }]);
}

/** Compiles one expression at a time, so that each mistake is reported at its own line. */
function compileMistakes(rule: Located<RuleInput>): Mistake[] {
  const { group, kind } = rule.value;
  return expressionFields.flatMap((field) =>
    withCustomRules([{ group, kind, [field]: rule.value[field] }]).problems.map(({ message }) => ({
      ...rule.placeOf([field]),
      message,
    })),
  );
}

function stepInputsOf(composition: Located): Located[] {
  return listAt(composition.value, 'spec', 'pipeline').map((step, index) =>
    within(composition, ['spec', 'pipeline', index, 'input'], at(step, 'input')),
  );
}
