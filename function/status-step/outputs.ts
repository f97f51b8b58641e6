/** Copies values from the latest successful run, such as a Job, into the composite's status. */
import type { OutputInput } from '../api/readiness-input.ts';
import { type CallBudget, overBudget } from '../cel/call-budget.ts';
import type { Failure } from '../cel/engine/program.ts';
import { compileValue } from '../cel/expression.ts';
import type { KubeObject } from '../kube/object.ts';
import { groupBy, sortBy } from '../util/collections.ts';
import type { Fields } from '../util/fields.ts';
import { matchWithinBudget } from './budget.ts';
import type { Problem, ResourceReport, StepCall } from './contract.ts';
import type { Source, Stored } from './stored.ts';

const maxValueBytes = 16_384;

export interface Outputs {
  values: Fields;
  sources: Source[];
  problems: Problem[];
  /** The keys of runs that no longer count toward readiness, because a newer run matches the same glob. */
  superseded: ReadonlySet<string>;
}

function evaluate(
  { value: source }: OutputInput,
  run: KubeObject | undefined,
  budget: CallBudget,
): { value: unknown } | Failure {
  const expression = compileValue(source, budget);
  const result = 'error' in expression ? expression : expression(run ?? {});
  if ('error' in result) return result;
  if (result.value === null) return { error: 'it is null' };
  return Buffer.byteLength(JSON.stringify(result.value)) > maxValueBytes
    ? { error: `it is over ${maxValueBytes} bytes` }
    : result;
}

function resolve(
  outputs: readonly OutputInput[],
  { verdict: { subject } }: ResourceReport,
  budget: CallBudget,
): { values: [string, unknown][]; errors: string[] } {
  const results = outputs.map((output) => ({ name: output.name, ...evaluate(output, subject, budget) }));
  return {
    values: results.flatMap((result): [string, unknown][] =>
      'value' in result ? [[result.name, result.value]] : [],
    ),
    errors: results.flatMap((result) =>
      'error' in result ? `output ${result.name} does not resolve: ${result.error}` : [],
    ),
  };
}

function compileProblems(outputs: readonly OutputInput[], budget: CallBudget): Problem[] {
  return outputs.flatMap(({ name, value }): Problem[] => {
    const expression = compileValue(value, budget);
    return 'error' in expression && expression !== overBudget
      ? [
          {
            subject: 'input',
            reason: 'InvalidInput',
            message: `output ${name} does not compile: ${expression.error}`,
          },
        ]
      : [];
  });
}

/**
 * Resolves each output from the newest successful run that its `from` glob matches, or else keeps its stored
 * value. `runAt` must accept any observed or desired key, since a run that is no longer desired may be the last
 * success.
 */
export function resolveOutputs(
  call: StepCall,
  outputs: readonly OutputInput[],
  stored: Stored,
  runAt: (key: string) => ResourceReport,
  budget: CallBudget,
): Outputs {
  const keys = outputs.length > 0 ? [...new Set([...call.observed.keys(), ...call.desired.keys()])] : [];
  const createdAt = ({ key, verdict: { subject } }: ResourceReport): string =>
    subject?.metadata.creationTimestamp ?? call.observed.get(key)?.metadata.creationTimestamp ?? '';
  const values = new Map<string, unknown>();
  const result = {
    sources: [] as Source[],
    problems: compileProblems(outputs, budget),
    superseded: new Set<string>(),
  };

  for (const [from, group] of groupBy(outputs, (output) => output.from)) {
    const runs = keys
      .filter((key) => matchWithinBudget(from, key, budget))
      .map((key) => budget.once(runAt, key, () => runAt(key)));
    const newestFirst = sortBy(runs, (run) => [
      !call.observed.has(run.key),
      createdAt(run),
      run.key,
    ]).reverse();
    const [latest, ...older] = newestFirst.filter(({ key }) => call.desired.has(key));
    for (const { key, verdict } of older) if (verdict.role === 'run') result.superseded.add(key);

    const kept = group.filter(({ name }) => Object.hasOwn(stored.outputs, name));
    for (const { name } of kept) values.set(name, stored.outputs[name]);
    let source = kept.length > 0 ? stored.outputSources.find((each) => each.from === from) : undefined;
    for (const run of newestFirst.filter(({ ready }) => ready === 'True')) {
      const resolved = resolve(group, run, budget);
      if (budget.exceeded) break;
      if (run === latest) {
        result.problems.push(
          ...resolved.errors.map((message): Problem => ({
            subject: run.key,
            reason: 'OutputUnresolved',
            message,
          })),
        );
      }
      if (resolved.errors.length > 0) continue;
      // The stored values may come from a newer run that has since been deleted. An older run must not replace
      // them.
      if (source && kept.length === group.length && createdAt(run) < source.createdAt) break;
      for (const [name, value] of resolved.values) values.set(name, value);
      source = { from, key: run.key, createdAt: createdAt(run) };
      break;
    }
    if (source) result.sources.push(source);
  }
  return { ...result, values: Object.fromEntries(values) };
}
