import { fullFleet, gang } from '../support/fleets.js';
import { reconcile } from '../support/reconcile.js';
import { chat } from '../support/world.js';
import { Story } from './story.js';

const starting = (accepted, serving) => ({
  conditions: [
    { type: 'ModelAccepted', status: accepted === 'Accepted' ? 'True' : 'False', reason: accepted },
    { type: 'ModelServing', status: 'False', reason: serving },
  ],
});

test.each([
  ['have no status, as after a restore', undefined, 0],
  ['have not read their workloads yet', starting('Deploying', 'WaitingForModel'), 0],
  ['have no provider config yet', starting('WaitingForCluster', 'WaitingForModel'), 0],
  ['are known to be down', starting('Accepted', 'ModelStarting'), 3],
])('of replicas that %s, a new template reaches so many at once', (_, status, updated) => {
  const { sim } = new Story(fullFleet, gang).edit({ image: 'engine:v2' });
  const observed = Object.fromEntries(
    [...sim.composed(chat)].map(([key, object]) => [
      key,
      object.kind === 'ModelReplica' ? { ...object, status } : object,
    ]),
  );
  const input = JSON.parse(JSON.stringify({ observed, required: sim.list() }));
  expect(reconcile(sim.get(chat), input).status.replicas).toMatchObject({ total: 3, updated });
});
