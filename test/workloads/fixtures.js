import { modelReplica } from '../../function/api/model-replica.ts';
import { replicaManifests } from '../../function/composites/replica/manifests.ts';

export const image = 'example.org/engine:1';

export function member({ container, podSpec, metadata, ...fields } = {}) {
  return {
    nodePoolName: 'a100',
    deviceRequests: [{ name: 'gpu', deviceClassName: 'gpu.example.org' }],
    template: { metadata, spec: { containers: [{ name: 'engine', image, ...container }], ...podSpec } },
    ...fields,
  };
}

export function standalone(memberFields, fields) {
  return { name: 'main', members: [member(memberFields)], ...fields };
}

export function gang({ leader, worker } = {}, fields = {}) {
  const members = [
    member({ role: 'Leader', ...leader }),
    member({ role: 'Worker', worker: { nodes: 3 }, ...worker }),
  ];
  return { name: 'main', copies: 2, members, ...fields };
}

/** The parts of a spec for a prefill/decode pair. */
export function pair(decodeContainer, prefillContainer) {
  return {
    serving: { mode: 'PrefillDecode' },
    engines: [
      standalone({ container: prefillContainer }, { name: 'prefill', phase: 'Prefill' }),
      standalone({ container: decodeContainer }, { name: 'decode', phase: 'Decode' }),
    ],
  };
}

export function replicaSpec(fields) {
  return modelReplica.spec.parse({ clusterName: 'oslo', engines: [standalone()], ...fields });
}

/** What the replica team/chat composes. Fields that are not named here go to its spec. */
export function compose({
  name = 'chat',
  stack = 'Standard',
  backend = 'InferencePool',
  existing = {},
  ...spec
} = {}) {
  return replicaManifests({
    name,
    namespace: 'team',
    spec: replicaSpec(spec),
    cluster: { stack, routing: { backend, gateway: { namespace: 'edge', name: 'public' } } },
    existing: new Map(Object.entries(existing)),
  });
}

export function manifestsOf(input) {
  return Object.fromEntries(compose(input).manifests);
}
