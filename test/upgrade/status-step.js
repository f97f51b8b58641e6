/**
 * Another Composition's composite, whose last step is the status step. The simulator reconciles only our own
 * kinds, so here each call is given what it observes. Like observe.js, this runs with either function.
 */
import { Ready, Status } from '@crossplane-org/function-sdk-typescript';

const statusNames = { [Status.STATUS_CONDITION_TRUE]: 'True', [Status.STATUS_CONDITION_FALSE]: 'False' };

const toResource = (resource) => ({ resource, connectionDetails: {}, ready: Ready.READY_UNSPECIFIED });
const toResources = (objects) =>
  Object.fromEntries(Object.entries(objects).map(([key, object]) => [key, toResource(object)]));

/** Makes one call some `seconds` after `stored.time`. Gives what Crossplane would store, and what a user reads. */
export function callStep(run, stored, { seconds, desired, observed }) {
  const { composite, input } = stored;
  const now = Date.parse(stored.time) + seconds * 1000;
  const time = new Date(now).toISOString();
  const request = {
    observed: { composite: toResource(composite), resources: toResources(observed) },
    desired: { resources: toResources(desired) },
    input,
    extraResources: {},
    requiredResources: {},
    requiredSchemas: {},
    credentials: {},
  };
  const response = run(request, now);
  const conditions = response.conditions.map(({ type, status: code, reason, message }) => {
    const status = statusNames[code] ?? 'Unknown';
    const unchanged = composite.status?.conditions.find(
      (old) => old.type === type && old.status === status && old.reason === reason && old.message === message,
    );
    return unchanged ?? { type, status, reason, message, lastTransitionTime: time };
  });
  const { ready, resource } = response.desired.composite;
  return {
    stored: { time, input, composite: { ...composite, status: { ...resource.status, conditions } } },
    state: {
      ready: ready === Ready.READY_TRUE,
      ...Object.fromEntries(conditions.map(({ type, status, reason }) => [type, `${status}/${reason}`])),
      outputs: resource.status[input.statusField]?.outputs ?? {},
    },
  };
}

/** Feeds each call's status to the next. */
export function callInTurn(run, stored, calls) {
  const results = [];
  for (const call of calls) results.push(callStep(run, results.at(-1)?.stored ?? stored, call));
  return results;
}
