import { aggregate, condition, type Finding, stalledCondition, worstFirst } from '../conditions/finding.ts';
import { bounded, maxMessageBytes } from '../conditions/message.ts';
import type { Reason } from '../conditions/reasons.ts';
import type { Condition } from '../kube/condition.ts';
import type { Member, Problem } from './contract.ts';

/** So that one long message leaves room to name others. */
const maxClauseBytes = 500;

function toProblem({ key, reason, message }: Member): Problem {
  return { subject: key, reason, message: bounded(message, maxClauseBytes) };
}

/** An earlier step, a policy or a rule may call ready what doesn't answer. */
function whySilent(member: Member): Problem {
  return member.ready === 'True'
    ? { subject: member.key, reason: 'Degraded', message: 'it counts as ready, but does not answer' }
    : toProblem(member);
}

function after(count: string, { reason, message }: Finding): Finding {
  return { reason, message: `${count}. ${message}` };
}

function serving(members: readonly Member[]): Condition {
  const servers = members.filter((member) => member.serving !== undefined);
  const silent = servers.filter((member) => member.serving !== 'True');
  const count = `${servers.length - silent.length} of ${servers.length} serving`;
  const worst = aggregate(silent.map(whySilent));
  if (worst)
    return condition(
      'Serving',
      silent.some((member) => member.serving === 'False') ? 'False' : 'Unknown',
      after(count, worst),
    );
  if (servers.length > 0) return condition('Serving', 'True', { reason: 'Serving', message: count });
  return members.some(({ role, verdict }) => role === 'server' && verdict.copies?.wanted === 0)
    ? condition('Serving', 'False', { reason: 'ScaledToZero', message: 'No workload wants a copy' })
    : condition('Serving', 'Unknown', {
        reason: 'NothingToServe',
        message: 'No resource is known to answer requests',
      });
}

function resourcesReady(members: readonly Member[], problems: readonly Problem[], mark: string): Condition {
  const unready = members.filter(({ ready }) => ready !== 'True');
  const count = `${members.length - unready.length} of ${members.length} ready`;
  const worst = aggregate([...problems, ...unready.map(toProblem)]);
  const [against] = worstFirst([...problems, ...unready.filter(({ ready }) => ready === 'False')]);
  const { reason, message } = worst
    ? after(count, worst)
    : { reason: 'AllResourcesReady' as const, message: count };
  return condition('ResourcesReady', against ? 'False' : worst ? 'Unknown' : 'True', {
    reason: against?.reason ?? reason,
    message: bounded(message, maxMessageBytes - mark.length) + mark,
  });
}

/** The first row whose reasons some member has. */
const movements: readonly (readonly [Condition['status'], Reason, readonly Reason[]])[] = [
  ['True', 'RollingOut', ['RollingOut', 'Deleting']],
  ['True', 'Starting', ['Starting', 'Running', 'ResourceMissing']],
  ['False', 'Paused', ['Paused']],
  ['Unknown', 'NoEvidence', ['NoEvidence', 'ClusterUnreachable', 'InternalError']],
];

function progressing(members: readonly Member[], stall: Finding | undefined): Condition {
  if (stall) return condition('Progressing', 'False', stall);
  for (const [status, reason, reasons] of movements) {
    const moving = aggregate(members.filter((member) => reasons.includes(member.reason)).map(toProblem));
    if (moving) return condition('Progressing', status, { reason, message: moving.message });
  }
  return condition('Progressing', 'False', { reason: 'Complete', message: 'No change is under way' });
}

/** `problems` are the step's own, and each needs a person. `mark` ends the ResourcesReady message. */
export function conditionsOf(
  members: readonly Member[],
  problems: readonly Problem[],
  mark: string,
): Condition[] {
  const stall = aggregate([...problems, ...members.filter(({ stalled }) => stalled).map(toProblem)]);
  return [
    serving(members),
    resourcesReady(members, problems, mark),
    progressing(members, stall),
    stalledCondition(stall),
  ];
}
