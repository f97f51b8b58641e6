import { inferenceClass } from '../../../api/inference-class.ts';
import { inferenceCluster } from '../../../api/inference-cluster.ts';
import { servedKind } from '../../../api/kinds.ts';
import { apiVersion, label } from '../../../api/labels.ts';
import { modelCache } from '../../../api/model-cache.ts';
import { modelDeployment } from '../../../api/model-deployment.ts';
import { modelReplica } from '../../../api/model-replica.ts';
import { plural, someNames } from '../../../conditions/message.ts';
import { isTerminating, type KubeObject } from '../../../kube/object.ts';
import { blankState } from '../../../rollout/state/commands.ts';
import { readState, stateConfigMap } from '../../../rollout/state/stored.ts';
import { controllerOf } from '../../../simulator/store.ts';
import { at, fieldsAt, listAt, numberAt, stringAt } from '../../../util/fields.ts';
import { parseDump } from '../../input/documents.ts';
import { nameOfPaths, readPaths } from '../../input/files.ts';
import { type Manifest, toManifest, unwrapLists } from '../../input/manifests.ts';
import { checkEach, errorAt, InputError, within } from '../../input/mistake.ts';
import { identityOf } from '../output/resources.ts';
import { clusterOf } from '../rollouts/pods.ts';

export const dumpCommand =
  'kubectl get -A -l crossplane.io/composite -o yaml inferenceclasses,inferenceclusters,modeldeployments,modelreplicas,modelendpoints,modelservices,modelcaches,configmaps';

/** What a control plane held at one moment. */
export class Dump {
  readonly notices: string[] = [];
  readonly #manifests: Map<string, Manifest>;

  constructor(manifests: readonly Manifest[]) {
    this.#manifests = new Map(manifests.map((manifest) => [identityOf(manifest.value), manifest]));
  }

  manifests(kind?: string): Manifest[] {
    return [...this.#manifests.values()].filter(({ value }) => kind === undefined || value.kind === kind);
  }

  list(kind?: string): KubeObject[] {
    return this.manifests(kind).map(({ value }) => value);
  }

  get(kind: string, name: string | undefined, namespace?: string): KubeObject | undefined {
    return this.#manifests.get(identityOf({ apiVersion, kind, metadata: { name, namespace } }))?.value;
  }

  add(manifest: Manifest): void {
    this.#manifests.set(identityOf(manifest.value), manifest);
  }

  /** The deployment that composed a replica or an endpoint, if it is here too. */
  ownerOf(object: KubeObject): KubeObject | undefined {
    const { labels, namespace } = object.metadata;
    // Tools that tidy kubectl's output drop the owner references.
    const byLabel = labels?.[label.replicaIndex] === undefined ? undefined : labels[label.deployment];
    return this.get(modelDeployment.kind, controllerOf(object)?.name ?? byLabel, namespace);
  }

  replicasOf(deployment: KubeObject): KubeObject[] {
    return this.list(modelReplica.kind).filter((replica) => this.ownerOf(replica) === deployment);
  }

  stateOf(deployment: KubeObject): KubeObject | undefined {
    const { name = '', namespace = '' } = deployment.metadata;
    const { kind, metadata } = stateConfigMap({ name, namespace }, blankState(deployment));
    return this.get(kind, metadata.name, namespace);
  }

  /** A dump doesn't say when it was taken, so this is the latest time in it. */
  get time(): number | undefined {
    const times = this.list().flatMap((object) => [
      object.metadata.creationTimestamp,
      stringAt(object, 'status', 'rollout', 'progressedAt'),
      ...listAt(object, 'status', 'conditions').map((entry) => stringAt(entry, 'lastTransitionTime')),
      ...Object.values(readState(object)?.clocks ?? {}),
    ]);
    const latest = times.reduce((most, time) => Math.max(most, Date.parse(time ?? '') || 0), 0);
    return latest > 0 ? latest : undefined;
  }
}

/** Rebuilds the InferenceClasses that the dump lacks, from the devices that each cluster's status lists. */
function restoreClasses(dump: Dump): void {
  for (const cluster of dump.manifests(inferenceCluster.kind)) {
    for (const pool of listAt(cluster.value, 'spec', 'nodePools')) {
      const name = stringAt(pool, 'className');
      const published = listAt(cluster.value, 'status', 'gpuPools').find(
        (each) => at(each, 'name') === at(pool, 'name'),
      );
      if (!published || dump.get(inferenceClass.kind, name)) continue;
      const spec = { devices: at(published, 'devices') };
      dump.add(
        within(cluster, ['status', 'gpuPools'], {
          apiVersion,
          kind: inferenceClass.kind,
          metadata: { name },
          spec,
        }),
      );
    }
  }
}

/** What a deployment runs on but the dump lacks. A prediction without these would describe a different fleet. */
function missingDependencies(dump: Dump, deployment: KubeObject): string[] {
  const replicas = dump.replicasOf(deployment);
  const total = numberAt(deployment, 'status', 'replicas', 'total') ?? 0;
  const missing = replicas.flatMap((replica) => {
    const cluster = clusterOf(replica);
    const cache = stringAt(replica.spec, 'modelCacheRef', 'name');
    const hasCache = cache === undefined || dump.get(modelCache.kind, cache, replica.metadata.namespace);
    return [
      ...(dump.get(inferenceCluster.kind, cluster) ? [] : [`InferenceCluster ${cluster}`]),
      ...(hasCache ? [] : [`ModelCache ${cache}`]),
    ];
  });
  return [
    ...(total > 0 && replicas.length === 0 ? [`its ${plural(total, modelReplica.kind)}`] : []),
    ...new Set(missing),
  ];
}

function noticesOf(dump: Dump): string[] {
  const deployments = dump.list(modelDeployment.kind);
  const nameOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ''}/${metadata.name ?? ''}`;
  const stateless = deployments.filter((deployment) => {
    const configMap = dump.stateOf(deployment);
    const { revision, stableRevision } = fieldsAt(deployment, 'status', 'rollout') ?? {};
    return revision !== stableRevision && !(configMap && readState(configMap));
  });
  const shortCounts = [
    ...deployments.map((owner) => ({
      subject: `${modelDeployment.kind} ${nameOf(owner)}`,
      counted: numberAt(owner, 'status', 'replicas', 'total') ?? 0,
      given: dump.replicasOf(owner).length,
    })),
    ...dump.list(inferenceCluster.kind).map(({ metadata, status }) => ({
      subject: `${inferenceCluster.kind} ${metadata.name ?? ''}`,
      counted: numberAt(status, 'replicas') ?? 0,
      given: dump.list(modelReplica.kind).filter((replica) => clusterOf(replica) === metadata.name).length,
    })),
  ].filter(({ counted, given }) => given < counted);
  return [
    ...shortCounts.map(
      ({ subject, counted, given }) =>
        `${subject} counts ${plural(counted, 'replica')} and the fleet's file has ${given}, so there may be less room than this preview finds. Was -A left out?`,
    ),
    ...(stateless.length > 0
      ? [
          `the fleet's file has no rollout state for ${someNames(stateless.map(nameOf))}, so the rollout under way starts again, with no stable revision`,
        ]
      : []),
  ];
}

/** Reads and checks the output of `kubectl get`. Throws `InputError`. */
export async function readDump(paths: readonly string[]): Promise<Dump> {
  const documents = (await readPaths(paths, parseDump)).flatMap(unwrapLists);
  const manifests = checkEach(documents, (document) => [toManifest(document)]).filter(
    ({ value }) => (servedKind(value) ?? value.kind === 'ConfigMap') && !isTerminating(value),
  );
  const dump = new Dump(manifests);
  const advice = `take the fleet with: ${dumpCommand}`;
  if (dump.list(inferenceCluster.kind).length === 0)
    throw new InputError([{ file: nameOfPaths(paths), message: `has no InferenceCluster; ${advice}` }]);
  checkEach(dump.manifests(modelDeployment.kind), (deployment) => {
    const { value } = deployment;
    const subject = `${value.kind} ${value.metadata.name ?? ''}`;
    const refuse = (problem: string) =>
      errorAt(deployment, [{ path: [], message: `${subject} ${problem}; ${advice}` }]);
    if (value.metadata.uid === undefined && value.status === undefined && dump.replicasOf(value).length === 0)
      throw refuse('is a manifest, not what a control plane holds');
    const missing = missingDependencies(dump, value);
    if (missing.length > 0) throw refuse(`is given without ${missing.join(' and ')}`);
    return [];
  });
  restoreClasses(dump);
  dump.notices.push(...noticesOf(dump));
  return dump;
}
