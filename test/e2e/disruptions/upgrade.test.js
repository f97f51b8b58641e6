import { cluster, deployment, gpuClass } from '../../support/manifests.js';
import { conditions, healthyDeployment } from '../../support/world.js';
import { expectDeletionForgotten, expectDeletionRefused } from '../harness/deletion-guard.js';
import { ServedModel } from '../harness/served-model.js';
import { story } from '../harness/story.js';
import { settle } from '../harness/time.js';
import { recordTraffic } from '../harness/traffic.js';
import { claimsReady, podIds, podsOf, seenIn } from '../harness/truth.js';
import { supervisor } from '../stack/stack.js';

const routed = { TrafficRoutingApplied: 'True/WeightsAccepted' };

const podIdsOf = (view, image) => podsOf(view, image).map(({ metadata }) => metadata.uid);

/** Waits until the canary is paused with half the traffic, and nothing else is changing. */
async function untilPaused(fleet, model) {
  const isPaused = () =>
    model.until({ Progressing: 'False/Paused', ...routed }, () => {
      expect(model.images()).toEqual({ 'engine:v1': 1, 'engine:v2': 1, 'engine:settled': 1 });
      expect(model.shares()).toEqual({ 'engine:v1': 50, 'engine:v2': 50 });
    });
  await isPaused();
  await settle(fleet);
  return isPaused();
}

/** Leaves `chat` paused halfway through a canary, and a gang named `settled` that has nothing to do. */
async function startRollout(fleet) {
  const model = await ServedModel.start(fleet, [gpuClass(), cluster('east', { nodes: 3 })], {
    replicas: 2,
    strategy: { canary: { steps: [{ setWeight: 50 }, { pause: {} }] } },
  });
  await fleet.start(deployment({ name: 'settled', image: 'engine:settled', workers: 1 }));
  await model.edit({ image: 'engine:v2' });
  await untilPaused(fleet, model);
  return model;
}

async function upgradeMidRollout(fleet) {
  await supervisor('install', 'release');
  const model = await startRollout(fleet);
  await expectDeletionRefused(fleet, 'east');
  const { rollout } = fleet.one('ModelDeployment', 'chat').status;
  const [traffic, moments, pods] = [recordTraffic(fleet), fleet.startRecording(), podIds(fleet)];
  const [canaryPod] = podIdsOf(fleet, 'engine:v2');

  await supervisor('install', 'checkout');
  // Settling has Crossplane call the new function for every composite, so the status below is that function's.
  const { status } = await untilPaused(fleet, model);
  const { revision, stableRevision, step } = rollout;
  expect(status.rollout).toMatchObject({ revision, stableRevision, step });
  expect(seenIn(moments(), (moment) => podIds(moment).join())).toEqual([pods.join()]);
  expect(traffic()).toEqual({ fewest: 2, misrouted: [], peakShare: { 'engine:v1': 50, 'engine:v2': 50 } });

  const unlabelled = fleet
    .all('Object')
    .map(({ status }) => status.atProvider.manifest)
    .filter(({ metadata }) => !metadata.labels?.['modelplane.ai/owner-name']);
  expect(new Set(unlabelled.map(({ kind }) => kind))).toEqual(new Set(['Namespace']));

  await model.command('promote');
  const promoted = await model.until({ ...healthyDeployment, ...routed }, () => {
    expect(model.images()).toEqual({ 'engine:v2': 2, 'engine:settled': 1 });
    expect(model.shares()).toEqual({ 'engine:v2': 100 });
  });
  expect(promoted.status.rollout.stableRevision).toBe(revision);
  expect(podIdsOf(fleet, 'engine:v2')).toContain(canaryPod);
  expect(traffic().misrouted).toEqual([]);
  // At the last step, the route may drop the stable replica a moment before it gains the second new one.
  expect(traffic().fewest).toBeGreaterThanOrEqual(1);

  const settledIn = (view) => view.one('ModelDeployment', 'settled');
  expect(seenIn(moments(), (moment) => podIdsOf(moment, 'engine:settled').join())).toHaveLength(1);
  expect(seenIn(moments(), (moment) => claimsReady(settledIn(moment)))).toEqual([true]);
  expect(conditions(settledIn(fleet))).toEqual(healthyDeployment);

  // The release would have carried out the refused deletion now.
  for (const name of ['chat', 'settled'])
    await fleet.delete({ kind: 'ModelDeployment', name, namespace: 'team' });
  await expectDeletionForgotten(fleet, 'east');
}

story("a canary that the last release paused is finished by today's function", (fleet) =>
  upgradeMidRollout(fleet).catch(async (error) => {
    // The stories that follow must not run against the release.
    await supervisor('install', 'checkout');
    throw error;
  }),
);
