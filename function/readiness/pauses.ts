/** Recognizes rollouts that are waiting on purpose, to which no deadline applies. */
import type { KubeObject } from '../kube/object.ts';
import { stringAt } from '../util/fields.ts';
import type { Verdict } from './verdict.ts';

/** What keeps a rollout waiting on purpose, if anything. */
export type Pause = string | undefined;

export const waitsForDeletion = 'OnDelete replaces a pod only when it is deleted';

export function updatesOnDelete({ spec }: KubeObject): boolean {
  return stringAt(spec, 'updateStrategy', 'type') === 'OnDelete';
}

export function pausedBy(pause: Pause, verdict: Verdict): Verdict {
  return pause === undefined
    ? verdict
    : { ...verdict, paused: true, message: `${verdict.message}; ${pause}` };
}
