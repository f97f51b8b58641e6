import type { Manifest } from '../../input/manifests.ts';
import type { Place } from '../../input/mistake.ts';
import { actionOf, applyAll } from './actions.ts';
import { describeExpectation, hasCaughtUp, whyUnmet } from './expectation.ts';
import type { Step } from './load.ts';
import { type Expectation, moments } from './schema.ts';
import type { Snapshot, World } from './world.ts';

type Moment = (typeof moments)[number];

const defaultTimeoutSeconds = 3600;

export interface Check {
  moment: Moment;
  description: string;
  place: Place;
  /** What was seen instead, and when. Absent if the expectation held. */
  failure?: { seen: string; at: number };
}

export interface StepReport {
  title: string;
  /** The state before the step, after each change, and at its end. */
  history: readonly Snapshot[];
  checks: readonly Check[];
}

/** Applies the manifests that a scenario starts from, and lets them settle. */
export async function prepare(world: World, manifests: readonly Manifest[]): Promise<void> {
  await applyAll(world, manifests);
  await world.settle();
}

/** Runs the steps in order, reporting each as it ends. A failed expectation does not stop the run. */
export async function* runSteps(world: World, steps: readonly Step[]): AsyncGenerator<StepReport> {
  for (const step of steps) {
    const action = actionOf(step);
    // Settling moves the clock, which would spoil a wait for an exact time or state.
    const { name = action.title, wait, until, timeout = defaultTimeoutSeconds } = step.value;
    const { settle = wait === undefined && until.length === 0 } = step.value;
    const isReached = (snapshot: Snapshot): boolean =>
      until.every((each) => hasCaughtUp(each, snapshot) && !whyUnmet(each, snapshot));
    const history = [await world.snapshot()];
    let reached: Snapshot | undefined;
    const stopWatching = world.watch((snapshot) => history.push(snapshot));
    try {
      await action.perform(world);
      if (until.length > 0) reached = await waitUntil(world, history, isReached, timeout);
      if (settle) await world.settle();
    } finally {
      stopWatching();
    }
    history.push(await world.snapshot());
    const checks = moments.flatMap((moment) =>
      step.value[moment].map((expectation, index) => ({
        moment,
        description: describeExpectation(expectation),
        place: step.placeOf([moment, index]),
        failure: failureOf(moment, expectation, moment === 'until' && reached ? [reached] : history),
      })),
    );
    yield { title: name, history, checks };
  }
}

/**
 * Returns the first state from now on that passes the test, or else the state at the timeout. The caller's watcher
 * appends to `history` while this waits.
 */
async function waitUntil(
  world: World,
  history: readonly Snapshot[],
  isReached: (snapshot: Snapshot) => boolean,
  timeoutSeconds: number,
): Promise<Snapshot> {
  const end = (await world.snapshot()).now + timeoutSeconds * 1000;
  for (;;) {
    const seen = history.length;
    await world.wait(1);
    const latest = await world.snapshot();
    const reached = [...history.slice(seen), latest].find(isReached);
    if (reached ?? latest.now >= end) return reached ?? latest;
  }
}

function failureOf(moment: Moment, expectation: Expectation, history: readonly Snapshot[]): Check['failure'] {
  const considered = moment === 'expect' ? history.slice(-1) : history;
  const failures = considered.flatMap((snapshot) => {
    const seen = whyUnmet(expectation, snapshot);
    return seen === undefined ? [] : [{ seen, at: snapshot.now }];
  });
  if (moment !== 'sometime') return failures[0];
  return failures.length === considered.length ? failures.at(-1) : undefined;
}
