export function deployment(name, status = {}) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'shop', generation: 2 },
    spec: { replicas: 1 },
    status: {
      observedGeneration: 2,
      replicas: 1,
      updatedReplicas: 1,
      readyReplicas: 1,
      availableReplicas: 1,
      ...status,
    },
  };
}

function job(name, status) {
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, namespace: 'shop' }, status };
}

/** An Object that says Ready, as the provider's default policy has it. */
export function wrapped(name, { status, ...manifest }, synced = { status: 'True' }) {
  return {
    apiVersion: 'kubernetes.crossplane.io/v1alpha2',
    kind: 'Object',
    metadata: { name },
    spec: { forProvider: { manifest }, readiness: { policy: 'SuccessfulCreate' } },
    status: {
      atProvider: { manifest: { ...manifest, status } },
      conditions: [
        { type: 'Ready', status: 'True' },
        { type: 'Synced', ...synced },
      ],
    },
  };
}

export const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List' });

export const ready = deployment('web');
export const surging = deployment('api', { replicas: 2 });
export const running = job('report', { active: 1 });
export const failed = job('migrate', {
  conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded', message: 'too many tries' }],
});

export function widget(name, status) {
  return { apiVersion: 'example.org/v1', kind: 'Widget', metadata: { name }, status };
}
