---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: diffrequests.slipway.dev
spec:
  group: slipway.dev
  names:
    kind: DiffRequest
    listKind: DiffRequestList
    plural: diffrequests
    singular: diffrequest
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.placement
      name: Placement
      type: string
    - jsonPath: .spec.release
      name: Release
      type: integer
    - jsonPath: .spec.stage
      name: Stage
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          DiffRequest asks the hub to compare two releases, for a user who may not read their manifests. `slipway diff` creates it in the
          Placement's namespace. The hub answers once, with Secrets hidden, and deletes the request five minutes after it was created.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: What to compare.
            properties:
              from:
                description: The number of the release to compare it with, or 0 for
                  none. Defaults to the release that each cluster runs.
                format: int64
                minimum: 0
                type: integer
              placement:
                description: The name of the Placement, in the same namespace.
                maxLength: 52
                minLength: 1
                type: string
              release:
                description: The number of the release.
                format: int64
                minimum: 1
                type: integer
              stage:
                description: The name of the stage whose clusters are compared. Defaults
                  to all stages.
                maxLength: 63
                type: string
            required:
            - placement
            - release
            type: object
            x-kubernetes-validations:
            - message: a DiffRequest is immutable
              rule: self == oldSelf
          status:
            description: The answer. The hub writes it.
            properties:
              failure:
                description: Why there is no result.
                maxLength: 1024
                type: string
              format:
                description: The version of the answer's format. It is absent until
                  the hub has answered.
                format: int32
                type: integer
              result:
                description: The document that `slipway diff -o json` prints, compressed
                  with gzip.
                format: byte
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
