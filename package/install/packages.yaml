# Fill in REGISTRY and VERSION with envsubst: see docs/getting-started/install.md.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-kubernetes
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.4.1
  runtimeConfigRef:
    name: provider-kubernetes
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  # The Compositions call the function by this name.
  name: function-model-serving
spec:
  package: ${REGISTRY}/function-model-serving:${VERSION}
  runtimeConfigRef:
    name: function-model-serving
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-model-serving
spec:
  package: ${REGISTRY}/configuration-model-serving:${VERSION}
