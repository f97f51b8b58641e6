# For the control plane: lets a namespace be deleted while it has models in it.
#
# provider-kubernetes needs an Object's ProviderConfigUsage even to delete the Object, and can't create one in a
# terminating namespace. Kubernetes empties a namespace in no useful order, so unless the provider guards its usages
# with a finalizer, which 1.2 doesn't, the Objects and their pods would stay for ever. This refuses that bulk
# deletion. The garbage collector then deletes each usage once its Object has gone.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: function-model-serving-namespace-deletion
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
    - apiGroups: [kubernetes.m.crossplane.io]
      apiVersions: ["*"]
      resources: [providerconfigusages]
      operations: [DELETE]
  validations:
  # A request to delete a whole collection has no name.
  - expression: >-
      (has(request.name) && request.name != '')
      || !has(namespaceObject.metadata.deletionTimestamp)
      || has(oldObject.metadata.finalizers)
    message: a ProviderConfigUsage stays until its Object has been deleted
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: function-model-serving-namespace-deletion
spec:
  policyName: function-model-serving-namespace-deletion
  validationActions: [Deny]
