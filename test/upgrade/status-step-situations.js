/** The status step's stored statuses that are recorded. Each is left by the calls in `before`, and must match `isAt`. */

export const composite = {
  apiVersion: 'example.org/v1',
  kind: 'App',
  metadata: { name: 'shop', generation: 1 },
};

const input = (fields) => ({
  apiVersion: 'serving.fn.crossplane.io/v1beta1',
  kind: 'Readiness',
  statusField: 'workloads',
  ...fields,
});

function call(seconds, observed, wanted = observed) {
  const desired = Object.entries(wanted).map(([key, { apiVersion, kind, spec }]) => [
    key,
    { apiVersion, kind, spec },
  ]);
  return { seconds, desired: Object.fromEntries(desired), observed };
}

const web = (counts, image = 'web:v2') => ({
  web: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web', uid: 'web', generation: 2 },
    spec: { replicas: 2, template: { spec: { containers: [{ name: 'web', image }] } } },
    status: {
      observedGeneration: 2,
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: 2,
      availableReplicas: 2,
      ...counts,
    },
  },
});
const stuck = web({ replicas: 3, updatedReplicas: 1 });
const mirrored = web({}, 'mirror.example.org/web:v2');

const build = (day, outcome) => ({
  [`build-${day}`]: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { creationTimestamp: `2025-01-0${day}T00:00:00Z` },
    spec: {},
    status: { conditions: [{ type: outcome, status: 'True' }], digest: `digest-${day}` },
  },
});

export const statusStepSituations = {
  deadline: {
    input: input({ progressDeadlineSeconds: 600 }),
    before: [call(0, stuck), call(500, stuck)],
    isAt: { Progressing: 'True/RollingOut', Stalled: 'False/NotStalled' },
    sequel: [call(1, stuck), call(98, stuck), call(1, stuck), call(60, web())],
  },

  // The run that gave the output is gone, so only the stored status still holds it.
  outputs: {
    input: input({ outputs: [{ name: 'digest', from: 'build-*', value: 'object.status.digest' }] }),
    before: [call(0, build(2, 'Complete')), call(60, build(3, 'Failed'))],
    isAt: { ResourcesReady: 'False/Failed', outputs: { digest: 'digest-2' } },
    sequel: [call(1, build(3, 'Failed')), call(60, build(1, 'Complete')), call(60, build(4, 'Complete'))],
  },

  // Only a fingerprint in a condition's message says that the rewritten image has been accepted.
  'altered-on-admission': {
    input: input(),
    before: [call(0, mirrored, web()), call(10, mirrored, web())],
    isAt: { ready: true },
    sequel: [call(1, mirrored, web())],
  },
};
