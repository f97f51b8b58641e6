export const apiGroup = 'modelplane.ai';
export const apiVersion = `${apiGroup}/v1alpha1`;

/** The control plane's namespace for cluster credentials, and the default one for Gateways. */
export const systemNamespace = 'modelplane-system';

export const label = {
  deployment: `${apiGroup}/deployment`,
  cluster: `${apiGroup}/cluster`,
  replicaIndex: `${apiGroup}/replica-index`,
  replica: `${apiGroup}/replica`,
  engine: `${apiGroup}/engine`,
  templateHash: `${apiGroup}/template-hash`,
  serving: `${apiGroup}/serving`,
  workload: `${apiGroup}/workload`,
  lwsRole: `${apiGroup}/lws-role`,
  cliqueRole: `${apiGroup}/clique-role`,
  pool: `${apiGroup}/pool`,
  modelCache: `${apiGroup}/modelcache`,
  summaryOf: `${apiGroup}/summary-of`,
  ownerKind: `${apiGroup}/owner-kind`,
  ownerNamespace: `${apiGroup}/owner-namespace`,
  ownerName: `${apiGroup}/owner-name`,
} as const;

export const annotation = {
  /**
   * On a manifest whose readiness we read: a fingerprint that, read back from the cluster, proves which spec it
   * holds.
   */
  manifestHash: `${apiGroup}/manifest-hash`,
  /** On a ModelReplica: a fingerprint of the template that it was given. */
  revision: `${apiGroup}/revision`,
  /**
   * On a cache's claim, and on a ModelReplica that mounts it: a fingerprint of the model weights' repo,
   * revision and choice of files.
   */
  weights: `${apiGroup}/weights`,
  /**
   * On the Object of a cache's claim: its model weights, as `repo@revision +include -exclude`. Users set it on a
   * ModelCache, for a claim that lacks it.
   */
  source: `${apiGroup}/source`,
  /** Set by users on a token's Secret: the one mirror that the token may be sent to. */
  endpoint: `${apiGroup}/endpoint`,
  /** On the Object of a cache's claim: the uid of the claim that a download has filled. */
  downloaded: `${apiGroup}/downloaded`,
  /** On a ModelReplica: why it gets no endpoint, though it may serve. */
  withheld: `${apiGroup}/withheld`,
  /** On a ModelReplica: it has served, so its devices are its own, and not serving is a failure rather than a start. */
  served: `${apiGroup}/served`,
  /** On a ModelReplica: the failed replicas that it stands in for, oldest first, each as `cluster/uid`. */
  replaces: `${apiGroup}/replaces`,
  /** On a ModelEndpoint that a forced drain has given weight 0: its weight before that, or empty if it had none. */
  previousWeight: `${apiGroup}/previous-weight`,
  /** On a ModelEndpoint: its cluster has been unreachable for so long that its replica is to be replaced. */
  presumedDown: `${apiGroup}/presumed-down`,
  /** On a ModelEndpoint: its cluster can't be reached just now. */
  unreachable: `${apiGroup}/unreachable`,
  /** On a ModelReplica: a fingerprint of the quotas that it was placed under. */
  quotas: `${apiGroup}/quotas`,
  /** On a ModelReplica: the devices that it is about to add within a quota, and when it asked for them. */
  quotaRequest: `${apiGroup}/quota-request`,
  /** On the Object of a canary's check: the replicas whose URLs it was given. */
  checks: `${apiGroup}/checks`,
  /** On a ModelReplica: the uid of its ModelEndpoint, which is a second owner of its Objects. */
  endpointUid: `${apiGroup}/endpoint-uid`,
  /** Beside `endpointUid`: the ModelReplica's own uid, which tells it from a copy that was created under its name. */
  replicaUid: `${apiGroup}/replica-uid`,
  /** On a replica's ModelEndpoint: the model name that callers must send. */
  model: `${apiGroup}/model`,
  /** On a replica's ModelEndpoint: a fingerprint of where on its cluster a route can reach the replica. */
  locationHash: `${apiGroup}/location-hash`,
  /** On the Object of a cluster route: the replicas in its manifest, as `name=weight,…`. */
  replicas: `${apiGroup}/replicas`,
  /** On the Object of a cluster route: the same, for the manifest that its Gateway last accepted. */
  acceptedReplicas: `${apiGroup}/accepted-replicas`,
  /** On the Object of a cluster route: when the control plane stopped sending it requests. */
  unusedSince: `${apiGroup}/unused-since`,
  /** Set by users. Each new value starts a failed run, or an aborted rollout, again. */
  retry: `${apiGroup}/retry`,
  /** Set by users. Each new value ends the canary's current pause. */
  promote: `${apiGroup}/promote`,
  /** Set by users. Each new value aborts the rollout under way. */
  abort: `${apiGroup}/abort`,
  /** On an engine pod: the snapshot that its Hugging Face cache resolves the model's revision to. */
  snapshot: `${apiGroup}/snapshot`,
  pickerConfigChecksum: `${apiGroup}/epp-config-checksum`,
} as const;
