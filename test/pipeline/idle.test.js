import { cluster, deployment, namespace, service } from '../support/manifests.js';
import {
  change,
  chat,
  conditionOn,
  conditions,
  healthyDeployment,
  podIds,
  refOf,
  settled,
} from '../support/world.js';

const kinds = ['InferenceCluster', 'ModelDeployment', 'ModelReplica', 'ModelEndpoint', 'ModelService'];
const east = cluster('east', { nodes: 2 });
const chatService = { kind: 'ModelService', name: 'chat', namespace };
const pollAnnotation = 'crossplane.io/poll-interval';

/** A fleet that has been left alone until every timer is as long as it gets. */
function atRest(crossplane, manifests = [east, deployment({ replicas: 2 }), service()]) {
  const sim = settled(manifests, { crossplane, prefetch: false });
  sim.advance(700);
  return sim;
}

const ttlOf = (sim, object) => sim.lastExchange(refOf(object)).response.meta.ttl.seconds;

/** The seconds until `holds`, or Infinity after twenty minutes. */
function secondsUntil(sim, holds) {
  for (let seconds = 0; seconds <= 1200; seconds++) {
    sim.advance(seconds === 0 ? 0 : 1);
    if (holds()) return seconds;
  }
  return Infinity;
}

test.each([
  ['2.4', [600, 600, 600, 600, 600]],
  // An endpoint looks nothing up, so it needs no timer on either version.
  ['2.3', [60, 60, 30, 600, 10]],
])('on Crossplane %s, settled kinds are looked at again after %j seconds', (crossplane, seconds) => {
  const sim = atRest(crossplane);
  expect(kinds.map((kind) => ttlOf(sim, sim.list(kind)[0]))).toEqual(seconds);
});

describe('polling', () => {
  const fleet = [cluster('east', { routing: { backend: 'Auto' } }), deployment(), service()];
  const intervals = (sim) =>
    Object.fromEntries(
      sim
        .list('Object')
        .map(({ metadata, spec }) => [spec.forProvider.manifest.kind, metadata.annotations?.[pollAnnotation]])
        .filter(([kind, interval]) => interval && kind !== 'HTTPRoute'),
    );

  test('only engines and the Gateway are polled often, until a replica is unwell', () => {
    const sim = atRest('2.4', fleet);
    expect(intervals(sim)).toEqual({ Gateway: '30s', Deployment: '2m' });

    sim.cluster('east').breakPods();
    sim.advance(1);
    expect(intervals(sim)).toEqual({
      Gateway: '30s',
      Deployment: '1m',
      Namespace: '1m',
      ResourceClaimTemplate: '1m',
      Service: '1m',
    });
  });

  test('on a dark cluster, only the Objects that Ready rests on are made to fail', () => {
    const sim = atRest('2.4');
    sim.cluster('east').setReachable(false);
    sim.advance(60);
    const failing = [...sim.composed(refOf(sim.list('ModelReplica')[0])).values()]
      .filter((object) => conditionOn(object, 'Synced').status === 'False')
      .map(({ spec }) => spec.forProvider.manifest.kind);
    expect(failing.sort()).toEqual(['Deployment', 'Deployment', 'HTTPRoute']);
  });
});

test('a replica that comes, fails and goes wakes no other replica', () => {
  const other = (replicas) =>
    deployment({ name: 'other', inNamespace: 'other', replicas, image: 'other:v1' });
  const sim = atRest('2.4', [east, deployment({ replicas: 3 }), service(), other(1)]);
  const bystanders = [chatService, ...sim.list('ModelReplica').map(refOf)];
  const before = bystanders.map((ref) => sim.reconciles(ref));
  const usage = [];
  for (const act of [
    () => sim.apply(other(2)),
    () => sim.cluster('east').breakPods({ image: 'other:v1', count: 1 }),
    () => sim.apply(other(0)),
  ]) {
    act();
    sim.advance(90);
    usage.push(sim.get(refOf(east)).status.replicas);
  }
  expect(usage).toEqual([5, 5, 3]);
  // Each may have had its own timer once.
  const wakeUps = bystanders.map((ref, position) => sim.reconciles(ref) - before[position]);
  expect(Math.max(...wakeUps)).toBeLessThanOrEqual(1);
});

test('a taint that is not forced wakes no replica', () => {
  const sim = atRest('2.4');
  const reconciles = () => sim.list('ModelReplica').map((replica) => sim.reconciles(refOf(replica)));
  const before = reconciles();
  sim.apply(cluster('east', { nodes: 2, taints: [{ key: 'maintenance', effect: 'NoSchedule' }] }));
  sim.advance(1);
  expect(reconciles()).toEqual(before);
});

describe.each([
  ['2.4', { edit: 0, lostPod: 0 }],
  ['2.3', { edit: 60, lostPod: 10 }],
])('a fleet at rest on Crossplane %s', (crossplane, limits) => {
  test("notices a cluster's taint", () => {
    const sim = atRest(crossplane, [east, deployment(), cluster('west')]);
    const [{ spec }] = sim.list('ModelReplica');
    sim.apply(cluster(spec.clusterName, { taints: [{ key: 'maintenance', effect: 'NoExecute' }] }));
    const isDraining = () => conditions(sim.get(chat)).Progressing === 'True/Draining';
    expect(secondsUntil(sim, isDraining)).toBeLessThanOrEqual(limits.edit);
  });

  test('stops routing to a lost pod', () => {
    const sim = atRest(crossplane);
    sim.cluster('east').breakPods({ count: 1 });
    const routed = () => sim.get(chatService).status.backends.filter(({ weight }) => weight > 0).length;
    expect(secondsUntil(sim, () => routed() === 1)).toBeLessThanOrEqual(limits.lostPod);
  });

  test('restores a deleted Service at once', () => {
    const sim = atRest(crossplane);
    const services = () => sim.cluster('east').objects('Service');
    const { length } = services();
    sim.cluster('east').delete(refOf(services()[0]));
    expect(secondsUntil(sim, () => services().length === length)).toBe(0);
  });

  test.each([0, 10, 21, 40])(
    'doubts a cluster within a minute if it goes dark after %i s, until it returns',
    (wait) => {
      const sim = atRest(crossplane);
      sim.advance(wait);
      const pods = podIds(sim, 'east');
      const readiness = () =>
        kinds.map((kind) =>
          [...new Set(sim.list(kind).map((each) => conditionOn(each, 'Ready').status))].join(),
        );
      const before = readiness();
      sim.cluster('east').setReachable(false);
      sim.advance(60);
      // Its Gateway may still answer, so the service goes on using it.
      expect(readiness()).toEqual(['False', 'False', 'False', 'True', 'True']);
      sim.advance(200);

      sim.cluster('east').setReachable(true);
      sim.advance(120);
      expect(readiness()).toEqual(before);
      expect([conditions(sim.get(chat)), podIds(sim, 'east')]).toEqual([healthyDeployment, pods]);
    },
  );

  test("ends a canary's long pause on time", () => {
    const strategy = { canary: { steps: [{ setWeight: 50 }, { pause: { duration: 900 } }] } };
    const model = (image) => deployment({ replicas: 2, image, spec: { strategy } });
    const sim = atRest(crossplane, [east, model('engine:v1'), service()]);
    const isPaused = () => conditions(sim.get(chat)).Progressing.endsWith('/Paused');
    sim.apply(model('engine:v2'));
    secondsUntil(sim, isPaused);
    const seconds = secondsUntil(sim, () => !isPaused());
    expect([seconds >= 899, seconds <= 915]).toEqual([true, true]);
  });

  test('stops no pod for a forced drain that was called off while its cluster was paused', () => {
    const sim = atRest(crossplane);
    const pods = podIds(sim, 'east');
    const taints = [{ key: 'maintenance', effect: 'NoExecute' }];
    change(sim, cluster('east', { nodes: 2, taints, drain: { force: true, gracePeriodSeconds: 300 } }));
    // The simulator stops reconciling a composite that is applied with its status.
    sim.apply({ ...east, status: sim.get(refOf(east)).status });
    sim.advance(900);
    expect([conditions(sim.get(chat)), podIds(sim, 'east')]).toEqual([healthyDeployment, pods]);
  });

  test("loses nothing when a cluster's summary is deleted", () => {
    const sim = atRest(crossplane);
    const pods = podIds(sim, 'east');
    const summary = () => sim.composed(refOf(east)).get('summary');
    const { data } = summary();
    sim.delete(refOf(summary()));
    change(sim);
    expect([summary().data, conditions(sim.get(chat)), podIds(sim, 'east')]).toEqual([
      data,
      healthyDeployment,
      pods,
    ]);
  });
});
