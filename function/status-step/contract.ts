import type { Event } from '../conditions/events.ts';
import type { Finding } from '../conditions/finding.ts';
import type { Condition } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import type { Assessment } from '../readiness/assessment.ts';
import type { Fields } from '../util/fields.ts';

/** What earlier steps want of a resource, and its readiness if one of them has decided that. */
export interface Desired {
  resource: KubeObject;
  ready: boolean | undefined;
}

/** One RunFunction request for the status step, as plain values. Maps are in key order. */
export interface StepCall {
  composite: KubeObject;
  observed: ReadonlyMap<string, KubeObject>;
  desired: ReadonlyMap<string, Desired>;
  desiredComposite: Desired;
  input: Fields | undefined;
  /** Milliseconds since the epoch. */
  now: number;
}

export interface ResourceVerdict {
  ready: boolean;
  /** An Object's `spec.readiness`, where the step supplies it. */
  readiness?: Fields;
}

export interface StepOutcome {
  resources: ReadonlyMap<string, ResourceVerdict>;
  ready: boolean;
  /** Status fields to add to those of earlier steps. */
  status: Fields | undefined;
  conditions: readonly Condition[];
  events: readonly Event[];
  ttlSeconds: number;
}

/** A resource that counts toward the composite's status. */
export interface Member extends Assessment {
  key: string;
}

export type Problem = Finding & { subject: string };
