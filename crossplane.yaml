# Crossplane reads a Function of this apiVersion from 1.17, so that is the oldest that can install this package.
apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-model-serving
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Serves models on a fleet of GPU clusters and reports status you can trust.
    meta.crossplane.io/readme: |
      Places the replicas of a ModelDeployment on clusters that you already run, and composes their engines
      as provider-kubernetes Objects. The XRDs and Compositions are in configuration-model-serving.
spec:
  capabilities: [composition]
