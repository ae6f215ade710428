---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: releases.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Release
    listKind: ReleaseList
    plural: releases
    singular: release
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.content.revision
      name: Revision
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Release is one content of a Placement on its way through the fleet. The hub
          makes it; people steer it through the commands in its spec.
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
            description: |-
              ReleaseSpec is what was frozen, and what people have asked since. Commands
              other than remove count only on a Placement's latest Release.
            properties:
              abort:
                description: Abort rejects an attempt that is in flight or halted,
                  and sends its clusters back.
                properties:
                  attempt:
                    format: int32
                    minimum: 1
                    type: integer
                required:
                - attempt
                type: object
              attempt:
                description: Attempt is raised to retry a rejected release from the
                  first stage.
                format: int32
                minimum: 1
                type: integer
                x-kubernetes-validations:
                - message: attempt cannot go down
                  rule: self >= oldSelf
              content:
                description: Content is what the release places.
                properties:
                  adopt:
                    description: Adopt lets the release take over existing objects
                      that differ from it.
                    type: boolean
                  digest:
                    description: Digest is that of the content's index, in the Placement's
                      namespace.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  revision:
                    description: |-
                      Revision is free text for people, such as a commit. Changing it alone
                      makes no release.
                    maxLength: 256
                    type: string
                required:
                - digest
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: content is immutable
                  rule: self == oldSelf
              hold:
                description: Hold keeps the Placement from making another release,
                  and this one from being retried.
                type: boolean
              number:
                description: Number counts the Placement's releases from 1.
                format: int64
                minimum: 1
                type: integer
                x-kubernetes-validations:
                - message: number is immutable
                  rule: self == oldSelf
              placementGeneration:
                description: PlacementGeneration is the generation of the Placement
                  that this release was made from.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: placementGeneration is immutable
                  rule: self == oldSelf
              remove:
                description: Remove deletes the Placement, with this in place of its
                  deletion policy.
                enum:
                - Orphan
                - Delete
                type: string
              rollback:
                description: |-
                  Rollback rejects an attempt, even one that succeeded, and sends every
                  cluster to an earlier release.
                properties:
                  attempt:
                    format: int32
                    minimum: 1
                    type: integer
                  serial:
                    description: Serial is raised to ask again for the same rollback,
                      after it has failed.
                    format: int32
                    minimum: 0
                    type: integer
                  to:
                    description: To is the number of an earlier Succeeded release.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - attempt
                - to
                type: object
                x-kubernetes-map-type: atomic
            required:
            - attempt
            - content
            - number
            - placementGeneration
            type: object
          status:
            default:
              observedGeneration: -1
            description: |-
              ReleaseStatus is the hub's record of the current attempt. It is written
              before any Work that follows from it.
            properties:
              attempt:
                description: Attempt is the attempt that the rest of this status is
                  about.
                format: int32
                type: integer
              completionTime:
                format: date-time
                type: string
              conditions:
                description: Conditions are Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              fallback:
                description: Fallback is the number of the release to return to, if
                  there is one.
                format: int64
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  speaks of.
                format: int64
                type: integer
              phase:
                description: Phase is where a release stands.
                enum:
                - Progressing
                - Succeeded
                - RollingBack
                - RolledBack
                - Halted
                - Superseded
                type: string
              rejection:
                description: Rejection says why the attempt was rejected, if it was.
                properties:
                  cluster:
                    description: Cluster is the one that failed, unless a person rejected
                      the attempt.
                    maxLength: 63
                    type: string
                  message:
                    description: Message names the cluster and its failure, or the
                      command.
                    maxLength: 4096
                    type: string
                  rollback:
                    description: Rollback is the command that this follows, if any.
                    properties:
                      attempt:
                        format: int32
                        minimum: 1
                        type: integer
                      serial:
                        description: Serial is raised to ask again for the same rollback,
                          after it has failed.
                        format: int32
                        minimum: 0
                        type: integer
                      to:
                        description: To is the number of an earlier Succeeded release.
                        format: int64
                        minimum: 1
                        type: integer
                    required:
                    - attempt
                    - to
                    type: object
                    x-kubernetes-map-type: atomic
                  sequence:
                    description: |-
                      Sequence is what the Works of the way back carry. It is absent while
                      clusters are to stay as they are.
                    format: int64
                    type: integer
                required:
                - message
                type: object
              sequence:
                description: Sequence is what the attempt's Works carry.
                format: int64
                type: integer
              stages:
                description: Stages is the way forward, as far as it got.
                items:
                  description: StageStatus counts a stage's clusters. Each cluster's
                    own state is in its Work.
                  properties:
                    clusters:
                      description: Clusters is how many belong to the stage.
                      format: int32
                      type: integer
                    completionTime:
                      description: CompletionTime is when the stage was passed.
                      format: date-time
                      type: string
                    healthy:
                      description: Healthy is how many are reachable, and healthy
                        on this attempt.
                      format: int32
                      type: integer
                    name:
                      maxLength: 63
                      type: string
                    soakingSince:
                      description: SoakingSince is since when all its clusters have
                        been healthy, during a soak.
                      format: date-time
                      type: string
                    startTime:
                      description: StartTime is when the stage opened.
                      format: date-time
                      type: string
                    started:
                      description: Started is how many have been given their turn.
                        It is recorded before they are.
                      format: int32
                      type: integer
                  required:
                  - clusters
                  - healthy
                  - name
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              startTime:
                format: date-time
                type: string
              strategy:
                description: Strategy is the Placement's, as it stood when the attempt
                  began.
                properties:
                  onFailure:
                    description: OnFailure is Rollback, the default, or Halt, which
                      leaves every cluster as it is.
                    enum:
                    - Rollback
                    - Halt
                    type: string
                  progressDeadline:
                    description: |-
                      ProgressDeadline is how long one cluster may take to become healthy.
                      The default is 10m.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s
                      rule: duration(self) >= duration('1s')
                  stages:
                    description: |-
                      Stages go in order. A cluster belongs to the first that matches it.
                      With none, the first cluster goes alone, and then the rest.
                    items:
                      description: Stage is a group of clusters that a release reaches
                        together.
                      properties:
                        labelSelector:
                          description: LabelSelector chooses the stage's clusters.
                            Without one it takes all that are left.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        maxConcurrency:
                          anyOf:
                          - type: integer
                          - type: string
                          description: |-
                            MaxConcurrency is how many of the stage's clusters update at once: a
                            count, or a percentage, rounded down to at least 1. The default is 25%.
                          maxLength: 4
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a positive count, or a percentage from
                              1% to 100%
                            rule: 'type(self) == int ? self >= 1 && self <= 1000000
                              : self.matches(''^([1-9][0-9]?|100)%$'')'
                        name:
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        soak:
                          description: |-
                            Soak is how long all of the stage's clusters must stay healthy before
                            the release goes on.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration that is not negative
                            rule: duration(self) >= duration('0s')
                      required:
                      - name
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: stage names must be unique
                      rule: self.all(a, self.exists_one(b, a.name == b.name))
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: only a rejected release can be retried
          rule: self.spec.attempt == oldSelf.spec.attempt || has(oldSelf.status) &&
            has(oldSelf.status.rejection)
    served: true
    storage: true
    subresources:
      status: {}
