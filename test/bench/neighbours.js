/** What one tenant's costliest input does to another's calls. */
import { costlyInputs } from '../limits/costly-inputs.js';
import { encode, replay, send } from './client.js';
import { median } from './timing.js';

const callsAtOnce = 20;

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function costliestInput(client) {
  let worst = { milliseconds: 0 };
  for (const { name, request } of costlyInputs) {
    const bytes = encode(request());
    const times = [];
    for (let run = 0; run < 3; run++) times.push(await timed(() => send(client, bytes)));
    if (median(times) > worst.milliseconds) worst = { name, bytes, milliseconds: median(times) };
  }
  return worst;
}

/** The milliseconds of each ordinary reconcile, for as long as another client has a queue of costly calls. */
export async function timesBehindQueue(client, requests, costlyClient, costly) {
  let isQueued = true;
  const queue = Promise.all(Array.from({ length: callsAtOnce }, () => send(costlyClient, costly))).finally(
    () => (isQueued = false),
  );
  const times = [];
  while (isQueued) times.push(await timed(() => replay(client, requests)));
  await queue;
  return times;
}
