import { modelDeployment, type ModelDeploymentSpec } from '../../api/model-deployment.ts';
import { isAt } from '../../api/parse.ts';
import { CallBudget } from '../../cel/call-budget.ts';
import type { Call, Composed } from '../../composition/contract.ts';
import { identityOf, readSpec, type Report } from '../../composition/handler.ts';
import { holdAll } from '../../composition/hold.ts';
import { type Finding, internalError } from '../../conditions/finding.ts';
import { joinClauses } from '../../conditions/message.ts';
import { conditionOf } from '../../kube/condition.ts';
import { type OwnThings, readOwnThings } from '../../rollout/fleet.ts';
import { endpointKey, observedReplicas, type Replica, replicaKey } from '../../rollout/replica.ts';
import { tooLargeToCompose } from '../../rollout/response-budget.ts';
import { abortIfAsked, runPass } from '../../rollout/run.ts';
import { withEndpoint } from '../../rollout/stages/endpoints.ts';
import { readState, type RolloutState, stateConfigMap, stateKey } from '../../rollout/state.ts';
import { blankState } from '../../rollout/steering.ts';
import { selectorProblems, selectorsAreTooCostly } from '../../scheduling/devices.ts';
import { numberAt } from '../../util/fields.ts';
import type { Summary } from './availability.ts';
import { type Decision, type Hold, isHold } from './decision.ts';
import { deadlineExceeded } from './progress.ts';
import { standingOf } from './standing.ts';
import { cacheNameIn, deploymentStatus } from './status.ts';

const undecided: Hold = {
  cause: { reason: 'Scheduling', message: 'Waiting for Crossplane to fetch the clusters' },
};

function invalidSelectors(message: string): Hold {
  return { cause: { reason: 'InvalidSpec', message }, shortfall: { reason: 'InvalidNodeSelector', message } };
}

function brokenSelectors({ replicas, template }: ModelDeploymentSpec): Hold | undefined {
  const problems = replicas > 0 ? selectorProblems(template.spec.engines) : [];
  return problems.length > 0
    ? invalidSelectors(`A selector does not compile: ${joinClauses(problems)}`)
    : undefined;
}

function costlySelectors({ replicas }: ModelDeploymentSpec): Hold | undefined {
  if (replicas === 0 || !selectorsAreTooCostly()) return undefined;
  return invalidSelectors(
    `The selectors exceed the cost limit of ${CallBudget.steps} steps for one call: simplify them, or narrow spec.template.spec.clusterSelector`,
  );
}

function decide(
  call: Call,
  own: OwnThings | undefined,
  observed: readonly Replica[],
  state: RolloutState,
): Decision {
  const { spec, invalid } = readSpec(modelDeployment, call.composite);
  if (invalid) {
    const hasInvalidCheck = invalid.problems.some((problem) =>
      isAt(problem, 'spec', 'strategy', 'verification'),
    );
    return { cause: invalid, hasInvalidCheck };
  }
  const tooLarge = tooLargeToCompose(spec);
  if (tooLarge) return { cause: tooLarge };
  if (!own) return undecided;
  try {
    const decided = brokenSelectors(spec) ?? runPass(call, spec, own, observed, state) ?? undecided;
    return costlySelectors(spec) ?? decided;
  } catch (error) {
    return { cause: internalError(error) };
  }
}

function withReplicas(resources: Map<string, Composed>, replicas: readonly Replica[]): Map<string, Composed> {
  for (const replica of replicas) {
    const { desired, endpoint, observedEndpoint, health } = replica;
    resources.set(replicaKey(replica), { resource: desired, ready: !health.unready });
    const ready = conditionOf(observedEndpoint, 'Ready')?.status === 'True';
    if (endpoint) resources.set(endpointKey(replica), { resource: endpoint, ready });
    else resources.delete(endpointKey(replica));
  }
  return resources;
}

function summarize(
  call: Call,
  own: OwnThings | undefined,
  replicas: readonly Replica[],
  facts: { revision?: string; invalid?: Finding; shortfall?: Finding },
): Summary {
  return {
    wanted: numberAt(call.composite, 'spec', 'replicas') ?? 0,
    standings: replicas.map((replica) => standingOf(replica, facts.revision, facts.invalid)),
    shortfall: facts.shortfall,
    clusters: own?.clusters ?? new Map(),
  };
}

/** Everything stays as it is, except that endpoints go on following serving. */
function holding(call: Call, own: OwnThings | undefined, observed: readonly Replica[], hold: Hold): Report {
  const { cause, shortfall = cause } = hold;
  const owner = identityOf(call.composite);
  const isUndecided = !own || hold === undecided;
  const replicas = isUndecided ? observed : observed.map((replica) => withEndpoint(owner, own, replica));
  const summary = summarize(call, own, replicas, { invalid: cause, shortfall });
  return {
    ...deploymentStatus(call.composite, summary, hold, own),
    resources: withReplicas(holdAll(call), replicas),
  };
}

/** Places a model's replicas on the fleet, changes them safely, and gives each one that serves an endpoint. */
export function composeDeployment(call: Call): Report {
  const owner = identityOf(call.composite);
  const observed = observedReplicas(call, owner);
  const configMap = call.observed.get(stateKey);
  const stored = (configMap && readState(configMap)) ?? blankState(call.composite);
  const cacheNames = [cacheNameIn(call.composite), stored.stable?.template?.spec.modelCacheRef?.name];
  const own = readOwnThings(
    call.lookups,
    owner.namespace,
    observed,
    cacheNames.flatMap((name) => name ?? []),
  );
  const decided = decide(call, own, observed, stored);
  if (isHold(decided)) return holding(call, own, observed, decided);

  const { pass, plan, outcomes } = decided;
  const failure = outcomes.find(
    ({ stage, result }) => stage.name === 'placement' && (result === 'threw' || result === 'skipped'),
  );
  const shortfall = failure?.finding ?? plan.shortfall;
  const summary = summarize(call, own, plan.replicas, { revision: pass.target.revision, shortfall });
  const state = decided.pastDeadline ? abortIfAsked(decided, deadlineExceeded(decided, summary)) : plan.state;
  const resources = new Map([
    ...plan.runs,
    [stateKey, { resource: stateConfigMap(owner, state), ready: true }],
  ]);
  return {
    ...deploymentStatus(call.composite, summary, { ...decided, plan: { ...plan, state } }, own),
    resources: withReplicas(resources, plan.replicas),
  };
}
