// The upgrade gate. See docs/contributing/upgrades.md.
import { runFunction } from '../../function/pipeline/run-function.ts';
import { differences } from './differences.js';
import { readFixtures } from './fixtures.js';
import { checkControlPlane, checkSchemas, checkStatusStep, load } from './gate.js';
import { stateOf } from './observe.js';
import { releaseCommit } from './release.js';

const controlPlanes = readFixtures('control-planes');
const statusSteps = readFixtures('status-step');

function recorded(fixtures, name) {
  return fixtures.find((fixture) => fixture.release === releaseCommit && fixture.name === name);
}

describe.each(controlPlanes)('$name, as $release left it,', (fixture) => {
  test("passes today's schemas", () => {
    expect(checkSchemas(fixture)).toEqual([]);
  });

  test('loads with its own pods and traffic', () => {
    const sim = load(fixture);
    for (const [name, { pods }] of Object.entries(fixture.snapshot.clusters))
      expect(sim.cluster(name).pods()).toEqual(pods.map((pod) => ({ ...pod, startTime: undefined })));
    expect(differences(fixture.state, stateOf(sim))).toEqual([]);
  });

  test.each(Object.entries(fixture.sequels))('%s', (_, stages) => {
    expect(checkControlPlane(fixture, stages, runFunction)).toEqual([]);
  });
});

test.each(statusSteps)("the status step carries on from $release's stored status: $name", (fixture) => {
  expect(checkStatusStep(fixture, runFunction)).toEqual([]);
});

describe('the gate catches', () => {
  const copy = (value) => JSON.parse(JSON.stringify(value));

  /** Today's function, with `change` applied to the resources that it desires for composites of one kind. */
  const desiring = (kind, change) => (request, now) => {
    const response = runFunction(request, now);
    if (request.observed.composite.resource.kind !== kind || !response.desired) return response;
    const resources = copy(response.desired.resources);
    change(resources);
    return { ...response, desired: { ...response.desired, resources } };
  };

  const withWorkload = (change) =>
    desiring('ModelReplica', (resources) => {
      const workload = resources['model-serving-main']?.resource.spec.forProvider.manifest;
      if (workload) change(workload.spec);
    });

  const without = (kind, prefix) =>
    desiring(kind, (resources) => {
      for (const key of Object.keys(resources)) if (key.startsWith(prefix)) delete resources[key];
    });

  const renaming = (kind, key) =>
    desiring(kind, (resources) => {
      if (resources[key]) resources[`new-${key}`] = resources[key];
      delete resources[key];
    });

  /** Today's function, misreading what the release stored. It reads its own writes correctly. */
  const misreading = (change) => {
    let upgradedAt;
    return (request, now) => {
      upgradedAt ??= now;
      if (now > upgradedAt) return runFunction(request, now);
      const observed = copy(request.observed);
      change(observed);
      return runFunction({ ...request, observed }, now);
    };
  };

  const withRolloutState = (fields) =>
    misreading(({ resources }) => {
      const data = resources['rollout-state']?.resource.data;
      if (data) data['state.json'] = JSON.stringify({ ...JSON.parse(data['state.json']), ...fields });
    });

  const addVariable = ({ containers }) => (containers[0].env = [{ name: 'NEW_DEFAULT', value: '1' }]);

  test.each([
    [
      'a changed pod template',
      'settled',
      withWorkload(({ template }) => addVariable(template.spec)),
      'pods',
      /was stopped/,
    ],
    [
      'a field dropped from a pod template',
      'replica-retiring',
      withWorkload(({ template }) => delete template.spec.tolerations),
      'pods',
      /were created/,
    ],
    [
      'a changed template in mid-surge',
      'mid-surge',
      withWorkload(({ template }) => addVariable(template.spec)),
      'pods',
      /was stopped/,
    ],
    [
      "a changed LeaderWorkerSet worker's template",
      'leader-worker-set-mid-update',
      withWorkload(({ leaderWorkerTemplate }) => addVariable(leaderWorkerTemplate.workerTemplate.spec)),
      'pods',
      /was stopped/,
    ],
    [
      "a changed Grove clique's template",
      'grove-mid-update',
      withWorkload(({ template }) => addVariable(template.cliques[0].spec.podSpec)),
      'pods',
      /was stopped/,
    ],
    [
      'a renamed resource key',
      'deadline-running',
      renaming('ModelReplica', 'namespace'),
      'keys',
      /as namespace lost its key/,
    ],
    [
      'a dropped download',
      'cache-downloading',
      without('ModelCache', ''),
      'deletions',
      /^Job .* was deleted/,
    ],
    [
      'a dropped endpoint',
      'deadline-running',
      without('ModelDeployment', 'endpoint-'),
      'capacity',
      /only 0 endpoints served/,
    ],
    [
      'a dropped route',
      'deadline-running',
      without('ModelReplica', 'model-route'),
      'requests',
      /requests to chat failed/,
    ],
    ['a dropped picker', 'mid-surge', without('ModelReplica', 'epp'), 'requests', /requests to chat failed/],
    [
      'an unreadable rollout state',
      'canary-paused',
      withRolloutState({ version: 0 }),
      'state',
      /step is 1, not 3/,
    ],
    [
      'a forgotten abort',
      'aborted',
      withRolloutState({ rollout: undefined }),
      'state',
      /Stalled is .*, not "True\/RolloutAborted"/,
    ],
    [
      'a promotion that acts twice',
      'canary-paused',
      withRolloutState({ consumed: {} }),
      'state',
      /step is .*, not 3/,
    ],
    [
      'a restarted pause',
      'canary-timed-pause',
      withRolloutState({ clocks: {} }),
      'state',
      /step is 1, not 3/,
    ],
    [
      'a restarted deadline',
      'verification',
      withRolloutState({ clocks: {} }),
      'state',
      /Stalled is .*, not "True\/RolloutAborted"/,
    ],
    [
      'a restarted wait for failover',
      'cluster-unreachable',
      withRolloutState({ clocks: {} }),
      'state',
      /pods > engine:v1 is 1, not 2/,
    ],
    [
      'a restarted grace period',
      'drain-grace-period',
      withRolloutState({ clocks: {} }),
      'state',
      /pods > engine:v1 is 2, not 1/,
    ],
    [
      'a restarted wait for requests to finish',
      'replica-retiring',
      withRolloutState({ clocks: {} }),
      'state',
      /pods > engine:v1 is 2, not 1/,
    ],
  ])('%s', (_, name, run, check, message) => {
    const fixture = recorded(controlPlanes, name);
    const [stages] = Object.values(fixture.sequels);
    expect(checkControlPlane(fixture, stages, run)).toContainEqual(
      expect.objectContaining({ check, message: expect.stringMatching(message) }),
    );
  });

  test.each([
    ['waiting', 'deadline', 'call 3 > Stalled is "False/NotStalled", not "True/ProgressDeadlineExceeded"'],
    ['outputs', 'outputs', 'call 1 > outputs > digest is undefined, not "digest-2"'],
    ['outputSources', 'outputs', 'call 2 > outputs > digest is "digest-1", not "digest-2"'],
  ])("the status step's dropping its stored %s", (field, name, message) => {
    const run = misreading(({ composite }) => delete composite.resource.status.workloads[field]);
    expect(checkStatusStep(recorded(statusSteps, name), run)).toContainEqual({ check: 'state', message });
  });

  test("the status step's forgetting what admission altered", () => {
    const run = misreading(({ composite }) => (composite.resource.status.conditions = []));
    expect(checkStatusStep(recorded(statusSteps, 'altered-on-admission'), run)).toContainEqual({
      check: 'state',
      message: 'call 1 > ready is false, not true',
    });
  });

  test.each(['spec', 'status'])('a stored field of %s that the schema no longer has', (part) => {
    const fixture = copy(recorded(controlPlanes, 'deadline-running'));
    fixture.snapshot.controlPlane.find(({ kind }) => kind === 'ModelReplica')[part].retired = true;
    expect(checkSchemas(fixture)).toEqual([
      { check: 'schemas', message: expect.stringContaining(`${part}.retired: field not declared`) },
    ]);
  });
});
