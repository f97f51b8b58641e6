import { formatTime } from '../../../function/kube/time.ts';
import { deployment, gpuClass } from '../../support/manifests.js';
import { conditions } from '../../support/world.js';
import { expectDeletionForgotten, expectDeletionRefused } from '../harness/deletion-guard.js';
import { plainCluster } from '../harness/fleets.js';
import { poolOf } from '../harness/hardware.js';
import { ServedModel } from '../harness/served-model.js';
import { controlPlane } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { settle } from '../harness/time.js';
import { recordTraffic, trafficAt } from '../harness/traffic.js';
import { enginePods, homes, podIds, podsOf, seenIn } from '../harness/truth.js';
import { eventually } from '../stack/eventually.js';

const uidsOf = (objects) =>
  objects
    .map(({ metadata }) => metadata.uid)
    .sort()
    .join();

story(
  "a new image for two 8-GPU replicas, beside another team's 1-GPU pods, deletes no replica",
  async (fleet) => {
    const model = await ServedModel.start(fleet, [gpuClass(), plainCluster('east', { nodes: 3 })], {
      replicas: 2,
      gpus: 8,
    });
    await fleet.start(deployment({ name: 'small', inNamespace: 'other', copies: 3, image: 'engine:small' }));
    await settle(fleet);
    const [traffic, moments] = [recordTraffic(fleet), fleet.startRecording()];

    await model.edit({ image: 'engine:v2' });
    await model.until({ Ready: 'True', Progressing: 'False/Complete' }, () =>
      expect(model.images()).toEqual({ 'engine:v2': 2, 'engine:small': 3 }),
    );
    expect(seenIn(moments(), (moment) => uidsOf(moment.all('ModelReplica')))).toHaveLength(1);
    expect(seenIn(moments(), (moment) => uidsOf(podsOf(moment, 'engine:small')))).toHaveLength(1);
    expect(traffic()).toMatchObject({ fewest: 1, misrouted: [] });
  },
);

story('a replica on a lost node is replaced on another cluster, and goes once that serves', async (fleet) => {
  const failoverAfterSeconds = 8;
  const model = await ServedModel.start(fleet, [gpuClass(), plainCluster('east')], {
    strategy: { failoverAfterSeconds },
  });
  await fleet.start(plainCluster('west'));
  const finishLoading = fleet.kubelet.keep('unready', (pod) => poolOf(pod).endsWith('west-gpus'));

  const lostAt = Date.now();
  await fleet.setNodeUp('east', 'gpus-0', false);
  await fleet.until('ModelReplica', fleet.one('ModelReplica').metadata.name, (seen) =>
    expect(conditions(seen).ModelServing).toBe('False/ModelDown'),
  );
  await fleet.eventually(() => expect(homes(fleet)).toEqual(['east', 'west']));
  // Stored times are in whole seconds.
  expect(Date.now() - lostAt).toBeGreaterThan((failoverAfterSeconds - 1) * 1000);
  await model.until({ Ready: 'False', Progressing: 'True/Recovering' }, () =>
    expect(podIds(fleet)).toHaveLength(2),
  );
  await settle(fleet);
  expect([homes(fleet), trafficAt(fleet, fleet)]).toEqual([['east', 'west'], []]);

  finishLoading();
  await model.untilRunning({ 'engine:v1': 1 });
  expect(homes(fleet)).toEqual(['west']);
  await fleet.eventually(() => expect(enginePods(fleet).map(poolOf)).toEqual(['west-gpus']));
});

story(
  'a forced drain empties a cluster whatever its tenants wrote, and replays no refused deletion',
  async (fleet) => {
    await ServedModel.start(fleet, [gpuClass(), plainCluster('east')], {
      strategy: { drainSeconds: 2_000_000_000 },
    });
    await fleet.start(deployment({ name: 'typo' }));
    await fleet.apply(deployment({ name: 'typo', cel: 'device.capacity["gpu.example.com"' }));
    await fleet.until('ModelDeployment', 'typo', (seen) =>
      expect(conditions(seen).ReplicasScheduled).toBe('False/InvalidNodeSelector'),
    );
    await expectDeletionRefused(fleet, 'east');
    const before = podIds(fleet);

    const taints = [{ key: 'maintenance', effect: 'NoExecute' }];
    await fleet.apply(plainCluster('east', { taints, drain: { gracePeriodSeconds: 0, force: true } }));
    await fleet.until('InferenceCluster', 'east', ({ status }) =>
      expect(status.forcedDrainSince).toBeDefined(),
    );
    await settle(fleet);
    expect(podIds(fleet)).toEqual(before);

    // This stands in for five minutes. It is repeated, because a pass that is under way writes the old time back.
    const forcedDrainSince = formatTime(Date.now() - 300_000);
    await eventually(async () => {
      await controlPlane.patchStatus(fleet.refTo({ kind: 'InferenceCluster', name: 'east' }), {
        forcedDrainSince,
      });
      await settle(fleet);
      expect(fleet.one('InferenceCluster').status.forcedDrainSince).toBe(forcedDrainSince);
    });
    await fleet.until('InferenceCluster', 'east', ({ status }) =>
      expect([status.replicas, homes(fleet), fleet.all('Pod')]).toEqual([0, [], []]),
    );
    await expectDeletionForgotten(fleet, 'east');
  },
);
