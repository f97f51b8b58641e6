/** The manifests with which a ModelCache downloads model weights on a workload cluster. */
import { label } from '../api/labels.ts';
import type { HuggingFaceSource } from '../api/model-cache.ts';
import { childName, fitName, hashedName, labelValue, shortSubdomain, subdomain } from '../kube/names.ts';
import type { KubeObject, Labels } from '../kube/object.ts';
import { digest } from '../util/digest.ts';
import { job } from './job.ts';
import type { Identity } from './replica.ts';

const tokenKey = 'HF_TOKEN';
const mountPath = '/mnt/artifact';
const downloadImage = 'python:3.11-slim';

/**
 * The repo and revision reach this script only as environment variables, so they can't inject code. The script
 * resolves the commit itself, because `snapshot_download`, given a branch that it can't read, reports success for
 * any folder that is not empty.
 */
const downloadScript = `set -e
pip install --quiet --no-cache-dir --root-user-action=ignore huggingface_hub==1.33.0
exec python -u -c '
import os, huggingface_hub as hub
repo = os.environ["MODEL_REPO"]
commit = hub.model_info(repo, revision=os.environ.get("MODEL_REVISION")).sha
print("Downloading", repo, "at", commit)
hub.snapshot_download(repo, revision=commit, local_dir=os.environ["MODEL_DIR"])
'`;

function labelsOf(cache: Identity): Labels {
  return { [label.modelCache]: fitName(cache.name, labelValue) };
}

export function modelWeightsFingerprint({
  repo,
  revision,
}: Pick<HuggingFaceSource, 'repo' | 'revision'>): string {
  return digest({ repo, revision });
}

export function modelWeightsClaim(
  cache: Identity,
  claim: Identity,
  storageClassName: string,
  storage: string,
): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { ...claim, labels: labelsOf(cache) },
    spec: { accessModes: ['ReadWriteMany'], resources: { requests: { storage } }, storageClassName },
  };
}

function tokenSecretName(cache: Identity): string {
  return fitName(childName(['modelcache', cache.namespace, cache.name, 'auth']), subdomain);
}

export function tokenSecret(cache: Identity, namespace: string, base64Token: string): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: tokenSecretName(cache), namespace, labels: labelsOf(cache) },
    data: { [tokenKey]: base64Token },
  };
}

/**
 * The Job's name holds a hash of its inputs, so that a previous Job's outcome is never taken for that of new
 * inputs.
 */
export function downloadJob(
  cache: Identity,
  claim: Identity,
  source: HuggingFaceSource,
  retry: string | undefined,
): KubeObject {
  const token = {
    name: tokenKey,
    valueFrom: { secretKeyRef: { name: tokenSecretName(cache), key: tokenKey } },
  };
  const podSpec = {
    containers: [
      {
        name: 'hydrate',
        image: downloadImage,
        command: ['/bin/sh', '-c', downloadScript],
        env: [
          { name: 'MODEL_REPO', value: source.repo },
          ...(source.revision === undefined ? [] : [{ name: 'MODEL_REVISION', value: source.revision }]),
          { name: 'MODEL_DIR', value: mountPath },
          ...(source.authSecret ? [token] : []),
        ],
        volumeMounts: [{ name: 'artifact', mountPath }],
      },
    ],
    volumes: [{ name: 'artifact', persistentVolumeClaim: { claimName: claim.name } }],
  };
  const name = hashedName(`modelcache-${cache.namespace}-${cache.name}-hydrate`, digest({ podSpec, retry }));
  const labels = labelsOf(cache);
  return job({ name: fitName(name, shortSubdomain), namespace: claim.namespace, labels }, podSpec, 3, {
    labels,
  });
}
