import { cluster, fullFleet, gang, roomyFleet } from '../support/fleets.js';
import { deployment, engine } from '../support/manifests.js';
import { healthyDeployment, messageOf, podIds, stageConditions } from '../support/world.js';
import { loadSeconds, Story } from './story.js';

const oneNode = [cluster('east')];
const onDynamo = (fleet) => fleet.map((each) => ({ ...each, spec: { ...each.spec, stack: 'Dynamo' } }));
const names = (story) => story.replicas().map(({ metadata }) => metadata.name);
const pair = (image) => [
  engine({ name: 'prefill', phase: 'Prefill', gpus: 2, image }),
  engine({ name: 'decode', phase: 'Decode', gpus: 2, image }),
];

describe('a good image', () => {
  test.each([
    // title, fleet, deployment, the fewest that serve, the most that exist, whether replicas keep their names
    ['surges in place', oneNode, { replicas: 3 }, 3, 3, true],
    ['replaces gangs where there is room', roomyFleet, gang, 3, 4, false],
    ['restarts one gang at a time on a full fleet', fullFleet, gang, 2, 3, true],
    ['restarts one Grove gang at a time', onDynamo(fullFleet), gang, 2, 3, true],
    ['restarts two when it may', fullFleet, { ...gang, strategy: { maxUnavailable: '67%' } }, 1, 3, true],
    [
      'surges two when it may',
      [cluster('east', { nodes: 10 })],
      { ...gang, strategy: { maxSurge: '34%' } },
      3,
      5,
      false,
    ],
    ['uses no room with maxSurge 0', roomyFleet, { ...gang, strategy: { maxSurge: 0 } }, 2, 3, true],
    [
      'moves to another cluster when its own is full',
      [cluster('east'), cluster('west')],
      { gpus: 8 },
      1,
      2,
      false,
    ],
    ['rolls two copies on a full node', oneNode, { gpus: 4, copies: 2 }, 1, 1, true],
    [
      'rolls two gangs of one replica',
      [cluster('east', { nodes: 4 })],
      { ...gang, replicas: 1, copies: 2 },
      1,
      1,
      true,
    ],
    [
      'rolls two Grove gangs',
      onDynamo([cluster('east', { nodes: 4 })]),
      { ...gang, replicas: 1, copies: 2 },
      1,
      1,
      true,
    ],
  ])('%s', (_, fleet, options, fewest, most, keepsNames) => {
    const story = new Story(fleet, options);
    const before = names(story);
    story.edit({ image: 'engine:v2' }).finish();

    expect(story).toMatchObject({ fewest, most, misrouted: new Set(), conditions: healthyDeployment });
    expect(story.images()).toEqual({ 'engine:v2': before.length * (options.copies ?? 1) });
    expect(names(story).join() === before.join()).toBe(keepsNames);
    expect(stageConditions(story.deployment)).toEqual({
      ServicesReconciled: 'True/EndpointsReady',
      TrafficRoutingApplied: 'True/WeightsAccepted',
      ActuationSucceeded: 'True/Actuated',
    });
    const { revision } = story.deployment.status.rollout;
    expect(story.deployment.status.rollout).toEqual({ revision, stableRevision: revision });
  });

  test.each([
    [
      'a prefill/decode pair',
      { engines: pair('engine:v1'), template: { serving: { mode: 'PrefillDecode' } } },
      { engines: pair('engine:v2') },
    ],
    ['a change of shape', { gpus: 4 }, { gpus: 2, image: 'engine:v2' }],
  ])('%s never changes in place: on a full node one replica retires first', (_, before, after) => {
    const story = new Story(oneNode, { replicas: 2, ...before });
    const uids = story.replicas().map(({ metadata }) => metadata.uid);
    story.edit(after).finish();

    expect(story).toMatchObject({ fewest: 1, misrouted: new Set(), conditions: healthyDeployment });
    expect(Object.keys(story.images())).toEqual(['engine:v2']);
    expect(story.replicas().filter(({ metadata }) => uids.includes(metadata.uid))).toEqual([]);
  });

  test('replicas whose turn has not come keep their spec', () => {
    const story = new Story(oneNode, { replicas: 3 });
    const before = story.replicas();
    story.edit({ image: 'engine:v2' }).wait(10);
    expect(story.replicas().filter((replica) => before.includes(replica))).toHaveLength(2);
    expect(story.deployment.status.replicas).toEqual({ total: 3, ready: 0, serving: 3, updated: 1 });
  });

  test('a retiring replica runs on for drainSeconds after its last request', () => {
    const story = new Story(roomyFleet, { ...gang, strategy: { drainSeconds: 200 } });
    const before = names(story);
    story.edit({ image: 'engine:v2' });
    const unrouted = () => before.filter((name) => !story.sim.traffic(story.deployment.metadata).has(name));
    story.until(() => unrouted().length > 0);
    const seconds = story.until(() => story.images()['engine:v1'] === 2);
    expect(seconds).toBeGreaterThanOrEqual(200);
    expect(seconds).toBeLessThan(220);
  });

  test('it is not complete while a new replica loads, though the last old one has gone', () => {
    const story = new Story(fullFleet, gang).edit({ image: 'engine:v2' });
    const { stableRevision } = story.deployment.status.rollout;
    story.until(() => story.images()['engine:v1'] === undefined);
    story.wait(loadSeconds / 2);
    expect(story.conditions).toMatchObject({ Ready: 'False', Progressing: 'True/RollingOut' });
    expect(story.deployment.status.rollout.stableRevision).toBe(stableRevision);
    expect(story.finish().conditions).toEqual(healthyDeployment);
  });

  test("a surge copy's devices are kept from other deployments until it is done", () => {
    const story = new Story(oneNode, { gpus: 4 }).edit({ image: 'engine:v2' }).wait(1);
    story.sim.apply(deployment({ name: 'other', gpus: 4 }));
    expect(story.wait(loadSeconds / 2).sim.list('ModelReplica')).toHaveLength(1);
    expect(story.finish().wait(20).sim.list('ModelReplica')).toHaveLength(2);
  });
});

describe('an image that never starts', () => {
  test.each([
    ['a full fleet', fullFleet, gang, 2],
    ['a fleet with room', roomyFleet, gang, 3],
    ['a node with room to surge', oneNode, { replicas: 3 }, 3],
  ])('on %s it stalls at the deadline, naming its replica', (_, fleet, options, fewest) => {
    const story = new Story(fleet, options);
    story.breakImage('engine:bad');
    const seconds = story.edit({ image: 'engine:bad' }).untilReason('Stalled', 'ProgressDeadlineExceeded');

    expect(seconds).toBeGreaterThanOrEqual(1800);
    expect(seconds).toBeLessThan(1900);
    expect(story).toMatchObject({ fewest, misrouted: new Set() });
    const { placements, rollout } = story.deployment.status;
    const broken = placements.filter(({ revision }) => revision === rollout.revision);
    expect(broken).toHaveLength(1);
    expect(messageOf(story.deployment, 'Stalled')).toContain(`${broken[0].replica} on ${broken[0].cluster}`);
    expect(story.conditions).toEqual({
      ...healthyDeployment,
      Ready: 'False',
      ReplicasReady: 'False/Degraded',
      Progressing: 'False/ProgressDeadlineExceeded',
      Stalled: 'True/ProgressDeadlineExceeded',
    });
  });

  test.each([
    ['a full fleet', fullFleet, gang, 2],
    ['a fleet with room', roomyFleet, gang, 3],
    ['a node with room to surge', oneNode, { replicas: 3 }, 3],
    ['two gangs of one replica', [cluster('east', { nodes: 4 })], { ...gang, replicas: 1, copies: 2 }, 1],
  ])('on %s it aborts by itself, and a retry tries again', (_, fleet, options, fewest) => {
    const strategy = { progressDeadlineSeconds: 300, progressDeadlineAbort: true };
    const story = new Story(fleet, { ...options, strategy });
    const images = story.images();
    story.breakImage('engine:bad');
    story.edit({ image: 'engine:bad' }).untilReason('Stalled', 'RolloutAborted', 400);
    story.wait(600);

    expect(story).toMatchObject({ fewest, misrouted: new Set() });
    expect(story.images()).toEqual(images);
    expect(story.deployment.status.replicas).toEqual({
      total: options.replicas,
      ready: 0,
      serving: options.replicas,
      updated: 0,
    });
    expect(story.conditions).toMatchObject({ Ready: 'False', Progressing: 'False/RolloutAborted' });
    expect(messageOf(story.deployment, 'Stalled')).toMatch(
      /replicas have returned to stable .* At the time: No progress for 300 seconds/,
    );

    story.onClusters((each) => each.healPods());
    expect(Object.keys(story.command('retry').finish().images())).toEqual(['engine:bad']);
  });

  test('with no stable revision it only stalls', () => {
    const story = new Story(oneNode, {
      replicas: 0,
      strategy: { progressDeadlineSeconds: 300, progressDeadlineAbort: true },
    });
    story.breakImage('engine:v1');
    expect(story.edit({ replicas: 2 }).wait(400).conditions.Stalled).toBe('True/ProgressDeadlineExceeded');
    expect(story.replicas()).toHaveLength(2);
  });

  test.each([
    ['plainly', {}],
    ['through a canary', { canary: { steps: [{ setWeight: 10 }] } }],
  ])('when every replica is broken, a fix goes ahead %s with maxUnavailable 0', (_, strategy) => {
    const story = new Story(fullFleet, { ...gang, strategy: { maxUnavailable: 0, ...strategy } });
    story.breakImage('engine:v1');
    story.wait(30).edit({ image: 'engine:v2' }).finish();
    expect(story.images()).toEqual({ 'engine:v2': 3 });
  });

  test("an outage of the clusters' Gateways doesn't make replicas free to take down", () => {
    const story = new Story(fullFleet, gang);
    story.breakImage('engine:bad');
    story.onClusters((each) => each.refuseRoutes('NotAllowedByListeners'));
    story.wait(90).edit({ image: 'engine:bad' }).wait(600);
    expect(story.images()).toEqual({ 'engine:v1': 3 });
  });
});

describe('a rollout with no way to go', () => {
  test.each([
    [oneNode, { gpus: 8 }, 'maxUnavailable', 1, 'the model will be down until the new revision has loaded'],
    [
      fullFleet,
      { ...gang, strategy: { maxUnavailable: 0 } },
      'maxUnavailable',
      1,
      'only 2 replicas will serve',
    ],
    [roomyFleet, { ...gang, strategy: { maxSurge: 0, maxUnavailable: 0 } }, 'maxSurge', 1, 'without a surge'],
    [oneNode, { gpus: 8, replicas: 2 }, 'maxUnavailable', 2, 'the model will be down'],
  ])(
    'is blocked at once, and the setting that it names unblocks it (%#)',
    (fleet, options, field, value, warning) => {
      const story = new Story(fleet, options);
      const pods = podIds(story.sim, 'east');
      story.edit({ image: 'engine:v2' }).wait(0);
      expect(story.conditions).toMatchObject({
        ReplicasServing: 'True/Serving',
        Progressing: 'False/RolloutBlocked',
        Stalled: 'True/RolloutBlocked',
      });
      expect(messageOf(story.deployment, 'Stalled')).toContain(`spec.strategy.${field} to ${value}`);
      expect(messageOf(story.deployment, 'Stalled')).toContain(warning);
      expect(podIds(story.wait(2000).sim, 'east')).toEqual(pods);
      expect(story.conditions.Stalled).toBe('True/RolloutBlocked');

      story
        .edit({ strategy: { [field]: value } })
        .until(({ deployment: { status } }) => status.rollout.stableRevision === status.rollout.revision);
      expect(Object.keys(story.images())).toEqual(['engine:v2']);
    },
  );

  test('retires nothing for a revision that would not fit in its place', () => {
    const story = new Story(oneNode, { replicas: 2, gpus: 4 }).edit({ gpus: 8, copies: 2 }).wait(600);
    expect(story).toMatchObject({
      fewest: 2,
      conditions: { ReplicasScheduled: 'False/InsufficientCapacity', Stalled: 'True/RolloutBlocked' },
    });
  });
});

describe('edits in mid-rollout', () => {
  const moments = [130];
  describe.each([
    ['a full fleet', fullFleet, gang, 2],
    ['a fleet with room', roomyFleet, gang, 3],
    ['a node with room to surge', oneNode, { replicas: 3 }, 3],
    ['a canary', fullFleet, { ...gang, strategy: { canary: { steps: [{ setWeight: 30 }] } } }, 2],
  ])('on %s', (_, fleet, options, floor) => {
    test.each(['engine:v3', 'engine:v1'])('v2 gives way to %s at any moment', (image) => {
      for (const seconds of moments) {
        const story = new Story(fleet, options).edit({ image: 'engine:v2' }).wait(seconds);
        story.edit({ image }).finish();
        expect({ seconds, images: story.images(), misrouted: story.misrouted }).toEqual({
          seconds,
          images: { [image]: 3 },
          misrouted: new Set(),
        });
        expect(story.fewest).toBeGreaterThanOrEqual(floor);
      }
    });

    test.each(['state', 'status'])('losing the %s at any moment changes nothing', (lost) => {
      for (const seconds of moments) {
        const story = new Story(fleet, options).edit({ image: 'engine:v2' }).wait(seconds);
        if (lost === 'state') story.eraseState();
        else
          for (const { kind, metadata } of [story.deployment, ...story.replicas()])
            story.sim.patch({ kind, ...metadata }, { status: null });
        story.wait(1).finish();
        expect({ seconds, images: story.images(), misrouted: story.misrouted }).toEqual({
          seconds,
          images: { 'engine:v2': 3 },
          misrouted: new Set(),
        });
        expect(story.fewest).toBeGreaterThanOrEqual(floor);
      }
    });
  });

  test.each([
    [5, 3],
    [1, 1],
    [0, 0],
  ])('scaling to %i', (replicas, fewest) => {
    const story = new Story([cluster('east', { nodes: 12 })], gang).edit({ image: 'engine:v2' }).wait(100);
    story.edit({ replicas }).finish();
    expect(story.fewest).toBe(fewest);
    expect(story.images()).toEqual(replicas > 0 ? { 'engine:v2': replicas } : {});
  });

  test('a paused deployment keeps its revision, also for the replicas that it adds', () => {
    const story = new Story(oneNode, { replicas: 2 })
      .edit({ paused: true, image: 'engine:v2', replicas: 3 })
      .wait(2500);
    expect(story.images()).toEqual({ 'engine:v1': 3 });
    expect(story.conditions).toMatchObject({ Progressing: 'False/Paused', Stalled: 'False/NotStalled' });
    expect(story.edit({ paused: false }).finish().images()).toEqual({ 'engine:v2': 3 });
  });

  test('a change of strategy restarts no pod', () => {
    const story = new Story(oneNode, { replicas: 2 });
    const pods = podIds(story.sim, 'east');
    story.edit({ strategy: { maxSurge: 0, progressDeadlineSeconds: 99, canary: { steps: [] } } }).finish();
    expect(story).toMatchObject({ fewest: 2, conditions: healthyDeployment });
    expect(podIds(story.sim, 'east')).toEqual(pods);
  });
});
