import type { ModelDeploymentSpec } from '../api/model-deployment.ts';
import type { Call, Composed } from '../composition/contract.ts';
import type { Finding } from '../conditions/finding.ts';
import type { Clocks } from './clocks.ts';
import type { OwnThings } from './fleet.ts';
import type { Goal } from './goal.ts';
import type { Owner, Replica } from './replica.ts';
import type { Room } from './room.ts';
import type { RolloutState } from './state.ts';
import type { Version } from './version.ts';

/** What every stage of one pass is given. */
export interface Pass {
  call: Call;
  owner: Owner;
  spec: ModelDeploymentSpec;
  own: OwnThings;
  /** The template as it stands. */
  target: Version;
  /** What replicas are moved to: the target or, after an abort, the stable version. */
  lead: Version;
  /** Absent on a first deployment, and after the state was lost. */
  stable: Version | undefined;
  clocks: Clocks;
}

/** What has been decided so far. It starts as what exists, so a stage that doesn't run changes nothing. */
export interface Plan {
  replicas: readonly Replica[];
  state: RolloutState;
  goal: Goal;
  room: Room;
  /** Verification Jobs, by key. */
  runs: ReadonlyMap<string, Composed>;
  /** Replicas of the lead that have devices set aside, once what holds them has gone. */
  awaited: number;
  /** Why fewer replicas are placed than wanted. */
  shortfall?: Finding;
  /** The lead's percentage of the traffic, during a canary. */
  weight?: number;
  /** A pause, a grace period or a drain is being waited out, so the deadline rests. */
  resting?: 'pause' | 'timer';
}

/** A stage's changes, and how it ended. With neither `hold` nor `fail` it continues. */
export interface Step extends Partial<Plan> {
  /** It is waiting for this. */
  hold?: Finding;
  /** It can't go on until a person acts. */
  fail?: Finding;
  /** What to report if it continued. */
  done?: Finding;
}

export type StageFunction = (pass: Pass, plan: Plan) => Step;
