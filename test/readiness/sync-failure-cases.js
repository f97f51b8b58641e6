// What provider-kubernetes v1.4.1 says under Synced=False. The e2e suite provokes each case on the real
// provider and expects this very message. `shown` is what we quote, where that is only the end of it.

const connecting =
  'connect failed: cannot build kube client for provider config: cannot get REST config for provider';
const reading = 'observe failed: cannot get object';
const discovering = `${reading}: failed to get server groups`;
const creating = 'create failed: cannot create object: cannot create object';
const trying = 'observe failed: cannot get desired state: cannot dry run SSA';
const user = 'User "system:serviceaccount:modelplane-system:east"';

export const syncFailureCases = {
  'an unreachable cluster': {
    message: `${discovering}: Get "https://SERVER/api": dial tcp SERVER: connect: connection refused`,
    cause: 'unreachable',
    shown: 'connection refused',
  },
  'an untrusted certificate': {
    message: `${discovering}: Get "https://SERVER/api": tls: failed to verify certificate: x509: certificate signed by unknown authority`,
    cause: 'unreachable',
    shown: 'certificate signed by unknown authority',
  },
  'a wrong token': {
    message: `${discovering}: the server has asked for the client to provide credentials`,
    cause: 'unreachable',
    shown: 'the server has asked for the client to provide credentials',
  },
  'an empty kubeconfig': {
    message: `${connecting}: cannot create new REST config using provider secret: currentContext not set in kubeconfig`,
    cause: 'unreachable',
  },
  'a malformed kubeconfig': {
    message: `${connecting}: failed to load kubeconfig: couldn't get version/kind; json parse error: json: cannot unmarshal string into Go value of type struct { APIVersion string "json:\\"apiVersion,omitempty\\""; Kind string "json:\\"kind,omitempty\\"" }`,
    cause: 'unreachable',
  },
  'a missing Secret': {
    message: `${connecting}: cannot get credentials: cannot get credentials secret: Secret "absent" not found`,
    cause: 'unreachable',
  },
  'a missing provider config': {
    message:
      'connect failed: cannot get provider config: ProviderConfig.kubernetes.m.crossplane.io "absent" not found',
    cause: 'unreachable',
  },
  'a kind that the role cannot read': {
    message: `${reading}: resourcequotas "sample" is forbidden: ${user} cannot get resource "resourcequotas" in API group "" in the namespace "team"`,
    cause: 'unreachable',
  },
  'an observed kind that the role cannot patch': {
    message: `${trying}: pods "sample" is forbidden: ${user} cannot patch resource "pods" in API group "" in the namespace "team"`,
    cause: 'rejected',
  },
  'a rejected create': {
    message: `${creating}: Service "sample" is invalid: spec.ports: Required value`,
    cause: 'rejected',
    gone: true,
  },
  'an unknown field': {
    message: `${creating}: failed to create typed patch object (team/sample; /v1, Kind=ConfigMap): .spec: field not declared in schema`,
    cause: 'rejected',
    gone: true,
  },
  'a rejected update': {
    message: `${trying}: ConfigMap "frozen" is invalid: data: Forbidden: field is immutable when \`immutable\` is set`,
    cause: 'rejected',
  },
  'a missing CRD': {
    message: `${reading}: no matches for kind "Widget" in version "example.com/v1"`,
    cause: 'rejected',
    gone: true,
  },
  'a missing target to observe': {
    message: 'observe failed: external resource does not exist',
    cause: 'missing',
    gone: true,
  },
  'a namespace still to come': {
    message: `${creating}: namespaces "absent" not found`,
    cause: 'transient',
    gone: true,
  },
  'a Role still to come': {
    message: `${creating}: rolebindings.rbac.authorization.k8s.io "sample" not found`,
    cause: 'transient',
    gone: true,
  },
};

const discoveringCore = `${reading}: failed to get API group resources: unable to retrieve the complete list of server APIs: v1`;

/** Where v1.2.1, the oldest provider that we support, says something else. */
export const oldestSyncFailureCases = {
  'an unreachable cluster': {
    message: `${discoveringCore}: Get "https://SERVER/api/v1": dial tcp SERVER: connect: connection refused`,
    cause: 'unreachable',
    shown: 'connection refused',
  },
  'an untrusted certificate': {
    message: `${discoveringCore}: Get "https://SERVER/api/v1": tls: failed to verify certificate: x509: certificate signed by unknown authority`,
    cause: 'unreachable',
    shown: 'certificate signed by unknown authority',
  },
  'a wrong token': {
    message: `${discoveringCore}: Unauthorized`,
    cause: 'unreachable',
    shown: 'Unauthorized',
  },
  // v1.4.1 skips the update and reports Synced=True.
  'a missing target to update': {
    message:
      'update failed: cannot apply object: cannot create object: PodCliqueScalingGroup.grove.io "sample" is invalid: spec.cliqueNames: Required value',
    cause: 'missing',
    gone: true,
  },
};
