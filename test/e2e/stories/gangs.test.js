import { deployment, gpuClass } from '../../support/manifests.js';
import { conditionOn, conditions } from '../../support/world.js';
import { stackVersions } from '../../tools/install.js';
import { plainCluster } from '../harness/fleets.js';
import { imageOf } from '../harness/kubelet.js';
import { workload } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { settle } from '../harness/time.js';
import { answeringPods } from '../harness/traffic.js';
import { claimsReady, enginePods, podIds, podsOf, readyImages, seenIn } from '../harness/truth.js';
import { eventually } from '../stack/eventually.js';

const isWorker = (pod) => pod.metadata.labels['leaderworkerset.sigs.k8s.io/worker-index'] !== '0';

story(
  'a LeaderWorkerSet gang is Ready only with its workers, and two take turns, forward and back',
  async (fleet) => {
    const gang = (image, copies) => deployment({ workers: 1, gpus: 8, image, copies });
    await fleet.start(gpuClass(), plainCluster('east', { nodes: 4 }));
    const startWorkers = fleet.kubelet.keep('unready', isWorker);
    await fleet.apply(gang('engine:v1'));
    await fleet.until('ModelDeployment', 'chat', (seen) => {
      expect([enginePods(fleet).length, readyImages(fleet).length]).toEqual([2, 1]);
      expect(conditions(seen)).toMatchObject({ Ready: 'False', ReplicasServing: 'False/ModelStarting' });
    });
    startWorkers();
    await fleet.ready('ModelDeployment', 'chat');

    expect(new Set(enginePods(fleet).map(({ spec }) => spec.nodeName)).size).toBe(2);
    // A variable expands only those before it.
    const variables = enginePods(fleet)
      .find(isWorker)
      .spec.containers[0].env.map(({ name }) => name);
    expect(variables.filter((name) => /LEADER_ADDRESS|WORKER_INDEX|RANK/.test(name))).toEqual([
      'LWS_LEADER_ADDRESS',
      'LWS_WORKER_INDEX',
      'MODELPLANE_LEADER_ADDRESS',
      'MODELPLANE_RANK',
    ]);

    const moments = fleet.startRecording();
    await fleet.start(gang('engine:v1', 2));
    await settle(fleet);
    expect(seenIn(moments(), podIds)).toHaveLength(4);

    const sinceFull = fleet.startRecording();
    fleet.kubelet.keep('unready', (pod) => imageOf(pod) === 'engine:bad');
    await fleet.apply(gang('engine:bad', 2));
    await fleet.until('ModelReplica', undefined, (seen) => {
      expect(podsOf(fleet, 'engine:bad')).toHaveLength(2);
      expect(seen.status.engines).toMatchObject([{ ready: 1 }]);
    });
    const [survivor] = answeringPods(fleet);
    await fleet.start(gang('engine:v1', 2));
    expect(readyImages(fleet)).toEqual(Array(4).fill('engine:v1'));
    expect(podIds(fleet)).toContain(survivor.metadata.uid);

    const { generation } = fleet.one('ModelDeployment').metadata;
    await fleet.start(gang('engine:v2', 2));
    const imagesWhenReady = (moment) => {
      const seen = moment.one('ModelDeployment');
      return seen.metadata.generation > generation && claimsReady(seen) ? readyImages(moment).join() : [];
    };
    expect(seenIn(sinceFull(), imagesWhenReady)).toEqual([Array(4).fill('engine:v2').join()]);
    expect(seenIn(sinceFull(), (moment) => answeringPods(moment).length)).toEqual([2, 1]);
    expect(seenIn(sinceFull(), (moment) => moment.one('ModelEndpoint').metadata.uid)).toHaveLength(1);

    // Once this change is complete, the next that restarts nothing takes the strategy away.
    await fleet.until('ModelReplica', undefined, ({ status }) =>
      expect(status.rollout.state).toBe('Complete'),
    );
    const rolled = podIds(fleet);
    await fleet.start(gang('engine:v2', 1));
    await settle(fleet);
    expect(fleet.one('ModelReplica').spec.engines[0].strategy).toBeUndefined();
    expect(podIds(fleet).map((id) => rolled.includes(id))).toEqual([true, true]);
  },
);

story("a Grove gang is scaled through its scaling group, with the test in Grove's place", async (fleet) => {
  const gang = (copies) => deployment({ workers: 1, gpus: 8, copies });
  await fleet.start(gpuClass(), plainCluster('east', { nodes: 4, stack: 'Dynamo' }));
  await fleet.apply(gang(1));
  const namespace = await fleet.namespace('team');
  const groupObject = await eventually(() => {
    const found = fleet
      .all('Object')
      .find(({ spec }) => spec.forProvider.manifest.kind === 'PodCliqueScalingGroup');
    // Only the oldest provider takes a group that Grove has not made yet for a failure.
    expect(conditionOn(found, 'Synced')?.status).toBe({ current: 'True', oldest: 'False' }[stackVersions()]);
    return found;
  });
  await fleet.until('ModelReplica', undefined, (seen) =>
    expect(conditions(seen)).toMatchObject({
      ModelServing: 'False/ModelStarting',
      Stalled: 'False/NotStalled',
    }),
  );

  const [set] = await workload.list({ kind: 'PodCliqueSet', namespace });
  const { cliqueNames, minAvailable } = set.spec.template.podCliqueScalingGroups[0];
  const group = await workload.create({
    apiVersion: set.apiVersion,
    kind: 'PodCliqueScalingGroup',
    metadata: { name: groupObject.spec.forProvider.manifest.metadata.name, namespace },
    spec: { replicas: 1, cliqueNames, minAvailable },
  });
  const report = async (ref, replicas, hashField) => {
    const observedGeneration = (await workload.get(ref)).metadata.generation;
    const counts = { replicas, availableReplicas: replicas, updatedReplicas: replicas };
    await workload.patchStatus(ref, { observedGeneration, ...counts, [hashField]: 'first' });
  };
  const reportAvailable = async (copies) => {
    await report(set, 1, 'currentGenerationHash');
    await report(group, copies, 'currentPodCliqueSetGenerationHash');
  };
  await reportAvailable(1);
  await fleet.ready('ModelDeployment', 'chat');

  await fleet.apply(gang(2));
  await eventually(async () => {
    expect((await workload.get(group)).spec).toEqual({ replicas: 2, cliqueNames, minAvailable });
    expect((await workload.get(set)).spec.template.podCliqueScalingGroups[0].replicas).toBe(2);
  });
  await fleet.until('ModelDeployment', 'chat', (seen) =>
    expect(conditions(seen)).toMatchObject({ Ready: 'False', ReplicasServing: 'True/Serving' }),
  );
  await reportAvailable(2);
  await fleet.ready('ModelDeployment', 'chat');
});
