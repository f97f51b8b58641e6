import { dirname, isAbsolute, join } from 'node:path';
import { stringAt } from '../../../util/fields.ts';
import { readPath } from '../../input/files.ts';
import { checkType, type Manifest, toManifest, unwrapLists } from '../../input/manifests.ts';
import { checkEach, errorAt, InputError, type Located, within } from '../../input/mistake.ts';
import { validate } from '../../input/validate.ts';
import { scenarioApiVersion, scenarioSchema, type StepSpec } from './schema.ts';
import { typosIn } from './typos.ts';

export interface Step extends Located<StepSpec> {
  /** What `apply` or `applyFile` gives, already checked. */
  manifests: Manifest[];
}

export interface Scenario {
  source: Located;
  /** How long a simulated pod takes to be ready. */
  loadSeconds: number | undefined;
  steps: Step[];
}

export function isScenario(document: Located): boolean {
  checkType(document, scenarioApiVersion, ['Scenario']);
  const { value } = document;
  return stringAt(value, 'apiVersion') === scenarioApiVersion && stringAt(value, 'kind') === 'Scenario';
}

/** Checks a Scenario and the files that it applies, so that a typo in the last step shows before the first. */
export function loadScenario(source: Located): Scenario {
  const { spec } = validate(scenarioSchema, source);
  const steps = checkEach(spec.steps.entries(), ([index, value]) => {
    const step = within(source, ['spec', 'steps', index], value);
    const problems = typosIn(value);
    if (problems.length > 0) throw errorAt(step, problems);
    const manifests = checkEach(documentsOf(step).flatMap(unwrapLists), (item) => [toManifest(item)]);
    return [{ ...step, manifests }];
  });
  return { source, loadSeconds: spec.loadTime, steps };
}

function documentsOf(step: Located<StepSpec>): Located[] {
  const { apply, applyFile } = step.value;
  if (applyFile === undefined) return apply ? [within(step, ['apply'], apply)] : [];
  const path = isAbsolute(applyFile) ? applyFile : join(dirname(step.placeOf([]).file), applyFile);
  const refuse = (message: string) => errorAt(step, [{ path: ['applyFile'], message }]);
  let documents: Located[];
  try {
    documents = readPath(path);
  } catch (error) {
    // A mistake with no line is about the path itself, such as a missing file, so it is reported at this step.
    const isInPath = error instanceof InputError && error.mistakes.every(({ line }) => line === undefined);
    throw isInPath ? refuse(error.message) : error;
  }
  if (documents.length === 0) throw refuse(`${path} has no manifest`);
  return documents;
}
