apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-model-serving
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: The modelplane.ai/v1alpha1 API, served by function-model-serving.
    meta.crossplane.io/readme: |
      XRDs and Compositions for serving models on a fleet of GPU clusters. Install it with
      provider-kubernetes and a Function named function-model-serving.
spec:
  crossplane:
    version: ">=v2.3.0-0"
  # No dependsOn: Crossplane would name the Function after its registry path, which the Compositions can't
  # know, and would start the provider without its flags. package/install/ installs both.
