import { gpuClass } from '../../support/manifests.js';
import { messageOf } from '../../support/world.js';
import { plainCluster } from '../harness/fleets.js';
import { ServedModel } from '../harness/served-model.js';
import { controlPlane } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { settle } from '../harness/time.js';
import { recordTraffic, trafficAt } from '../harness/traffic.js';
import { podIds, podsOf } from '../harness/truth.js';

/** Starts a rollout whose pods load until the returned function is called. */
async function startLoading(fleet, model, image) {
  const finishLoading = model.holdImage(image);
  await model.edit({ image });
  await model.until({ Progressing: 'True/RollingOut' }, () =>
    expect(podsOf(fleet, image).filter(({ spec }) => spec.nodeName)).toHaveLength(1),
  );
  return finishLoading;
}

async function blockedUntilAllowed(fleet, model) {
  const [traffic, before] = [recordTraffic(fleet), podIds(fleet)];
  await model.edit({ image: 'engine:v2' });
  const blocked = await model.until({ ReplicasServing: 'True/Serving', Stalled: 'True/RolloutBlocked' });
  await settle(fleet);
  expect([traffic().fewest, podIds(fleet)]).toEqual([1, before]);

  const [, field, value] = /spec\.strategy\.(\w+) to (\d+)/.exec(messageOf(blocked, 'Stalled'));
  await model.edit({ strategy: { [field]: Number(value) } });
  await model.untilRunning({ 'engine:v2': 1 });
  expect(traffic()).toMatchObject({ fewest: 0, misrouted: [] });
}

async function brokenAndFixed(fleet, model) {
  model.holdImage('engine:v2');
  await model.edit({ strategy: { maxUnavailable: 0 } });
  await model.until({ ReplicasServing: 'False/ModelDown' }, () =>
    expect(trafficAt(fleet, fleet)).toEqual([]),
  );
  await model.edit({ image: 'engine:a' });
  await model.untilRunning({ 'engine:a': 1 });
}

async function changesOfMind(fleet, model) {
  const [traffic, before] = [recordTraffic(fleet), podIds(fleet)];
  await startLoading(fleet, model, 'engine:b');
  await model.edit({ image: 'engine:a' });
  await model.untilRunning({ 'engine:a': 1 });
  expect(podIds(fleet)).toEqual(before);

  await startLoading(fleet, model, 'engine:b');
  await model.edit({ image: 'engine:c' });
  await model.untilRunning({ 'engine:c': 1 });
  expect(traffic()).toEqual({ fewest: 1, misrouted: [], peakShare: { 'engine:a': 100, 'engine:c': 100 } });
}

async function eraseStatusAndState(fleet) {
  const namespace = await fleet.namespace('team');
  for (const { kind, metadata } of [...fleet.all('ModelReplica'), fleet.one('ModelDeployment')])
    await controlPlane.patchStatus(fleet.refTo({ kind, ...metadata }), null);
  const configMaps = await controlPlane.list({ kind: 'ConfigMap', namespace });
  const { metadata } = configMaps.find(({ data }) => data?.['state.json']);
  await controlPlane.delete({ kind: 'ConfigMap', metadata });
}

async function scaledAndErasedMidRollout(fleet, model) {
  const traffic = recordTraffic(fleet);
  const finishLoading = await startLoading(fleet, model, 'engine:d');
  await model.edit({ replicas: 2 });
  await model.until({ Progressing: 'True/RollingOut' }, () =>
    expect(podsOf(fleet, 'engine:d')).toHaveLength(2),
  );
  const before = podIds(fleet);
  await eraseStatusAndState(fleet);
  await settle(fleet);
  expect(podIds(fleet)).toEqual(before);

  await model.edit({ replicas: 1 });
  await model.until({ Progressing: 'True/RollingOut' }, () =>
    expect(podsOf(fleet, 'engine:d')).toHaveLength(1),
  );
  finishLoading();
  await model.untilRunning({ 'engine:d': 1 });
  expect(traffic()).toMatchObject({ fewest: 1, misrouted: [] });
}

story(
  'one replica on a full node is blocked until allowed, and converges after any edit or erasure',
  async (fleet) => {
    const model = await ServedModel.start(fleet, [gpuClass({ count: 1 }), plainCluster('east')]);
    await blockedUntilAllowed(fleet, model);
    await brokenAndFixed(fleet, model);
    await fleet.start(plainCluster('east', { nodes: 3 }));
    await changesOfMind(fleet, model);
    await scaledAndErasedMidRollout(fleet, model);
  },
  { long: true },
);
