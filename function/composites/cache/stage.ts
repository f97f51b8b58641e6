import { annotation, label } from '../../api/labels.ts';
import type { CacheClusterStatus, HuggingFaceSource } from '../../api/model-cache.ts';
import type { Call, Composed } from '../../composition/contract.ts';
import { identityOf } from '../../composition/handler.ts';
import { held } from '../../composition/hold.ts';
import { remoteObject } from '../../composition/remote-object.ts';
import type { Finding } from '../../conditions/finding.ts';
import { shortHash } from '../../kube/names.ts';
import type { KubeObject, Labels } from '../../kube/object.ts';
import { isReady, judgeObject, manifestOf } from '../../readiness/provider-object.ts';
import { queryFor } from '../../readiness/rules.ts';
import { type Run, runOf } from '../../readiness/run-result.ts';
import type { Cluster } from '../../scheduling/cluster.ts';
import { namespaceRefusal } from '../../scheduling/filters.ts';
import { stringAt } from '../../util/fields.ts';
import { downloadJob, tokenSecret, weightsClaim } from '../../workloads/cache.ts';
import { isUsable, stampOf, storageClassOf, type Volume } from './volumes.ts';

/** Where the current weights stand on one cluster. */
export interface Staging {
  phase: NonNullable<CacheClusterStatus['phase']>;
  problem?: Finding;
  /** Absent when nothing can be composed there, and what exists must be held. */
  composed?: { volume: Volume; resources: Map<string, Composed> };
}

/** The token in base64, or why there is none. Asked for only when a download needs it. */
export type TokenReader = () => { token?: string; problem?: Finding };

interface Place {
  call: Call;
  cluster: string;
  providerConfigName: string;
  volume: Volume;
}

function wrap(
  { cluster, providerConfigName }: Place,
  manifest: KubeObject,
  annotations: Labels = {},
): KubeObject {
  const isNamespace = manifest.kind === 'Namespace';
  const judged = !isNamespace && manifest.kind !== 'Secret';
  const object = remoteObject(manifest, {
    providerConfigName,
    query: judged ? queryFor(manifest) : undefined,
    policies: isNamespace ? ['Observe', 'Create'] : undefined,
  });
  return { ...object, metadata: { annotations: { [label.cluster]: cluster, ...annotations } } };
}

/** A claim's class is immutable and its size can only grow, so asking for anything else would be refused for ever. */
function claimManifest({ call, volume }: Place, storageClassName: string, sizeGiB: number): KubeObject {
  // A size that the cluster refused is not one that the claim has.
  const refused = volume.claim?.failure?.cause === 'rejected';
  const existing = (refused ? volume.claim?.remote : manifestOf(volume.observed))?.spec;
  const size = Math.max(
    sizeGiB,
    Number.parseInt(stringAt(existing, 'resources', 'requests', 'storage') ?? '0') || 0,
  );
  const claim = { name: volume.claimName, namespace: volume.namespace };
  return weightsClaim(
    identityOf(call.composite),
    claim,
    storageClassOf(volume) ?? storageClassName,
    `${size}Gi`,
  );
}

/** Each run has a key of its own, since the provider abandons a Job whose Object is given another name. */
function jobKey({ call, cluster, volume }: Place, job: KubeObject, retry: string | undefined): string {
  const plain = `hydrate-${cluster}`;
  const hashed = `${plain}-${shortHash(job.metadata.name ?? '')}`;
  const occupant = call.observed.get(plain);
  if (occupant) return (manifestOf(occupant) ?? job).metadata.name === job.metadata.name ? plain : hashed;
  return volume.key === `pvc-${cluster}` && retry === undefined && !call.observed.has(hashed)
    ? plain
    : hashed;
}

function download(
  place: Place,
  source: HuggingFaceSource,
  readToken: TokenReader,
): { resources: Map<string, Composed>; run: Run; problem?: Finding } {
  const { call, cluster, volume } = place;
  const cache = identityOf(call.composite);
  const retry = stringAt(call.composite.metadata.annotations, annotation.retry);
  const job = downloadJob(cache, { name: volume.claimName, namespace: volume.namespace }, source, retry);
  const [key, authKey] = [jobKey(place, job, retry), `auth-${cluster}`];
  const object = wrap(place, job);
  const verdict = judgeObject(object, call.observed.get(key));
  const { token, problem } = readToken();

  const resources = new Map<string, Composed>();
  if (!problem || call.observed.has(key)) resources.set(key, { resource: object, ready: isReady(verdict) });
  const observedAuth = call.observed.get(authKey);
  const auth =
    token === undefined
      ? problem && observedAuth && held(observedAuth)
      : wrap(place, tokenSecret(cache, volume.namespace, token));
  if (auth) resources.set(authKey, { resource: auth, ready: observedAuth !== undefined });

  const run = runOf(verdict);
  const name = job.metadata.name ?? '';
  const sentences = [`Job ${volume.namespace}/${name} ${run.message}`];
  if (run.succeeded === 'False' && !run.refused) {
    sentences.push(
      `See: kubectl -n ${volume.namespace} logs job/${name}`,
      `To try again, give the annotation ${annotation.retry} a new value`,
    );
  }
  // A refusal of the Secret could quote the token, so it is never passed on.
  const authFailure = auth && judgeObject(auth, observedAuth).failure;
  const authRefused = authFailure?.cause === 'rejected' || authFailure?.message.includes('is forbidden');
  return {
    resources,
    run: { ...run, message: sentences.join('. ') },
    problem: authRefused
      ? {
          reason: 'Failed',
          message: `The cluster refused the token's Secret in namespace ${volume.namespace}. Check that its kubeconfig may write Secrets there`,
        }
      : problem,
  };
}

function obstacleOn(cluster: Cluster, namespace: string): Finding | undefined {
  const refusal = namespaceRefusal(cluster, namespace);
  if (refusal)
    return { reason: 'WaitingForCluster', message: `It has ${refusal.cause}: ${refusal.fix ?? ''}` };
  if (cluster.providerConfigName === undefined)
    return { reason: 'WaitingForCluster', message: 'It has no provider config yet' };
  if (cluster.storageClassName !== undefined) return undefined;
  return {
    reason: 'StorageClassMissing',
    message:
      'It has no storage class. Set its spec.cluster.existing.cache.storageClassName, or leave it out of spec.clusterSelector',
  };
}

function claimProblem(volume: Volume, storageClassName: string | undefined): Finding | undefined {
  const { claim, claimName, namespace } = volume;
  const subject = `Claim ${namespace}/${claimName}`;
  const failure = claim?.failure;
  if (failure?.cause === 'unreachable') return { reason: 'ClusterUnreachable', message: failure.message };
  if (failure?.cause === 'rejected')
    return { reason: 'Failed', message: `${subject} was refused: ${failure.message}` };
  if (claim?.phase === 'failed') return { reason: 'Failed', message: `${subject}: ${claim.message}` };
  if (claim?.phase === 'terminating') {
    return {
      reason: 'Hydrating',
      message: `${subject} is being deleted, which waits for the pods that mount it`,
    };
  }
  if (isUsable(claim)) return undefined;
  const state = volume.filled
    ? 'has not been read yet'
    : `is not bound yet. Check that storage class ${storageClassOf(volume) ?? storageClassName ?? ''} exists there`;
  return { reason: 'Hydrating', message: `${subject} ${state}` };
}

/** Composes the claim and, with it, the download: a claim may not bind until a pod uses it. */
export function stage(
  call: Call,
  cluster: Cluster,
  volume: Volume,
  source: HuggingFaceSource,
  readToken: TokenReader,
): Staging {
  const { providerConfigName, storageClassName } = cluster;
  const obstacle = obstacleOn(cluster, identityOf(call.composite).namespace);
  const unbound = claimProblem(volume, storageClassName);
  if (obstacle || providerConfigName === undefined || storageClassName === undefined) {
    return volume.staged ? { phase: 'Ready', problem: unbound } : { phase: 'Pending', problem: obstacle };
  }

  const place = { call, cluster: cluster.name, providerConfigName, volume };
  // The Job goes only once its success has been read back from the claim's Object. Its pod, even when it has
  // finished, would keep a deleted claim from going.
  const needsNoJob = volume.filled || volume.claim?.phase === 'terminating';
  const downloading = needsNoJob ? undefined : download(place, source, readToken);
  const staged = volume.staged || (downloading?.run.succeeded === 'True' && isUsable(volume.claim));
  const stamp = staged
    ? stampOf(volume.claim)
    : stringAt(volume.observed?.metadata.annotations, annotation.downloaded);
  const manifest = claimManifest(place, storageClassName, source.sizeGiB);
  const claim = wrap(place, manifest, {
    [annotation.weights]: volume.weights,
    ...(stamp !== undefined && { [annotation.downloaded]: stamp }),
  });
  const namespaceKey = `namespace-${cluster.name}`;
  const namespace = wrap(place, {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: identityOf(call.composite).namespace },
  });
  const resources = new Map([
    [namespaceKey, { resource: namespace, ready: call.observed.has(namespaceKey) }],
    [volume.key, { resource: claim, ready: staged }],
    ...(downloading?.resources ?? []),
  ]);
  const composed = { volume: { ...volume, staged }, resources };

  if (staged) return { phase: 'Ready', problem: unbound, composed };
  const run = downloading?.run;
  const problem: Finding = downloading?.problem ??
    (run?.succeeded === 'False' ? { reason: 'Failed', message: run.message } : undefined) ??
    unbound ?? {
      reason: 'Hydrating',
      message: run?.message ?? `Claim ${volume.claimName} is being replaced`,
    };
  return {
    phase: problem.reason === 'Failed' ? 'Failed' : unbound || downloading?.problem ? 'Pending' : 'Hydrating',
    problem,
    composed,
  };
}
