import { defaultProgressDeadlineSeconds } from '../api/strategy.ts';
import { CallBudget } from '../cel/call-budget.ts';
import { ttl } from '../composition/contract.ts';
import { generationToPublish, ttlFor } from '../composition/crossplane-writes.ts';
import { eventsOnChange } from '../conditions/events.ts';
import { type Finding, internalError, unknownConditions } from '../conditions/finding.ts';
import { withCustomRules } from '../readiness/custom-rules.ts';
import { at, type Fields, fieldsAt, unlessEmpty } from '../util/fields.ts';
import { matchesKey, tooCostly } from './budget.ts';
import { conditionsOf } from './conditions.ts';
import type { Member, ResourceVerdict, StepCall, StepOutcome } from './contract.ts';
import { applyDeadline } from './deadline.ts';
import { readInput } from './input.ts';
import { assessRun, assessSafely, memberOf, missing, readinessFor } from './members.ts';
import { resolveOutputs } from './outputs.ts';
import { storedSchema } from './stored.ts';
import { findUnapplied, settleSeconds } from './unapplied.ts';

type Report = Omit<StepOutcome, 'events'>;

function countsOf(members: readonly Member[]): Fields {
  return {
    total: members.length,
    ready: members.filter(({ ready }) => ready === 'True').length,
    serving: members.filter(({ serving }) => serving === 'True').length,
  };
}

function judge(call: StepCall): Report {
  const { composite, observed, desired, desiredComposite, now } = call;
  const { input, invalid } = readInput(call.input);
  const { statusField: field, ignore = [], expect = [] } = input;
  const stored = storedSchema.parse(field && at(composite.status, field));
  const budget = new CallBudget();
  const { rules, problems: ruleProblems } = withCustomRules(input.rules ?? [], budget);

  const counted = [...desired].filter(([key]) => !ignore.some((glob) => matchesKey(glob, key, budget)));
  // A record has no status that could describe an older spec.
  const compared = counted.filter(
    ([, { ready, resource }]) => ready === undefined && rules(resource)?.role !== 'record',
  );
  const unapplied = findUnapplied(
    call,
    compared.map(([key]) => key),
  );
  const judged = new Map(
    counted.map(([key, wanted]) => {
      const found = assessSafely(observed.get(key), wanted.resource, rules);
      return [key, memberOf(key, found, wanted, unapplied.keys.has(key))];
    }),
  );
  const outputs = resolveOutputs(
    call,
    input.outputs ?? [],
    stored,
    (key) => ({
      ...assessRun(observed.get(key), desired.get(key)?.resource, rules),
      key,
    }),
    budget,
  );

  const present = [...judged.values()].filter(({ key }) => !outputs.superseded.has(key));
  const absent = [...new Set(expect)]
    .filter((key) => !desired.has(key) || (!judged.has(key) && !observed.has(key)))
    .map(missing);
  const deadline =
    field === undefined ? Infinity : (input.progressDeadlineSeconds ?? defaultProgressDeadlineSeconds);
  const { members, clocks, secondsLeft } = applyDeadline(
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
    desiredComposite.ready ?? (problems.length === 0 && members.every((member) => member.ready === 'True'));

  const resources = new Map(
    [...desired].map(([key, wanted]): [string, ResourceVerdict] => {
      const member = judged.get(key);
      // Crossplane before 1.18 takes the composite's readiness from its resources, so none that we pass over may hold it up.
      const isReady = !member || outputs.superseded.has(key) || member.ready === 'True';
      return [
        key,
        { ready: wanted.ready ?? isReady, readiness: member && readinessFor(wanted, member, rules) },
      ];
    }),
  );
  const keepsOutputs = invalid !== undefined || budget.exceeded;
  const own = {
    observedGeneration: generationToPublish(composite, ready, stored.observedGeneration),
    resources: countsOf(members),
    waiting: unlessEmpty(clocks),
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
    conditions: conditionsOf(members, problems, unapplied.mark),
    ttlSeconds: Math.min(ttl.settled, secondsLeft, unapplied.keys.size > 0 ? settleSeconds : Infinity),
  };
}

/** The last resort: nothing is ready, and what was stored stays. */
function reportFailure({ composite, input }: StepCall, cause: Finding): Report {
  const field = readInput(input).input.statusField;
  return {
    resources: new Map(),
    ready: false,
    status: field === undefined ? undefined : { [field]: fieldsAt(composite.status, field) },
    conditions: unknownConditions(['Serving', 'ResourcesReady', 'Progressing', 'Stalled'], cause),
    ttlSeconds: ttl.waiting,
  };
}

/** Says whether what earlier steps composed is ready, and why not. With a `refusal` it judges nothing. */
export function judgeComposite(call: StepCall, refusal?: Finding): StepOutcome {
  let report: Report;
  try {
    report = refusal ? reportFailure(call, refusal) : judge(call);
  } catch (error) {
    report = reportFailure(call, internalError(error));
  }
  return {
    ...report,
    ttlSeconds: ttlFor(call.composite, report.ttlSeconds),
    events: eventsOnChange(call.composite, report.conditions),
  };
}
