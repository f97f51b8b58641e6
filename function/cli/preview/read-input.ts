import { resolve } from 'node:path';
import { servedKind } from '../../api/kinds.ts';
import { groupBy } from '../../util/collections.ts';
import { parseDocuments } from '../input/documents.ts';
import { nameOfPaths, readPaths } from '../input/files.ts';
import { keepsStatus, type Manifest, toManifest, unwrapLists } from '../input/manifests.ts';
import { checkEach, errorAt, formatPlace, InputError } from '../input/mistake.ts';
import { isScenario, loadScenario, type Scenario } from './scenario/load.ts';

export interface Input {
  /** What exists before the scenario's first step. */
  manifests: Manifest[];
  scenario: Scenario | undefined;
  notices: string[];
  /** Those of the notices that are about manifests being skipped or overridden. */
  skipNotices: string[];
}

/** Reads and checks everything that a preview needs. Throws `InputError`. */
export async function readInput(paths: readonly string[]): Promise<Input> {
  const emptyNotices: string[] = [];
  const files = await readPaths(paths, (text, file) => {
    const found = parseDocuments(text, file);
    if (found.length === 0) emptyNotices.push(`skipped ${file}: it is empty`);
    return found;
  });
  const documents = files.flatMap(unwrapLists);
  const loaded = checkEach(documents, (document): (Manifest | Scenario)[] => [
    isScenario(document) ? loadScenario(document) : toManifest(document),
  ]);
  const [scenario, second] = loaded.filter((item) => 'steps' in item);
  if (scenario && second) {
    const first = formatPlace(scenario.source.placeOf([]));
    throw errorAt(second.source, [
      { path: [], message: `a preview runs one Scenario, and ${first} has another` },
    ]);
  }

  // A folder may hold both a scenario and the files that its steps apply. Those files are left out of the starting
  // state, unless the command line names them too.
  const appliedBySteps = scenario?.steps.flatMap(({ manifests }) => manifests) ?? [];
  const stepFiles = new Set(appliedBySteps.map(fileOf));
  for (const path of [...paths, scenario?.source.placeOf([]).file ?? '']) stepFiles.delete(resolve(path));
  const manifests = loaded.filter((item) => 'value' in item).filter((item) => !stepFiles.has(fileOf(item)));

  const all = [...manifests, ...appliedBySteps];
  if (!all.some(({ value }) => servedKind(value))) {
    const found = [...new Set(all.map(({ value }) => value.kind))].join(', ');
    const message = `nothing to preview: found ${found ? `only ${found}, which this function does not serve` : 'no manifest'}`;
    throw new InputError([{ file: nameOfPaths(paths), message }]);
  }
  const unused = [...emptyNotices, ...unservedKindNotices(all)];
  const repeated = repeatNotices(manifests);
  return {
    manifests,
    scenario,
    notices: [...unused, ...statusNotices(all), ...repeated],
    skipNotices: [...unused, ...repeated],
  };
}

function fileOf(manifest: Manifest): string {
  return resolve(manifest.placeOf([]).file);
}

function unservedKindNotices(manifests: readonly Manifest[]): string[] {
  const skipped = manifests.map(({ value }) => value).filter((object) => !servedKind(object));
  return Array.from(
    groupBy(skipped, ({ kind, apiVersion }) => `${kind} (${apiVersion})`),
    ([type, { length }]) =>
      `skipped ${length} ${type}: this function does not serve that kind${type.startsWith('InferenceGateway ') ? ', which needs an AI gateway' : ''}`,
  );
}

function statusNotices(manifests: readonly Manifest[]): string[] {
  const kept = manifests
    .map(({ value }) => value)
    .filter((object) => servedKind(object) && keepsStatus(object));
  return Array.from(
    groupBy(kept, ({ kind }) => kind),
    ([kind, { length }]) => `kept the given status of ${length} ${kind}: remove it to have it derived`,
  );
}

function repeatNotices(manifests: readonly Manifest[]): string[] {
  const served = manifests.filter(({ value }) => servedKind(value));
  const copies = groupBy(
    served,
    ({ value: { kind, metadata } }) =>
      `${kind} ${[metadata.namespace, metadata.name].filter(Boolean).join('/')}`,
  );
  return [...copies]
    .filter(([, same]) => same.length > 1)
    .map(([title, same]) => {
      const places = same.map((manifest) => formatPlace(manifest.placeOf([])));
      const advice = same[0]?.value.metadata.uid ? '. To preview an edit to a live fleet, use --fleet' : '';
      return `${title} is given at ${places.join(' and ')}: the last spec wins${advice}`;
    });
}
