/** The status step: judges what earlier pipeline steps composed, and sets the composite's readiness and conditions. */
import { defaultProgressDeadlineSeconds } from '../api/strategy.ts';
import { CallBudget } from '../cel/call-budget.ts';
import { ttl } from '../composition/contract.ts';
import { generationToPublish, ttlFor } from '../composition/crossplane-writes.ts';
import { eventsOnChange } from '../conditions/events.ts';
import { type Finding, internalError, unknownConditions } from '../conditions/finding.ts';
import { withCustomRules } from '../readiness/custom-rules.ts';
import { at, type Fields, fieldsAt, unlessEmpty } from '../util/fields.ts';
import { matchWithinBudget, tooCostly } from './budget.ts';
import { conditionsOf } from './conditions.ts';
import type { ResourceOutcome, ResourceReport, StepCall, StepOutcome } from './contract.ts';
import { applyDeadline } from './deadline.ts';
import { readInput } from './input.ts';
import { resolveOutputs } from './outputs.ts';
import { readinessFor, reportMissing, reportOnResource, reportOnRun, withOverrides } from './resources.ts';
import { storedSchema } from './stored.ts';
import { findUnapplied, settleSeconds } from './unapplied.ts';

type OutcomeWithoutEvents = Omit<StepOutcome, 'events'>;

function countsOf(reports: readonly ResourceReport[]): Fields {
  return {
    total: reports.length,
    ready: reports.filter(({ ready }) => ready === 'True').length,
    serving: reports.filter(({ serving }) => serving === 'True').length,
  };
}

function judgeResources(call: StepCall): OutcomeWithoutEvents {
  const { composite, observed, desired, desiredComposite, now } = call;
  const { input, invalid } = readInput(call.input);
  const { statusField: field, ignore = [], expect = [] } = input;
  const stored = storedSchema.parse(field && at(composite.status, field));
  const budget = new CallBudget();
  const { rules, problems: ruleProblems } = withCustomRules(input.rules ?? [], budget);

  const counted = [...desired].filter(
    ([key]) => !ignore.some((glob) => matchWithinBudget(glob, key, budget)),
  );
  // Config kinds have no status that could describe an older spec, so they are not checked for unapplied changes.
  const compared = counted.filter(
    ([, { ready, resource }]) => ready === undefined && rules(resource)?.role !== 'config',
  );
  const unapplied = findUnapplied(
    call,
    compared.map(([key]) => key),
  );
  const judged = new Map(
    counted.map(([key, wanted]) => {
      const report = reportOnResource(key, observed.get(key), wanted.resource, rules);
      return [key, withOverrides(report, wanted, unapplied.keys.has(key))];
    }),
  );
  const outputs = resolveOutputs(
    call,
    input.outputs ?? [],
    stored,
    (key) => reportOnRun(key, observed.get(key), desired.get(key)?.resource, rules),
    budget,
  );

  const present = [...judged.values()].filter(({ key }) => !outputs.superseded.has(key));
  const absent = [...new Set(expect)]
    .filter((key) => !desired.has(key) || (!judged.has(key) && !observed.has(key)))
    .map(reportMissing);
  const deadline =
    field === undefined ? Infinity : (input.progressDeadlineSeconds ?? defaultProgressDeadlineSeconds);
  const { reports, timers, secondsLeft } = applyDeadline(
    [...present, ...absent],
    stored.waiting,
    deadline,
    now,
  );
  const problems = [
    ...[...(invalid ? [invalid] : []), ...(budget.exceeded ? [tooCostly] : []), ...ruleProblems].map(
      (problem) => ({ ...problem, subject: 'input' }),
    ),
    ...outputs.problems,
  ];
  const ready =
    desiredComposite.ready ?? (problems.length === 0 && reports.every((report) => report.ready === 'True'));

  const resources = new Map(
    [...desired].map(([key, wanted]): [string, ResourceOutcome] => {
      const report = judged.get(key);
      // Crossplane before 1.18 derives the composite's readiness from its resources. So a resource that is ignored
      // or superseded is marked ready, or it would hold the composite back.
      const isReady = !report || outputs.superseded.has(key) || report.ready === 'True';
      return [
        key,
        { ready: wanted.ready ?? isReady, readiness: report && readinessFor(wanted, report.verdict, rules) },
      ];
    }),
  );
  const keepsOutputs = invalid !== undefined || budget.exceeded;
  const own = {
    observedGeneration: generationToPublish(composite, ready, stored.observedGeneration),
    resources: countsOf(reports),
    waiting: unlessEmpty(timers),
    outputs: unlessEmpty(keepsOutputs ? stored.outputs : outputs.values),
    outputSources: unlessEmpty(keepsOutputs ? stored.outputSources : outputs.sources),
  };
  return {
    resources,
    ready,
    status:
      field === undefined
        ? undefined
        : { [field]: { ...fieldsAt(desiredComposite.resource.status, field), ...own } },
    conditions: conditionsOf(reports, problems, unapplied.messageSuffix),
    ttlSeconds: Math.min(ttl.settled, secondsLeft, unapplied.keys.size > 0 ? settleSeconds : Infinity),
  };
}

/** The outcome when nothing could be judged: the composite is not ready, and its stored status is kept. */
function reportFailure({ composite, input }: StepCall, cause: Finding): OutcomeWithoutEvents {
  const field = readInput(input).input.statusField;
  return {
    resources: new Map(),
    ready: false,
    status: field === undefined ? undefined : { [field]: fieldsAt(composite.status, field) },
    conditions: unknownConditions(['Serving', 'ResourcesReady', 'Progressing', 'Stalled'], cause),
    ttlSeconds: ttl.waiting,
  };
}

/** Says whether what earlier steps composed is ready, and why not. Given a `refusal`, it reports only that. */
export function judgeComposite(call: StepCall, refusal?: Finding): StepOutcome {
  let outcome: OutcomeWithoutEvents;
  try {
    outcome = refusal ? reportFailure(call, refusal) : judgeResources(call);
  } catch (error) {
    outcome = reportFailure(call, internalError(error));
  }
  return {
    ...outcome,
    ttlSeconds: ttlFor(call.composite, outcome.ttlSeconds),
    events: eventsOnChange(call.composite, outcome.conditions),
  };
}
