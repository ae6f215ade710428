---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: approvals.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Approval
    listKind: ApprovalList
    plural: approvals
    singular: approval
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.placement
      name: Placement
      type: string
    - jsonPath: .spec.release.number
      name: Release
      type: integer
    - jsonPath: .spec.stage
      name: Stage
      type: string
    - jsonPath: .spec.schedule.number
      name: Schedule
      type: integer
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.expedite
      name: Expedite
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Approval records a person's consent to one step of a release or of a policy change. `slipway approve` creates
          it in the Placement's namespace. It is a separate kind so that RBAC can grant the right to approve by itself.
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
            description: What is approved.
            properties:
              by:
                description: Who approved.
                maxLength: 512
                type: string
              expedite:
                description: Lets the attempt skip soaks, approvals, windows and canary
                  pauses, but no Freeze. The value is the reason for doing so.
                maxLength: 256
                minLength: 1
                type: string
              freeze:
                description: Lets the attempt start clusters during this Freeze.
                properties:
                  name:
                    description: The name of the Freeze.
                    maxLength: 63
                    type: string
                  uid:
                    description: The UID of the Freeze object.
                    maxLength: 64
                    type: string
                required:
                - name
                - uid
                type: object
              placement:
                description: The name of the Placement, in the same namespace.
                maxLength: 52
                minLength: 1
                type: string
              prune:
                description: If true, the attempt may prune more than half of the
                  placement's objects on a cluster.
                type: boolean
                x-kubernetes-validations:
                - message: must be true, or left out
                  rule: self
              reason:
                description: Why the attempt may pass the Freeze.
                maxLength: 256
                minLength: 1
                type: string
              release:
                description: The release and attempt that is approved. It is absent
                  with schedule.
                properties:
                  attempt:
                    description: The number of the attempt.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  number:
                    description: The number of the release.
                    format: int64
                    type: integer
                  uid:
                    description: The UID of the Release object.
                    maxLength: 64
                    type: string
                required:
                - attempt
                - number
                - uid
                type: object
              schedule:
                description: Lets this Schedule remove the placement's workloads from
                  any number of clusters that it has not chosen.
                properties:
                  number:
                    description: The number of the Schedule.
                    format: int64
                    type: integer
                  uid:
                    description: The UID of the Schedule object.
                    maxLength: 64
                    type: string
                required:
                - number
                - uid
                type: object
              skipUnreachable:
                description: The name of a stage that the attempt may pass without
                  its unreachable clusters, however many they are.
                maxLength: 63
                minLength: 1
                type: string
              stage:
                description: The name of the stage that may start.
                maxLength: 63
                minLength: 1
                type: string
            required:
            - placement
            type: object
            x-kubernetes-validations:
            - message: an Approval is immutable
              rule: self == oldSelf
            - message: give one of stage, expedite, prune, freeze, skipUnreachable
                and schedule
              rule: '[has(self.stage), has(self.expedite), has(self.prune), has(self.freeze),
                has(self.skipUnreachable), has(self.schedule)].exists_one(given, given)'
            - message: give release, unless you give schedule
              rule: has(self.release) != has(self.schedule)
            - message: reason is needed with freeze, and only with that
              rule: has(self.freeze) == has(self.reason)
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
