import { aggregate, type Finding } from '../../conditions/finding.ts';
import { plural } from '../../conditions/message.ts';
import { footprintOf } from '../../scheduling/claims.ts';
import { limitsOf } from '../goal.ts';
import { inPlaceEdits } from '../in-place.ts';
import type { Pass, Plan, StageFunction, Step } from '../pass.ts';
import { describeReplica, hasDesiredSpec, inOrder, type Replica, updated } from '../replica.ts';
import { canServe, countServing, isIdle, isWithdrawn, type Roster, rosterOf } from '../roster.ts';
import { describeShortfall } from '../shortfall.ts';
import { type Allowance, type Move, toMakeRoom, type Turn, ways, waysToMakeRoom } from '../ways.ts';
import { countPlaced, gated } from './placement.ts';

function isChangingInPlace({ desired, health }: Replica, maxSurge: 0 | 1): boolean {
  return (
    !health.finished && (footprintOf(desired) ?? []).some(({ strategy }) => strategy?.maxSurge === maxSurge)
  );
}

function isOnItsWay(replica: Replica): boolean {
  return replica.health.moving !== undefined || !hasDesiredSpec(replica);
}

function allowanceOf({ spec }: Pass, { goal, replicas }: Plan, { leading }: Roster): Allowance {
  const { maxSurge, maxUnavailable, floor } = limitsOf(spec);
  const unready = leading.filter(({ health }) => !health.finished && health.moving);
  const members = replicas.filter((replica) => !replica.eviction && !(replica.departure && isIdle(replica)));
  const extra = Math.max(0, members.length - spec.replicas);
  const surging = unready.filter((replica) => isChangingInPlace(replica, 1)).length;
  const rolling = unready.filter((replica) => canServe(replica) && isChangingInPlace(replica, 0)).length;
  return {
    // A revision that has yet to come up somewhere is not tried in more places than maxSurge allows.
    surges: maxSurge - Math.max(unready.length, extra + surging),
    rolls: Math.max(1, maxUnavailable) - rolling,
    downtime: countServing(replicas) - floor,
    canSurge: maxSurge > 0 || goal.beside,
    isSurging: surging > 0 || (extra > 0 && unready.length > 0),
    floor,
  };
}

/** The setting that would let this replica move, if there is one. */
function remedyFor(turn: Turn): string | undefined {
  const { pass, room, replica, edits, allowance } = turn;
  if (!allowance.canSurge && room.willFit(pass.lead))
    return `${describeReplica(replica)} can't be replaced without a surge. Set spec.strategy.maxSurge to 1`;
  const leaving = edits.restart?.extra.length === 0 ? [replica] : toMakeRoom(turn);
  if (!leaving) return undefined;
  const left = allowance.downtime + allowance.floor - leaving.filter(canServe).length;
  const downtime =
    left === 0
      ? 'the model will be down until the new revision has loaded'
      : `only ${plural(left, 'replica')} will serve while the new revision loads`;
  return (
    `There is no room to start the new revision beside ${describeReplica(replica)}. Add nodes, or set ` +
    `spec.strategy.maxUnavailable to ${pass.spec.replicas - left}: ${downtime}`
  );
}

/** Why no replica can move, when waiting will not help. */
function whyStuck(plan: Plan, turns: readonly Turn[]): Step {
  const [first] = turns;
  if (!first) return {};
  const { pass, room } = first;
  for (const turn of turns) {
    const remedy = remedyFor(turn);
    if (remedy !== undefined) return { fail: { reason: 'RolloutBlocked', message: remedy } };
  }
  const rejections = room.rejections(pass.lead);
  const placed = plan.goal.beside ? 0 : countPlaced(plan, plan.replicas);
  const shortfall = describeShortfall(pass.lead, rejections, placed, pass.spec.replicas);
  const isTooLarge = [...rejections.values()].some(({ category }) => category === 'capacity');
  const blocked: Finding = {
    reason: 'RolloutBlocked',
    message: `The new revision would not fit even in the old one's place. ${shortfall.message}`,
  };
  return { shortfall, ...(isTooLarge ? { fail: blocked } : { hold: shortfall }) };
}

function refusals(leading: readonly Replica[]): Finding | undefined {
  return aggregate(
    leading.flatMap((replica) => {
      const { stall } = replica.health;
      return stall?.reason === 'ApplyFailed' && hasDesiredSpec(replica)
        ? { ...stall, subject: describeReplica(replica) }
        : [];
    }),
  );
}

/**
 * A replica that lost its traffic on its turn ranks worst, so the roster may now call it surplus. If it can't go as
 * such it keeps that turn, or it would trade places with the next one on every pass.
 */
function queueOf({ surplus, outgoing, others }: Roster, beside: boolean): Replica[] {
  const begun = surplus
    .filter((replica) => !replica.current && !replica.eviction && isWithdrawn(replica))
    .map((replica) => ({ ...replica, surplus: false }));
  return [...begun, ...outgoing, ...(beside ? others : [])].filter(({ departure }) => !departure);
}

function firstMove(turn: Turn, beside: boolean): Move | undefined {
  for (const way of beside ? waysToMakeRoom : ways) {
    const move = way(turn);
    if (move) return move;
  }
  return undefined;
}

/** Gives each outgoing replica its turn at the ways of reaching the lead version, worst replica first. */
export const changeReplicas: StageFunction = (pass, plan) => {
  const { goal, room } = plan;
  const roster = rosterOf(pass, goal, plan.replicas);
  const allowance = allowanceOf(pass, plan, roster);
  let queue = queueOf(roster, goal.beside);
  let lacking = goal.count - roster.leading.length - plan.awaited;

  const moves: Move[] = [];
  const stuck: Turn[] = [];
  while (lacking > 0) {
    const [replica, ...later] = queue;
    if (!replica) break;
    const edits = goal.neverInPlace ? {} : inPlaceEdits(pass, replica);
    const turn = { pass, room, replica, edits, allowance, later };
    const move = firstMove(turn, goal.beside);
    if (move) moves.push(move);
    else stuck.push(turn);
    lacking -= Number(move !== undefined);
    const taken = new Set(move?.changed?.map(({ name }) => name));
    queue = later.filter(({ name }) => !taken.has(name));
  }

  const changed = updated(
    plan.replicas,
    moves.flatMap((move) => move.changed ?? []),
  );
  const replicas = inOrder([
    ...changed,
    ...gated(
      plan,
      moves.flatMap((move) => move.added ?? []),
    ),
  ]);
  const isWaiting =
    moves.length > 0 ||
    plan.awaited > 0 ||
    roster.leading.some(isOnItsWay) ||
    replicas.some(({ departure }) => departure?.then === 'delete');
  // No setting helps a replica whose state is in doubt.
  const known = stuck.filter(({ replica }) => canServe(replica) || isIdle(replica));
  return { replicas, fail: refusals(roster.leading), ...(!isWaiting && whyStuck(plan, known)) };
};
