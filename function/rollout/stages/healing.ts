import type { Finding } from '../../conditions/finding.ts';
import { Allocator } from '../allocator.ts';
import { countServing } from '../availability.ts';
import type { Pass, Plan, StageFunction } from '../pass.ts';
import { limitsOf } from '../policy/budget.ts';
import {
  awaitingReplacement,
  exhaustedAdvice,
  isExhausted,
  revisionToReplace,
} from '../policy/replacements.ts';
import { describeShortfall } from '../policy/shortfall.ts';
import { aggregateReplicas, type Replica, withChanges } from '../replica.ts';
import { inOrder } from '../slots.ts';
import { predecessorsOf, uidOf, withPredecessors } from '../state/predecessors.ts';
import { withheldIfUnverified } from './placement.ts';

/**
 * A failed replica keeps its devices until its replacement serves. So that a model which fails everywhere can't take
 * the fleet, only as many are replaced at once as there are replicas that show that the model works.
 */
function withinLimit({ spec }: Pass, replicas: readonly Replica[], failed: readonly Replica[]): Replica[] {
  const kept = new Set(
    replicas.filter(({ eviction, retirement }) => eviction?.cause === 'failure' && !retirement).map(uidOf),
  );
  const limit = Math.max(1, limitsOf(spec).maxSurge, countServing(replicas));
  // Replacing a replacement lets its predecessor go, so it takes nothing more.
  const isSwap = (replica: Replica): boolean => predecessorsOf(replica).some(({ uid }) => kept.has(uid));
  const others = failed.filter((replica) => !isSwap(replica));
  return [...failed.filter(isSwap), ...others.slice(0, Math.max(0, limit - kept.size))];
}

function placeReplacement(
  pass: Pass,
  { goal }: Plan,
  allocator: Allocator,
  failed: Replica,
): Replica | undefined {
  const revision = revisionToReplace(pass, failed);
  const predecessors = [...predecessorsOf(failed), { cluster: failed.cluster, uid: uidOf(failed) }];
  const elsewhere = allocator.place(revision, 1, new Set(predecessors.map(({ cluster }) => cluster)));
  // A replica that was up may have lost only its node. One that could not start would fare no better on that cluster.
  const placed =
    elsewhere.length === 0 && failed.failure === 'down' ? allocator.place(revision, 1) : elsewhere;
  const [added] = revision === pass.target ? withheldIfUnverified(goal, placed) : placed;
  return added && withPredecessors(added, predecessors);
}

function gaveUp(replicas: readonly Replica[]): Finding | undefined {
  const why = aggregateReplicas(replicas, ({ health }) => health.unready);
  return why && { reason: 'ReplicasLost', message: `${exhaustedAdvice}. ${why.message}` };
}

/** Places a replacement for each failed replica. Later passes keep whichever of the two serves first. */
export const healing: StageFunction = (pass, plan) => {
  const failed = awaitingReplacement(plan.replicas);
  const allocator = new Allocator(pass, plan);
  const replaced: Replica[] = [];
  const added: Replica[] = [];
  const unplaced: Replica[] = [];
  for (const replica of withinLimit(
    pass,
    plan.replicas,
    failed.filter((each) => !isExhausted(each)),
  )) {
    const replacement = placeReplacement(pass, plan, allocator, replica);
    if (replacement) {
      added.push(replacement);
      replaced.push({ ...replica, eviction: { cause: 'failure' } });
    } else if (replica.failure === 'down') unplaced.push(replica);
  }

  const [first] = unplaced;
  const revision = first && revisionToReplace(pass, first);
  const placed = Math.max(0, pass.spec.replicas - unplaced.length);
  return {
    replicas: inOrder([...withChanges(plan.replicas, replaced), ...added]),
    shortfall:
      plan.shortfall ??
      (revision && describeShortfall(revision, allocator.rejections(revision), placed, pass.spec.replicas)),
    fail: gaveUp(failed.filter((replica) => isExhausted(replica) && replica.failure === 'down')),
    ...allocator.result(),
  };
};
