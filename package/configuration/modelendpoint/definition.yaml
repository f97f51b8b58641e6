# Generated from function/api by `npm run generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: modelendpoints.modelplane.ai
spec:
  group: modelplane.ai
  scope: Namespaced
  names:
    kind: ModelEndpoint
    plural: modelendpoints
    shortNames:
      - me
    categories:
      - crossplane
      - modelplane
  defaultCompositionRef:
    name: modelendpoints.modelplane.ai
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - name: URL
          type: string
          jsonPath: .spec.url
        - name: ORIGIN
          type: string
          jsonPath: .spec.origin
        - name: REASON
          type: string
          jsonPath: .status.conditions[?(@.type=='RoutingReady')].reason
      schema:
        openAPIV3Schema:
          description: "An address that answers for a model: a serving replica, or something outside the fleet."
          type: object
          required:
            - spec
          properties:
            spec:
              description: What the ModelEndpoint should be.
              type: object
              x-kubernetes-validations:
                - rule: has(self.url) != has(self.origin)
                  message: exactly one of url and origin is required
                - rule: "has(self.url) ? !has(self.api) || !has(self.api.prefix) : !has(self.rewritePath)"
                  message: rewritePath goes with url, and api.prefix with origin
              properties:
                url:
                  description: An http or https URL.
                  type: string
                  minLength: 1
                weight:
                  description: Its share among the endpoints that one entry of a ModelService selects. 1 by default; 0 takes no traffic.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                canaryShare:
                  description: "Set by a ModelDeployment on its canaries: their share of its traffic together, in hundredths of a percent."
                  type: integer
                  minimum: 1
                  maximum: 9999
                rewritePath:
                  description: What replaces a ModelService's path prefix on the way here. Without it the path is unchanged.
                  type: string
                  maxLength: 1024
                origin:
                  description: "In place of url: an http or https scheme, a host and an optional port."
                  type: string
                  minLength: 1
                  maxLength: 2048
                api:
                  description: The API that it serves.
                  type: object
                  properties:
                    schema:
                      description: OpenAI by default. With another, the endpoint takes no traffic.
                      type: string
                      enum:
                        - OpenAI
                        - Anthropic
                    prefix:
                      description: What replaces the caller's /v1 on the way to origin. /v1 by default.
                      type: string
                      pattern: ^(\/[^\s?#]*)?$
                      maxLength: 512
                model:
                  description: Needs an AI gateway, so an endpoint that sets it takes no traffic.
                  type: string
                  minLength: 1
                  maxLength: 253
                credential:
                  description: Needs an AI gateway, so an endpoint that sets it takes no traffic.
                  x-kubernetes-preserve-unknown-fields: true
            status:
              description: What the ModelEndpoint was last seen to be.
              type: object
              properties:
                observedGeneration:
                  description: The metadata.generation that this status describes.
                  type: integer
                  minimum: 0
                  maximum: 9007199254740991
                routing:
                  description: How routes reach this endpoint.
                  type: object
                  properties:
                    port:
                      description: The Service's port.
                      type: integer
                      minimum: 1
                      maximum: 65535
                    hostname:
                      description: The backend's host, if that is a name and not an IP address.
                      type: string
                    backendName:
                      description: The Service that routes can send traffic to.
                      type: string
