import { annotation } from '../api/labels.ts';
import type { KubeObject } from '../kube/object.ts';
import { stringAt } from '../util/fields.ts';
import type { Rollout, RolloutState } from './state.ts';
import type { Version } from './version.ts';

type Command = keyof RolloutState['consumed'];

/** In this order, so that an abort outlasts a retry that comes with it. */
const commands: readonly (readonly [Command, (rollout: Rollout) => Rollout])[] = [
  [
    'retry',
    (rollout) =>
      (rollout.aborted ?? rollout.failedVerification) === undefined
        ? rollout
        : { revision: rollout.revision, weights: rollout.weights, startedWith: rollout.startedWith, step: 0 },
  ],
  ['promote', (rollout) => ({ ...rollout, promoted: true })],
  [
    'abort',
    (rollout) => ({
      ...rollout,
      aborted: rollout.aborted ?? `The annotation ${annotation.abort} asked for it`,
    }),
  ],
];

function valueOf(composite: KubeObject, command: Command): string | undefined {
  return stringAt(composite.metadata.annotations, annotation[command]);
}

/** For a new deployment, or after a loss: no telling whether the annotations have acted, so they don't. */
export function blankState(composite: KubeObject): RolloutState {
  const consumed = Object.fromEntries(commands.map(([command]) => [command, valueOf(composite, command)]));
  return { version: 1, consumed, clocks: {} };
}

function followTemplate(state: RolloutState, target: Version, placed: number): RolloutState {
  const { revision, weights, template } = target;
  if (state.stable?.revision === revision)
    return { ...state, stable: { revision, weights, template }, rollout: undefined };
  if (state.rollout?.revision === revision) return state;
  return { ...state, rollout: { revision, weights, step: 0, startedWith: placed } };
}

/** Applies what the user has changed since the last pass: the template, and each annotation with a new value. */
export function steer(
  stored: RolloutState,
  composite: KubeObject,
  target: Version,
  placed: number,
): RolloutState {
  let state = followTemplate(stored, target, placed);
  for (const [command, act] of commands) {
    const value = valueOf(composite, command);
    if (value === undefined || value === state.consumed[command]) continue;
    const rollout = state.rollout && act(state.rollout);
    // A retried rollout is verified afresh.
    const restarted = state.rollout?.aborted !== undefined && rollout?.aborted === undefined;
    const verified = restarted && state.verified?.revision === target.revision ? undefined : state.verified;
    state = { ...state, rollout, verified, consumed: { ...state.consumed, [command]: value } };
  }
  return state;
}
