import {
  Ready,
  RunFunctionRequest,
  RunFunctionResponse,
  Severity,
} from '@crossplane-org/function-sdk-typescript';
import { runFunction } from '../../function/pipeline/run-function.ts';
import { encodeResponse } from '../../function/pipeline/wire/response.ts';
import { drainTaint, Story } from '../rollout/story.js';
import { app, deployment as workload, object, step } from '../status-step/step.js';
import { cluster } from '../support/fleets.js';
import { cache, withStorage } from '../support/caches.js';
import { deployment } from '../support/manifests.js';
import { reconcile, someTime, withClusterStatus } from '../support/reconcile.js';
import { healthyDeployment, messageOf, podIds } from '../support/world.js';
import { times } from './requests.js';

const cap = 4 * 2 ** 20;
/** Container fields of about this many KiB. */
const weighing = (kibibytes) => ({
  args: times(Math.ceil(kibibytes / 8), () => 'x'.repeat(Math.min(kibibytes, 8) * 1024)),
});
const refused = {
  Serving: 'Unknown/ResponseTooLarge',
  ResourcesReady: 'Unknown/ResponseTooLarge',
  Progressing: 'Unknown/ResponseTooLarge',
  Stalled: 'True/ResponseTooLarge',
};

describe('256 replicas', () => {
  const required = [withClusterStatus(cluster('east', { nodes: 32 }))];
  const place = (kibibytes, observed) =>
    reconcile(deployment({ replicas: 256, container: weighing(kibibytes) }), { required, observed });

  test('of an 8 KiB template are placed, and are all kept when it grows too large', () => {
    const placed = place(8);
    expect(placed.conditions.ReplicasScheduled).toBe('True/ReplicasCreated');

    const held = place(24, placed.resources);
    expect(held.resources).toEqual(placed.resources);
    expect([held.ready, held.conditions.Stalled, held.messages.Stalled]).toEqual([
      false,
      'True/InvalidSpec',
      "spec.replicas: 256 replicas of 27 KiB would take 6.7 MiB, and Crossplane's 4 MiB response has room for 3 MiB. " +
        'Lower it to 115, or move long values from spec.template to a ConfigMap',
    ]);
  });
});

describe('a template over 128 KiB', () => {
  const required = [withClusterStatus(cluster('east'))];
  const place = (replicas, kibibytes, observed) =>
    reconcile(deployment({ replicas, container: weighing(kibibytes) }), { required, observed });
  const placed = place(1, 120);

  test('holds the deployment', () => {
    const held = place(1, 128, placed.resources);
    expect([placed.conditions.ReplicasScheduled, held.resources]).toEqual([
      'True/ReplicasCreated',
      placed.resources,
    ]);
    expect([held.conditions.Stalled, held.messages.Stalled]).toEqual([
      'True/InvalidSpec',
      'spec.template: it takes 129 KiB, and the limit is 128 KiB. To fix: move long values from spec.template to a ConfigMap',
    ]);
  });

  test('can still be scaled to zero, and its state fits a ConfigMap', () => {
    const { conditions, resources } = place(0, 1200, placed.resources);
    expect(conditions.ReplicasReady).toMatch(/ScaledToZero$/);
    expect(Object.keys(resources)).toEqual(['rollout-state']);
    expect(JSON.stringify(resources).length).toBeLessThan(2 ** 20);
  });
});

describe('a deployment that nearly fills the response', () => {
  const fleet = [cluster('east', { nodes: 4 }), cluster('west', { nodes: 4 })];
  let largest;
  let most;
  const run = (request, now) => {
    const response = runFunction(request, now);
    largest = Math.max(largest, encodeResponse(response).length);
    const desired = Object.values(response.desired.resources);
    most = Math.max(most, desired.filter(({ resource }) => resource.kind === 'ModelReplica').length);
    expect(response.conditions.map(({ reason }) => reason)).not.toContain('ResponseTooLarge');
    return response;
  };
  const start = (replicas, strategy) => {
    [largest, most] = [0, 0];
    return new Story(
      fleet,
      { replicas, gpus: 1, container: weighing(120), strategy },
      { run, podStartSeconds: 5 },
    );
  };

  test.each([
    ['room for some more', 14, 14],
    ['no room for another', 25, 13],
  ])(
    'replaces its replicas with %s',
    (_, replicas, fewest) => {
      const story = start(replicas, { maxSurge: '100%', maxUnavailable: '50%', drainSeconds: 0 });
      story.forget();
      story.edit({ cel: 'true' }).wait(1).finish();
      expect([story.conditions, most, story.fewest]).toEqual([healthyDeployment, 25, fewest]);
      expect(largest).toBeLessThan(cap);
    },
    180_000,
  );

  test('says why a drain has nowhere to go', () => {
    const story = start(25);
    const before = podIds(story.sim, 'east', 'west');
    story.sim.apply(cluster('west', { nodes: 4, taints: drainTaint }));
    story.wait(70);
    expect(messageOf(story.deployment, 'ReplicasScheduled')).toContain(
      "1 with no room for another replica in Crossplane's 4 MiB response (east)",
    );
    expect(podIds(story.sim, 'east', 'west')).toEqual(before);
  });
});

test('a cache on too many clusters keeps what it has, and says so', () => {
  const fleet = (size) =>
    times(size, (index) =>
      withClusterStatus(withStorage(`c${index}`), { cache: { storageClassName: 'nfs' } }),
    );
  const few = reconcile(cache(), { required: fleet(2) });

  const many = reconcile(cache(), { required: fleet(1200), observed: few.resources });

  expect(Object.keys(many.resources).sort()).toEqual(Object.keys(few.resources).sort());
  expect([many.ready, many.conditions, many.events]).toEqual([
    false,
    { ClustersMatched: 'Unknown/ResponseTooLarge', ArtifactReady: 'Unknown/ResponseTooLarge' },
    ['WARNING/ResponseTooLarge'],
  ]);
});

describe('the status step', () => {
  const filler = (bytes) => ({ apiVersion: 'v1', kind: 'ConfigMap', data: { text: 'x'.repeat(bytes) } });

  test("passes earlier steps' resources on as they are, if its queries would not fit beside them", () => {
    const objects = Object.fromEntries(times(20, (index) => [`o${index}`, object(workload())]));
    const { desired } = step(objects).request;
    const room = cap - RunFunctionRequest.encode({ ...RunFunctionRequest.create(), desired }).finish().length;
    const resources = Object.fromEntries(
      Object.entries(desired.resources).map(([key, { resource }]) => [key, resource]),
    );

    const result = step(objects, { desired: { ...resources, filler: filler(room - 2048) } });

    expect([result.ready, result.conditions]).toEqual([false, refused]);
    expect(result.response.desired.resources).toEqual(result.request.desired.resources);
    expect(encodeResponse(result.response).length).toBeLessThanOrEqual(cap);
  });

  test('stops the pipeline if even those are too large', () => {
    const request = RunFunctionRequest.fromPartial({
      observed: { composite: { resource: app } },
      desired: { resources: { filler: { resource: filler(cap), ready: Ready.READY_TRUE } } },
    });

    const { desired, results, conditions } = RunFunctionResponse.decode(
      encodeResponse(runFunction(request, someTime)),
    );

    expect([
      desired,
      results.map(({ severity, reason }) => [severity, reason]),
      conditions.map(({ type }) => type),
    ]).toEqual([undefined, [[Severity.SEVERITY_FATAL, 'ResponseTooLarge']], Object.keys(refused)]);
  });
});
