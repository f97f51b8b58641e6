import { deployment, gpuClass } from '../../support/manifests.js';
import { messageOf } from '../../support/world.js';
import { plainCluster } from '../harness/fleets.js';
import { poolOf } from '../harness/hardware.js';
import { isReadyPod } from '../harness/kubelet.js';
import { forceReplicaRace } from '../harness/refusals.js';
import { ServedModel } from '../harness/served-model.js';
import { story } from '../harness/story.js';
import { settle, skipTimers } from '../harness/time.js';
import { recordTraffic, trafficAt } from '../harness/traffic.js';
import { enginePods, homes, podIds, seenIn } from '../harness/truth.js';

const taints = [{ key: 'maintenance', effect: 'NoExecute' }];
const short = { ReplicasScheduled: 'False/InsufficientCapacity' };
const pools = (view) => enginePods(view).map(poolOf).sort();

async function drainWithoutSpareCapacity(fleet, model) {
  const [traffic, before] = [recordTraffic(fleet), podIds(fleet)];
  await fleet.apply(plainCluster('east', { taints }));
  expect(messageOf(await model.until(short), 'ReplicasScheduled')).toMatch(
    /^Scheduled 0 of 2 replicas .*maintenance:NoExecute \(east\)/,
  );
  await fleet.apply(plainCluster('east'));
  // Conditions from before the taint may be written back, and a removal that no pass saw restarts no clock.
  await settle(fleet);
  await model.untilRunning({ 'engine:v1': 2 });
  expect([traffic().fewest, podIds(fleet)]).toEqual([2, before]);

  const drain = { gracePeriodSeconds: 8 };
  const tainted = Date.now();
  await fleet.apply(plainCluster('east', { taints, drain }));
  await fleet.eventually(() => expect(trafficAt(fleet, fleet)).toHaveLength(1));
  // Stored times are in whole seconds.
  expect(Date.now() - tainted).toBeGreaterThan((drain.gracePeriodSeconds - 1) * 1000);
  const blocked = await model.until({ ...short, Stalled: 'True/DrainBlocked' }, () =>
    expect(podIds(fleet)).toHaveLength(1),
  );
  expect(messageOf(blocked, 'Stalled')).toContain('set spec.drain.force on InferenceCluster east');
  await settle(fleet);
  expect(traffic()).toMatchObject({ fewest: 1, misrouted: [] });

  await fleet.apply(plainCluster('east', { taints, drain: { ...drain, force: true } }));
  await model.until({ ...short, ReplicasServing: 'False/NoReplicasScheduled' }, () =>
    expect([homes(fleet), pools(fleet)]).toEqual([[], []]),
  );
}

async function drainWithSpareCapacity(fleet, model) {
  const traffic = recordTraffic(fleet);
  const finishLoading = fleet.kubelet.keep('unready', (pod) => poolOf(pod).endsWith('east-gpus'));
  await fleet.apply(plainCluster('west', { taints, drain: { gracePeriodSeconds: 0 } }));
  await model.until({ Progressing: 'True/Draining' }, () =>
    expect(pools(fleet)).toEqual(['east-gpus', 'west-gpus']),
  );
  await settle(fleet);
  finishLoading();
  await model.untilRunning({ 'engine:v1': 1 });
  expect(homes(fleet)).toEqual(['east']);
  expect(traffic()).toMatchObject({ fewest: 1, misrouted: [] });
  await fleet.start(plainCluster('west'));
}

async function clustersGoDark(fleet, model) {
  const [traffic, before] = [recordTraffic(fleet), podIds(fleet)];
  const setReachable = async (name, reachable) => {
    await fleet.sites.get(name).setReachable(reachable);
    await fleet.pollProvider();
    await fleet.until('InferenceCluster', name, ({ status }) =>
      expect(status.conditions).toContainEqual(
        expect.objectContaining({ type: 'ClusterReady', status: reachable ? 'True' : 'Unknown' }),
      ),
    );
  };
  const failoverAfterSeconds = 8;
  await model.edit({ strategy: { failoverAfterSeconds } });
  await setReachable('west', false);
  const darkened = Date.now();
  await setReachable('east', false);
  await model.until({
    ReplicasScheduled: expect.stringMatching(/^False/),
    ReplicasServing: 'Unknown/ClusterUnreachable',
  });
  expect(Date.now() - darkened).toBeGreaterThan((failoverAfterSeconds - 1) * 1000);
  await settle(fleet);
  expect([homes(fleet), podIds(fleet)]).toEqual([['east'], before]);

  await setReachable('west', true);
  await model.until({ Ready: 'True' }, () => {
    const replacement = fleet.all('ModelReplica').find(({ spec }) => spec.clusterName === 'west');
    expect(trafficAt(fleet, fleet)).toMatchObject([{ replica: replacement.metadata.name }]);
  });
  expect(homes(fleet)).toEqual(['east', 'west']);

  await setReachable('east', true);
  await model.untilRunning({ 'engine:v1': 1 });
  expect(pools(fleet)).toEqual(['west-gpus']);
  expect(traffic()).toMatchObject({ fewest: 1, misrouted: [] });
}

story(
  'a model is drained without spare capacity and with it, and outlasts dark clusters',
  async (fleet) => {
    const model = await ServedModel.start(fleet, [gpuClass(), plainCluster('east')], { replicas: 2 });
    await drainWithoutSpareCapacity(fleet, model);

    await model.edit({ replicas: 1 });
    await fleet.start(plainCluster('west'));
    await model.untilRunning({ 'engine:v1': 1 });
    await fleet.start(plainCluster('east'));
    await drainWithSpareCapacity(fleet, model);
    await clustersGoDark(fleet, model);
  },
  { long: true },
);

story('of two deployments that take the last GPU together, one moves', async (fleet) => {
  await fleet.start(gpuClass({ count: 1 }), plainCluster('east'), plainCluster('west'));
  await forceReplicaRace(fleet, await fleet.namespace('team'));
  skipTimers(fleet, 'ModelDeployment');
  const moments = fleet.startRecording();
  await fleet.start(deployment(), deployment({ name: 'other' }));
  await settle(fleet);

  expect(seenIn(moments(), (moment) => homes(moment).join())).toContain('east,east');
  expect(pools(fleet)).toEqual(['east-gpus', 'west-gpus']);
  const replicaIds = (moment) => moment.all('ModelReplica').map(({ metadata }) => metadata.uid);
  expect(seenIn(moments(), replicaIds)).toHaveLength(3);
  expect(enginePods(fleet).map(isReadyPod)).toEqual([true, true]);
});
