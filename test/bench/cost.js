/** The time and bytes of whole reconciles, beside the SDK's codec on the same data. */
import { RunFunctionResponse } from '@crossplane-org/function-sdk-typescript';
import { sum } from '../../function/util/collections.ts';
import { summarize } from '../support/reconcile.js';
import { asStored } from './as-stored.js';
import { sdkTime } from './baseline.js';
import { encode, record, replay, send } from './client.js';
import { composition, copiedClusters, simulate, toPlace } from './fleets.js';
import { timeOf } from './timing.js';

/** Each with a condition that shows that the work was done, since a refusal would be quick too. */
function workloads() {
  const [few, many] = [simulate(10), simulate(256)];
  const placed = { ReplicasScheduled: 'True/ReplicasCreated' };
  const ready = { ReplicasReady: 'True/AllReplicasReady' };
  const rolling = { Progressing: 'True/RollingOut' };
  const noRoom = { ReplicasScheduled: 'False/InsufficientCapacity' };
  return [
    { name: 'Settled, 10 replicas', state: few.settled, shows: ready, isFlat: true },
    { name: 'Settled, 256 replicas', state: many.settled, shows: ready, isFlat: true },
    { name: 'Placing 10', state: toPlace(few.settled, { replicas: 10 }), shows: placed },
    { name: 'Placing 256', state: toPlace(few.settled, { replicas: 256 }), shows: placed },
    { name: 'Placing, no room', state: toPlace(few.settled, { replicas: 10, gpus: 8 }), shows: noRoom },
    { name: 'Rolling out 10', state: few.rolling, shows: rolling },
    { name: 'Rolling out 256', state: many.rolling, shows: rolling },
  ];
}

function confirm(name, response, shows) {
  const { conditions, messages } = summarize(response);
  for (const [type, expected] of Object.entries(shows)) {
    if (conditions[type] !== expected)
      throw new Error(`${name}: ${type} is ${conditions[type]} (${messages[type]}), not ${expected}`);
  }
}

async function measure(client, requests) {
  return {
    requests,
    bytes: sum(requests.map(({ length }) => length)),
    milliseconds: await timeOf(() => replay(client, requests)),
  };
}

export async function* measureDeployments(client, sizes) {
  const work = workloads();
  const [{ state: sample }] = work;
  for (const size of sizes) {
    const copies = copiedClusters(sample, size);
    const items = [...sample.objects.map(asStored), ...copies].map((resource) => ({ resource }));
    const fleet = encode({ requiredResources: { fleet: { items } } });
    const baseline = { bytes: fleet.length, milliseconds: await sdkTime(fleet) };
    for (const { name, state, shows, isFlat } of work) {
      const { requests, response } = await record(client, state, copies);
      confirm(name, response, shows);
      yield { name, size, isFlat, baseline, ...(await measure(client, requests)) };
    }
  }
}

export async function* measureCompanions(client) {
  for (const state of simulate(10).companions) {
    const name = state.composite.kind;
    const { requests, response } = await record(client, state);
    if (!summarize(response).ready) throw new Error(`${name} is not Ready`);
    yield { name, ...(await measure(client, requests)) };
  }
}

export async function* measureStatusStep(client, sizes) {
  const name = 'Status step';
  for (const size of sizes) {
    const request = encode(composition(size));
    const response = RunFunctionResponse.decode(await send(client, request));
    response.desired.composite.resource ??= {};
    confirm(name, response, { ResourcesReady: 'True/AllResourcesReady' });
    const baseline = { bytes: request.length, milliseconds: await sdkTime(request, { andEncode: true }) };
    yield { name, size, baseline, ...(await measure(client, [request])) };
  }
}
