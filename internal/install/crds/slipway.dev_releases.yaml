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
          Release is one version of a Placement's manifests, and its progress through the clusters. The hub creates
          it in the Placement's namespace. Commands such as `slipway abort` work by setting fields of its spec.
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
              What is released, and the commands given since. Promote, abort and rollback work on any
              release in flight, and remove on any release. Only the latest release can be retried or held.
            properties:
              abort:
                description: Rejects an attempt that is in progress or halted, and
                  rolls its clusters back. `slipway abort` sets it.
                properties:
                  attempt:
                    description: The attempt to abort.
                    format: int32
                    minimum: 1
                    type: integer
                  by:
                    description: Who gave the command.
                    maxLength: 512
                    type: string
                required:
                - attempt
                type: object
              attempt:
                description: |-
                  The number of the attempt: one run of the release through the stages. `slipway retry`
                  raises it to start a rejected release again from the first stage.
                format: int32
                minimum: 1
                type: integer
                x-kubernetes-validations:
                - message: attempt cannot go down
                  rule: self >= oldSelf
              attemptBy:
                description: Who last raised attempt.
                maxLength: 512
                type: string
              content:
                description: The manifests of this release.
                properties:
                  adopt:
                    description: If true, the release may take over existing objects
                      that differ from its manifests.
                    type: boolean
                  allowPruneUpTo:
                    description: |-
                      Lets releases of this content, up to this release number, prune more than half of the placement's objects
                      on a cluster. `slipway release --allow-prune` sets it. Changing only this field makes no release.
                    format: int64
                    minimum: 1
                    type: integer
                  by:
                    description: Who submitted the content. Changing only this field
                      makes no release.
                    maxLength: 512
                    type: string
                  commit:
                    description: The commit that the content was built from. Only
                      content from a Source has one.
                    properties:
                      author:
                        description: The author's name.
                        maxLength: 256
                        type: string
                      sha:
                        description: The full hash.
                        maxLength: 64
                        type: string
                      source:
                        description: The Source that the commit was fetched from.
                        maxLength: 63
                        type: string
                      subject:
                        description: The first line of the message.
                        maxLength: 256
                        type: string
                    required:
                    - sha
                    - source
                    type: object
                    x-kubernetes-map-type: atomic
                  digest:
                    description: The digest of the manifests for clusters that are
                      in no variant. They are stored in the Placement's namespace.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  requires:
                    description: Releases of other Placements that must be healthy
                      on a cluster before this content starts there. `slipway release
                      --requires` sets it.
                    items:
                      description: Requirement is a Dependency of one content, on
                        a release of the other Placement.
                      properties:
                        minRelease:
                          description: The lowest number of a release that the other
                            Placement may run.
                          format: int64
                          minimum: 1
                          type: integer
                        placement:
                          description: The name of the Placement, in the same namespace.
                          maxLength: 52
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - minRelease
                      - placement
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  revision:
                    description: Free text that identifies the release to people,
                      such as a commit. Changing only this field makes no release.
                    maxLength: 256
                    type: string
                  usesVariables:
                    description: True if the content is a chart whose values use `${cluster.name}`
                      or `${cluster.labels.KEY}`. `slipway release` sets it.
                    type: boolean
                  variants:
                    description: The manifests of each variant, sorted by name.
                    items:
                      description: VariantContent refers to the manifests of one variant.
                      properties:
                        digest:
                          description: The digest of all the manifests that the variant's
                            clusters get.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        name:
                          description: The name of the variant.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - digest
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: content is immutable
                  rule: self == oldSelf
                - message: content needs a digest or variants
                  rule: has(self.digest) || has(self.variants)
              hold:
                description: |-
                  If true, the Placement makes no new release, and this release cannot be retried. `slipway
                  rollback` sets it, and `slipway resume` clears it.
                type: boolean
              holdBy:
                description: Who last set or cleared hold.
                maxLength: 512
                type: string
              number:
                description: The number of this release within its Placement, starting
                  at 1.
                format: int64
                minimum: 1
                type: integer
                x-kubernetes-validations:
                - message: number is immutable
                  rule: self == oldSelf
              pins:
                description: |-
                  The digest of a stored table that says which manifests each cluster gets. It is set if the
                  hub had to render the recipe for each cluster.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
                x-kubernetes-validations:
                - message: pins is immutable
                  rule: self == oldSelf
              placementGeneration:
                description: The generation of the Placement that this release was
                  made from.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: placementGeneration is immutable
                  rule: self == oldSelf
              promote:
                description: Lets the release's paused Rollouts continue, and accepts
                  inconclusive analysis. `slipway promote` sets it.
                properties:
                  analyses:
                    description: The runs of the stages' own analysis whose inconclusive
                      result is accepted.
                    items:
                      description: AcceptedAnalysis lets a stage pass although one
                        run of its analysis was inconclusive on some clusters.
                      properties:
                        clusters:
                          description: The clusters whose result is accepted.
                          items:
                            maxLength: 63
                            type: string
                          maxItems: 5000
                          type: array
                          x-kubernetes-list-type: atomic
                        run:
                          description: The name of the AnalysisRun, as in the Works'
                            spec.analysis.run.
                          maxLength: 253
                          type: string
                      required:
                      - clusters
                      - run
                      type: object
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  attempt:
                    description: The attempt of the release that the command applies
                      to.
                    format: int32
                    minimum: 1
                    type: integer
                  by:
                    description: Who last changed the command.
                    maxLength: 512
                    type: string
                  full:
                    description: If true, every Rollout in every stage skips its steps
                      and analysis.
                    type: boolean
                  steps:
                    description: The steps that are promoted.
                    items:
                      description: PromotedStep ends one pause in all of a stage's
                        clusters, or accepts one inconclusive analysis in one cluster.
                      properties:
                        cluster:
                          description: Accepts the step's inconclusive analysis in
                            this cluster.
                          maxLength: 63
                          type: string
                        name:
                          description: The name of the Rollout.
                          maxLength: 63
                          type: string
                        namespace:
                          description: The namespace of the Rollout.
                          maxLength: 63
                          type: string
                        stage:
                          description: Ends the step's pause in all clusters of this
                            stage, including those that reach the step later.
                          maxLength: 63
                          type: string
                        stepIndex:
                          description: The index of the step, starting at 0.
                          format: int32
                          minimum: 0
                          type: integer
                      required:
                      - name
                      - namespace
                      - stepIndex
                      type: object
                      x-kubernetes-validations:
                      - message: give either stage or cluster
                        rule: has(self.stage) != has(self.cluster)
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - attempt
                type: object
              recipe:
                description: A copy of the Placement's variants, overrides and apply
                  options.
                properties:
                  apply:
                    description: How agents apply the objects and check their health.
                    properties:
                      healthRules:
                        description: Custom health checks, which replace the built-in
                          ones. The first rule that matches an object is used.
                        items:
                          description: HealthRule checks the health of objects with
                            CEL expressions.
                          properties:
                            failed:
                              description: A CEL expression that is true when the
                                object has failed. The cluster then fails without
                                waiting for the progress deadline.
                              maxLength: 1024
                              type: string
                            healthy:
                              description: A CEL expression that is true when the
                                object is healthy. `self` is the live object.
                              maxLength: 1024
                              minLength: 1
                              type: string
                            target:
                              description: Selects the objects that the rule applies
                                to.
                              properties:
                                group:
                                  description: The API group of the objects, or ""
                                    for the core group. Defaults to any group.
                                  maxLength: 253
                                  type: string
                                kind:
                                  description: The kind of the objects. Defaults to
                                    any kind.
                                  maxLength: 63
                                  type: string
                                labelSelector:
                                  description: Labels that the objects must have.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                name:
                                  description: The name of the objects. Defaults to
                                    any name.
                                  maxLength: 317
                                  type: string
                                namespace:
                                  description: The namespace of the objects. Defaults
                                    to any namespace.
                                  maxLength: 63
                                  type: string
                              type: object
                          required:
                          - healthy
                          - target
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      ignoreFields:
                        description: Fields that the agent sets only when it creates
                          an object. Others may then change them.
                        items:
                          description: IgnoreRule names fields that the agent does
                            not repair.
                          properties:
                            paths:
                              description: JSON pointers to the fields, such as /spec/replicas.
                                Refer to a list element by its index, by its name,
                                or with * for all.
                              items:
                                maxLength: 512
                                pattern: ^/[^,]+$
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                            target:
                              description: Selects the objects that the rule applies
                                to.
                              properties:
                                group:
                                  description: The API group of the objects, or ""
                                    for the core group. Defaults to any group.
                                  maxLength: 253
                                  type: string
                                kind:
                                  description: The kind of the objects. Defaults to
                                    any kind.
                                  maxLength: 63
                                  type: string
                                labelSelector:
                                  description: Labels that the objects must have.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                name:
                                  description: The name of the objects. Defaults to
                                    any name.
                                  maxLength: 317
                                  type: string
                                namespace:
                                  description: The namespace of the objects. Defaults
                                    to any namespace.
                                  maxLength: 63
                                  type: string
                              type: object
                          required:
                          - paths
                          - target
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      type:
                        description: ServerSideApply, the default, applies the objects.
                          ReportDiff changes nothing, and reports what would change.
                        enum:
                        - ServerSideApply
                        - ReportDiff
                        type: string
                      whenToApply:
                        description: |-
                          What happens when an object is edited on a cluster. Always, the default, reverts the edit.
                          IfNotDrifted reports the edit, and keeps it until the object's manifest changes.
                        enum:
                        - Always
                        - IfNotDrifted
                        type: string
                      whenToTakeOver:
                        description: |-
                          Whether the agent takes over an existing object that no placement manages. With IfNoDiff, the default, it does if applying
                          would change nothing, or if the release has `--adopt`. With Always it needs no `--adopt`. With Never it refuses even then.
                        enum:
                        - Always
                        - IfNoDiff
                        - Never
                        type: string
                    type: object
                  canaries:
                    description: Steps and analysis for the release's Deployments,
                      StatefulSets and DaemonSets. They apply after the overrides.
                    items:
                      description: |-
                        WorkloadCanary gives steps and analysis to a Deployment, StatefulSet or DaemonSet of a release, whose manifest needs no change.
                        Slipway adds a Rollout for it. With trafficRouting it also adds canaryService, which defaults to stableService with the suffix
                        -canary, and lists that in the routes. stableService defaults to the routes' backend that selects the Deployment's pods.
                      properties:
                        abortScaleDownDelaySeconds:
                          description: How long the pods of an aborted revision keep
                            running. Defaults to 30. With 0, they run until the next
                            attempt.
                          format: int32
                          minimum: 0
                          type: integer
                        analysis:
                          description: An analysis that runs in the background during
                            the steps. The update finishes only after it has passed.
                          properties:
                            analysisRunMetadata:
                              description: Labels and annotations for each AnalysisRun.
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  description: Annotations to add.
                                  maxProperties: 32
                                  type: object
                                labels:
                                  additionalProperties:
                                    type: string
                                  description: Labels to add.
                                  maxProperties: 32
                                  type: object
                              type: object
                            args:
                              description: Values for the templates' args.
                              items:
                                description: RolloutAnalysisArg is a value that a
                                  Rollout gives to a template's arg.
                                properties:
                                  name:
                                    description: The name of the arg.
                                    maxLength: 63
                                    minLength: 1
                                    type: string
                                  value:
                                    description: The value.
                                    maxLength: 4096
                                    type: string
                                  valueFrom:
                                    description: Takes the value from the Rollout.
                                      Set exactly one field.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      fieldRef:
                                        description: Uses a field of the Rollout's
                                          metadata.
                                        properties:
                                          fieldPath:
                                            description: One of metadata.name, metadata.namespace,
                                              metadata.uid, metadata.labels['KEY']
                                              and metadata.annotations['KEY'].
                                            maxLength: 400
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                      podTemplateHashValue:
                                        description: Uses the hash of the stable revision
                                          (Stable) or of the new revision (Latest).
                                        enum:
                                        - Stable
                                        - Latest
                                        type: string
                                    type: object
                                required:
                                - name
                                type: object
                              maxItems: 50
                              type: array
                            dryRun:
                              description: Selects metrics that are measured, but
                                do not affect the result.
                              items:
                                description: DryRun selects metrics that do not affect
                                  the result.
                                properties:
                                  metricName:
                                    description: The name of a metric, or a regular
                                      expression that matches whole names.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - metricName
                                type: object
                              maxItems: 20
                              type: array
                            measurementRetention:
                              description: How many measurements of a metric are kept.
                                The first entry that matches is used. Defaults to
                                10.
                              items:
                                description: MeasurementRetention says how many measurements
                                  of some metrics are kept.
                                properties:
                                  limit:
                                    description: How many measurements to keep.
                                    format: int32
                                    maximum: 50
                                    minimum: 1
                                    type: integer
                                  metricName:
                                    description: The name of a metric, or a regular
                                      expression that matches whole names.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - limit
                                - metricName
                                type: object
                              maxItems: 20
                              type: array
                            startingStep:
                              description: The index of the step at which the analysis
                                starts. Defaults to 0, the first step.
                              format: int32
                              minimum: 0
                              type: integer
                            templates:
                              description: The templates whose metrics are measured.
                              items:
                                description: AnalysisTemplateReference names a template.
                                properties:
                                  clusterScope:
                                    description: If true, the template is a ClusterAnalysisTemplate.
                                    type: boolean
                                  templateName:
                                    description: The name of the template.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - templateName
                                type: object
                              maxItems: 20
                              minItems: 1
                              type: array
                          required:
                          - templates
                          type: object
                        canaryMetadata:
                          description: Labels and annotations for the new revision's
                            pods, until it becomes stable.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations to add to the pods. The pod
                                template must not have the same keys.
                              maxProperties: 32
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels to add to the pods. The pod template
                                must not have the same keys.
                              maxProperties: 32
                              type: object
                          type: object
                        canaryService:
                          description: |-
                            The name of a Service that the controller points at the new revision's pods during an
                            update, and otherwise at the stable revision's.
                          maxLength: 63
                          minLength: 1
                          type: string
                        clusterSelector:
                          description: Selects the clusters that get the canary. Defaults
                            to all clusters.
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
                        dynamicStableScale:
                          description: If true, the stable revision is scaled down
                            as it loses traffic. By default it keeps all its pods
                            during an update.
                          type: boolean
                        maxSurge:
                          anyOf:
                          - type: integer
                          - type: string
                          description: |-
                            How many pods may exist beyond replicas when there is no trafficRouting: a count, or a
                            percentage, rounded up. Defaults to 25%.
                          pattern: ^[0-9]{1,3}%$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a count from 0 to 1000000, or a percentage
                            rule: type(self) in [string] || self >= 0 && self <= 1000000
                        maxUnavailable:
                          anyOf:
                          - type: integer
                          - type: string
                          description: 'How far the number of available pods may fall
                            below replicas: a count, or a percentage, rounded down.
                            Defaults to 25%.'
                          pattern: ^(100|[0-9]{1,2})%$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a count from 0 to 1000000, or a percentage
                            rule: type(self) in [string] || self >= 0 && self <= 1000000
                        minPodsPerReplicaSet:
                          description: The minimum number of pods of a revision that
                            has any pods. It is capped at replicas.
                          format: int32
                          minimum: 0
                          type: integer
                        progressDeadlineSeconds:
                          description: |-
                            How long a step may wait without one more pod becoming available, before the update is aborted. Pauses
                            and analysis do not count. Defaults to a Deployment's own progressDeadlineSeconds, or else to 600.
                          format: int32
                          minimum: 1
                          type: integer
                        scaleDownDelayRevisionLimit:
                          description: |-
                            How many old revisions may wait for that delay at once. Older ones are scaled down after 2
                            seconds. By default there is no limit.
                          format: int32
                          minimum: 0
                          type: integer
                        scaleDownDelaySeconds:
                          description: How long pods keep running after they have
                            lost their traffic. Defaults to 30. A value below 2 counts
                            as 2.
                          format: int32
                          minimum: 0
                          type: integer
                        stableMetadata:
                          description: Labels and annotations for the stable revision's
                            pods. They are set without restarting the pods.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations to add to the pods. The pod
                                template must not have the same keys.
                              maxProperties: 32
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels to add to the pods. The pod template
                                must not have the same keys.
                              maxProperties: 32
                              type: object
                          type: object
                        stableService:
                          description: The name of a Service that the controller points
                            at the stable revision's pods.
                          maxLength: 63
                          minLength: 1
                          type: string
                        steps:
                          description: |-
                            The steps of an update, in order. After the last step, the new revision gets all traffic.
                            A Rollout's first revision skips the steps.
                          items:
                            description: CanaryStep is one step of a canary update.
                            properties:
                              analysis:
                                description: Runs an analysis, which must pass before
                                  the next step.
                                properties:
                                  analysisRunMetadata:
                                    description: Labels and annotations for each AnalysisRun.
                                    properties:
                                      annotations:
                                        additionalProperties:
                                          type: string
                                        description: Annotations to add.
                                        maxProperties: 32
                                        type: object
                                      labels:
                                        additionalProperties:
                                          type: string
                                        description: Labels to add.
                                        maxProperties: 32
                                        type: object
                                    type: object
                                  args:
                                    description: Values for the templates' args.
                                    items:
                                      description: RolloutAnalysisArg is a value that
                                        a Rollout gives to a template's arg.
                                      properties:
                                        name:
                                          description: The name of the arg.
                                          maxLength: 63
                                          minLength: 1
                                          type: string
                                        value:
                                          description: The value.
                                          maxLength: 4096
                                          type: string
                                        valueFrom:
                                          description: Takes the value from the Rollout.
                                            Set exactly one field.
                                          maxProperties: 1
                                          minProperties: 1
                                          properties:
                                            fieldRef:
                                              description: Uses a field of the Rollout's
                                                metadata.
                                              properties:
                                                fieldPath:
                                                  description: One of metadata.name,
                                                    metadata.namespace, metadata.uid,
                                                    metadata.labels['KEY'] and metadata.annotations['KEY'].
                                                  maxLength: 400
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                            podTemplateHashValue:
                                              description: Uses the hash of the stable
                                                revision (Stable) or of the new revision
                                                (Latest).
                                              enum:
                                              - Stable
                                              - Latest
                                              type: string
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    maxItems: 50
                                    type: array
                                  dryRun:
                                    description: Selects metrics that are measured,
                                      but do not affect the result.
                                    items:
                                      description: DryRun selects metrics that do
                                        not affect the result.
                                      properties:
                                        metricName:
                                          description: The name of a metric, or a
                                            regular expression that matches whole
                                            names.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - metricName
                                      type: object
                                    maxItems: 20
                                    type: array
                                  measurementRetention:
                                    description: How many measurements of a metric
                                      are kept. The first entry that matches is used.
                                      Defaults to 10.
                                    items:
                                      description: MeasurementRetention says how many
                                        measurements of some metrics are kept.
                                      properties:
                                        limit:
                                          description: How many measurements to keep.
                                          format: int32
                                          maximum: 50
                                          minimum: 1
                                          type: integer
                                        metricName:
                                          description: The name of a metric, or a
                                            regular expression that matches whole
                                            names.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - limit
                                      - metricName
                                      type: object
                                    maxItems: 20
                                    type: array
                                  templates:
                                    description: The templates whose metrics are measured.
                                    items:
                                      description: AnalysisTemplateReference names
                                        a template.
                                      properties:
                                        clusterScope:
                                          description: If true, the template is a
                                            ClusterAnalysisTemplate.
                                          type: boolean
                                        templateName:
                                          description: The name of the template.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - templateName
                                      type: object
                                    maxItems: 20
                                    minItems: 1
                                    type: array
                                required:
                                - templates
                                type: object
                              experiment:
                                description: Runs extra pods of both revisions for
                                  a while, with analyses that compare them.
                                properties:
                                  analyses:
                                    description: The analyses that start once the
                                      pods are all available. If one fails, the update
                                      is aborted.
                                    items:
                                      description: ExperimentAnalysis is one analysis
                                        of an experiment.
                                      properties:
                                        args:
                                          description: |-
                                            Values for the template's args. In a value, {{templates.NAME.podTemplateHash}} is the rollouts-pod-template-hash
                                            of that group's pods, and {{templates.NAME.replicaset.name}} is the name of its ReplicaSet and Service.
                                          items:
                                            description: RolloutAnalysisArg is a value
                                              that a Rollout gives to a template's
                                              arg.
                                            properties:
                                              name:
                                                description: The name of the arg.
                                                maxLength: 63
                                                minLength: 1
                                                type: string
                                              value:
                                                description: The value.
                                                maxLength: 4096
                                                type: string
                                              valueFrom:
                                                description: Takes the value from
                                                  the Rollout. Set exactly one field.
                                                maxProperties: 1
                                                minProperties: 1
                                                properties:
                                                  fieldRef:
                                                    description: Uses a field of the
                                                      Rollout's metadata.
                                                    properties:
                                                      fieldPath:
                                                        description: One of metadata.name,
                                                          metadata.namespace, metadata.uid,
                                                          metadata.labels['KEY'] and
                                                          metadata.annotations['KEY'].
                                                        maxLength: 400
                                                        type: string
                                                    required:
                                                    - fieldPath
                                                    type: object
                                                  podTemplateHashValue:
                                                    description: Uses the hash of
                                                      the stable revision (Stable)
                                                      or of the new revision (Latest).
                                                    enum:
                                                    - Stable
                                                    - Latest
                                                    type: string
                                                type: object
                                            required:
                                            - name
                                            type: object
                                          maxItems: 50
                                          type: array
                                        clusterScope:
                                          description: If true, the template is a
                                            ClusterAnalysisTemplate.
                                          type: boolean
                                        name:
                                          description: The name of the analysis.
                                          maxLength: 63
                                          minLength: 1
                                          type: string
                                        requiredForCompletion:
                                          description: |-
                                            If true, the experiment waits for every measurement of this analysis. Otherwise the analysis is judged by its
                                            measurements so far, once the duration is over and the required analyses have passed. With neither of those, every analysis is required.
                                          type: boolean
                                        templateName:
                                          description: The name of the template.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - name
                                      - templateName
                                      type: object
                                    maxItems: 4
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - name
                                    x-kubernetes-list-type: map
                                  duration:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: 'How long the pods run once they
                                      are all available: a number of seconds, or a
                                      duration such as 30s, 5m or 1h30m.'
                                    pattern: ^([0-9]{1,7}|([0-9]{1,5}[smh]){1,3})$
                                    x-kubernetes-int-or-string: true
                                    x-kubernetes-validations:
                                    - message: cannot be negative
                                      rule: self >= 0 || self.size() > 0
                                  templates:
                                    description: The groups of pods to run. Each gets
                                      a ReplicaSet, which is deleted after the step.
                                    items:
                                      description: ExperimentTemplate is one group
                                        of an experiment's pods.
                                      properties:
                                        metadata:
                                          description: Labels and annotations to add
                                            to the pods. They replace the pod template's
                                            of the same key.
                                          properties:
                                            annotations:
                                              additionalProperties:
                                                type: string
                                              description: Annotations to add to the
                                                pods. The pod template must not have
                                                the same keys.
                                              maxProperties: 32
                                              type: object
                                            labels:
                                              additionalProperties:
                                                type: string
                                              description: Labels to add to the pods.
                                                The pod template must not have the
                                                same keys.
                                              maxProperties: 32
                                              type: object
                                          type: object
                                        name:
                                          description: The name of the group, such
                                            as baseline.
                                          maxLength: 30
                                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                                          type: string
                                        replicas:
                                          description: The number of pods. Defaults
                                            to 1.
                                          format: int32
                                          maximum: 1000000
                                          minimum: 1
                                          type: integer
                                        specRef:
                                          description: 'Whose pod template and config
                                            the pods have: the stable revision''s,
                                            or the canary''s.'
                                          enum:
                                          - stable
                                          - canary
                                          type: string
                                        weight:
                                          description: |-
                                            Gives the pods a Service with their ReplicaSet's name, and this percentage of the traffic, which the stable
                                            revision loses. It needs trafficRouting. Without it, the pods are reached only by Services that are not steered.
                                          format: int32
                                          maximum: 100
                                          minimum: 0
                                          type: integer
                                      required:
                                      - name
                                      - specRef
                                      type: object
                                    maxItems: 8
                                    minItems: 1
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - name
                                    x-kubernetes-list-type: map
                                required:
                                - templates
                                type: object
                              pause:
                                description: Waits for a duration. Without a duration,
                                  it waits until someone promotes the Rollout.
                                properties:
                                  duration:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: 'How long to wait: a number of seconds,
                                      or a duration such as 30s, 5m or 1h30m.'
                                    pattern: ^([0-9]{1,7}|([0-9]{1,5}[smh]){1,3})$
                                    x-kubernetes-int-or-string: true
                                    x-kubernetes-validations:
                                    - message: cannot be negative
                                      rule: self >= 0 || self.size() > 0
                                type: object
                              setCanaryScale:
                                description: Sets the number of the new revision's
                                  pods independently of its traffic, until the next
                                  such step.
                                properties:
                                  matchTrafficWeight:
                                    description: If true, the number of pods follows
                                      the traffic weight again.
                                    type: boolean
                                  replicas:
                                    description: The number of pods.
                                    format: int32
                                    maximum: 1000000
                                    minimum: 0
                                    type: integer
                                  weight:
                                    description: The number of pods, as a percentage
                                      of the Rollout's replicas.
                                    format: int32
                                    maximum: 100
                                    minimum: 0
                                    type: integer
                                type: object
                                x-kubernetes-validations:
                                - message: give exactly one of replicas, weight and
                                    matchTrafficWeight
                                  rule: '[has(self.replicas), has(self.weight), has(self.matchTrafficWeight)
                                    && self.matchTrafficWeight].exists_one(given,
                                    given)'
                              setHeaderRoute:
                                description: Sends requests with certain headers to
                                  the new revision.
                                properties:
                                  match:
                                    description: The headers that a request must all
                                      have. An empty list removes the header route.
                                    items:
                                      description: HeaderMatch matches one request
                                        header.
                                      properties:
                                        headerName:
                                          description: The name of the header.
                                          maxLength: 256
                                          pattern: ^[A-Za-z0-9!#$%&'*+.^_|~-]+$
                                          type: string
                                        headerValue:
                                          description: How to match the header's value.
                                            Set exactly one field.
                                          maxProperties: 1
                                          minProperties: 1
                                          properties:
                                            exact:
                                              description: The value must equal this
                                                text.
                                              maxLength: 256
                                              minLength: 1
                                              type: string
                                            prefix:
                                              description: The value must start with
                                                this text.
                                              maxLength: 256
                                              minLength: 1
                                              type: string
                                            regex:
                                              description: The value must match this
                                                regular expression.
                                              maxLength: 256
                                              minLength: 1
                                              type: string
                                          type: object
                                      required:
                                      - headerName
                                      - headerValue
                                      type: object
                                    maxItems: 8
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - headerName
                                    x-kubernetes-list-type: map
                                  name:
                                    description: The name of the header route. A later
                                      step with the same name replaces or removes
                                      it.
                                    maxLength: 63
                                    minLength: 1
                                    type: string
                                required:
                                - name
                                type: object
                              setMirrorRoute:
                                description: Sends copies of certain requests to the
                                  new revision, and discards its responses.
                                properties:
                                  match:
                                    description: A request must meet one of these.
                                      An empty list removes the mirror route, and
                                      an empty item matches every request.
                                    items:
                                      description: MirrorMatch has conditions that
                                        a request must all meet. One with a method
                                        or a path applies only to HTTPRoutes.
                                      properties:
                                        headers:
                                          additionalProperties:
                                            description: HeaderValue matches the value
                                              of a header in one of three ways.
                                            maxProperties: 1
                                            minProperties: 1
                                            properties:
                                              exact:
                                                description: The value must equal
                                                  this text.
                                                maxLength: 256
                                                minLength: 1
                                                type: string
                                              prefix:
                                                description: The value must start
                                                  with this text.
                                                maxLength: 256
                                                minLength: 1
                                                type: string
                                              regex:
                                                description: The value must match
                                                  this regular expression.
                                                maxLength: 256
                                                minLength: 1
                                                type: string
                                            type: object
                                          description: The request's headers, by name.
                                          maxProperties: 8
                                          type: object
                                        method:
                                          description: The request's method.
                                          properties:
                                            exact:
                                              description: The method must equal this
                                                one.
                                              enum:
                                              - GET
                                              - HEAD
                                              - POST
                                              - PUT
                                              - DELETE
                                              - OPTIONS
                                              - TRACE
                                              - PATCH
                                              type: string
                                          required:
                                          - exact
                                          type: object
                                        path:
                                          description: The request's path. Set exactly
                                            one field.
                                          maxProperties: 1
                                          minProperties: 1
                                          properties:
                                            exact:
                                              description: The path must equal this
                                                one.
                                              maxLength: 1024
                                              pattern: ^/
                                              type: string
                                            prefix:
                                              description: The path must be this one
                                                or below it. So /api matches /api/users,
                                                and not /apiary.
                                              maxLength: 1024
                                              pattern: ^/
                                              type: string
                                          type: object
                                      type: object
                                    maxItems: 8
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    description: The name of the mirror route. A later
                                      step with the same name replaces or removes
                                      it.
                                    maxLength: 63
                                    minLength: 1
                                    type: string
                                  percentage:
                                    description: The percentage of the matching requests
                                      that are copied. Defaults to 100.
                                    format: int32
                                    maximum: 100
                                    minimum: 1
                                    type: integer
                                required:
                                - name
                                type: object
                              setWeight:
                                description: Sends this percentage of traffic to the
                                  new revision.
                                format: int32
                                maximum: 100
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: a step has exactly one of setWeight, pause,
                                analysis, experiment, setCanaryScale, setHeaderRoute
                                and setMirrorRoute
                              rule: '[has(self.setWeight), has(self.pause), has(self.analysis),
                                has(self.setCanaryScale), has(self.setHeaderRoute),
                                has(self.setMirrorRoute), has(self.experiment)].exists_one(given,
                                given)'
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: atomic
                        target:
                          description: The workload. It must be in the release of
                            every selected cluster.
                          properties:
                            kind:
                              description: The kind of the workload.
                              enum:
                              - Deployment
                              - StatefulSet
                              - DaemonSet
                              type: string
                            name:
                              description: The name of the workload.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: The namespace of the workload. It is needed
                                only if the release has that name in several.
                              maxLength: 63
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        trafficRouting:
                          description: |-
                            Splits traffic between stableService and canaryService by route weights. Without it, the
                            controller approximates a weight by the ratio of new to old pods.
                          properties:
                            gatewayAPI:
                              description: Splits traffic by setting the weights of
                                backendRefs in Gateway API routes.
                              minProperties: 1
                              properties:
                                grpcRoutes:
                                  description: GRPCRoutes in the Rollout's namespace,
                                    which are steered in the same way.
                                  items:
                                    description: RouteReference names a route.
                                    properties:
                                      name:
                                        description: The name of the route.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 16
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                httpRoutes:
                                  description: HTTPRoutes in the Rollout's namespace.
                                    The controller sets the weights in every rule
                                    that lists both Services.
                                  items:
                                    description: RouteReference names a route.
                                    properties:
                                      name:
                                        description: The name of the route.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 16
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                              type: object
                          required:
                          - gatewayAPI
                          type: object
                      required:
                      - target
                      type: object
                      x-kubernetes-validations:
                      - message: give steps or analysis
                        rule: has(self.steps) || has(self.analysis)
                      - message: a StatefulSet or DaemonSet takes no experiment step
                        rule: self.target.kind == 'Deployment' || !has(self.steps)
                          || !self.steps.exists(s, has(s.experiment))
                      - message: stableService and canaryService must differ
                        rule: '!has(self.stableService) || !has(self.canaryService)
                          || self.stableService != self.canaryService'
                      - message: setCanaryScale, setHeaderRoute and setMirrorRoute
                          need trafficRouting
                        rule: has(self.trafficRouting) || !has(self.steps) || !self.steps.exists(s,
                          has(s.setCanaryScale) || has(s.setHeaderRoute) || has(s.setMirrorRoute))
                      - message: dynamicStableScale, minPodsPerReplicaSet and the
                          scale-down delays need trafficRouting
                        rule: has(self.trafficRouting) || !(has(self.dynamicStableScale)
                          && self.dynamicStableScale || has(self.minPodsPerReplicaSet)
                          || has(self.scaleDownDelaySeconds) || has(self.scaleDownDelayRevisionLimit)
                          || has(self.abortScaleDownDelaySeconds))
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  overrides:
                    description: |-
                      Patches that change or omit objects on some clusters. They are applied in order. In their
                      string values, `${cluster.name}` and `${cluster.labels.KEY}` are replaced for each cluster.
                    items:
                      description: Override patches or omits objects on some clusters.
                      properties:
                        clusterSelector:
                          description: Selects the clusters that get the override.
                            Defaults to all clusters.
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
                        delete:
                          description: If true, the selected clusters do not get the
                            objects.
                          type: boolean
                        jsonPatch:
                          description: A JSON patch, as defined by RFC 6902.
                          items:
                            description: PatchOperation is one step of a JSON patch.
                            properties:
                              from:
                                description: A JSON pointer to the source field, for
                                  move and copy.
                                maxLength: 1024
                                pattern: ^/
                                type: string
                              op:
                                description: The JSON patch operation.
                                enum:
                                - add
                                - remove
                                - replace
                                - move
                                - copy
                                - test
                                type: string
                              path:
                                description: A JSON pointer to the field to operate
                                  on, such as /spec/replicas.
                                maxLength: 1024
                                pattern: ^/
                                type: string
                              value:
                                description: The value, for add, replace and test.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - op
                            - path
                            type: object
                          maxItems: 50
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        mergePatch:
                          description: A JSON merge patch, as defined by RFC 7386.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        name:
                          description: A name that identifies the override in messages,
                            along with its position in the list.
                          maxLength: 63
                          type: string
                        target:
                          description: Selects the objects to change, as they are
                            before any override. {} selects all objects.
                          properties:
                            group:
                              description: The API group of the objects, or "" for
                                the core group. Defaults to any group.
                              maxLength: 253
                              type: string
                            kind:
                              description: The kind of the objects. Defaults to any
                                kind.
                              maxLength: 63
                              type: string
                            labelSelector:
                              description: Labels that the objects must have.
                              properties:
                                matchExpressions:
                                  description: matchExpressions is a list of label
                                    selector requirements. The requirements are ANDed.
                                  items:
                                    description: |-
                                      A label selector requirement is a selector that contains values, a key, and an operator that
                                      relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the
                                          selector applies to.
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
                            name:
                              description: The name of the objects. Defaults to any
                                name.
                              maxLength: 317
                              type: string
                            namespace:
                              description: The namespace of the objects. Defaults
                                to any namespace.
                              maxLength: 63
                              type: string
                          type: object
                      required:
                      - target
                      type: object
                      x-kubernetes-validations:
                      - message: 'give one of jsonPatch, mergePatch and delete: true'
                        rule: '[has(self.jsonPatch), has(self.mergePatch), has(self.delete)
                          && self.delete].exists_one(given, given)'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  variants:
                    description: Groups of clusters that get their own manifests.
                      A cluster belongs to the first variant that matches it.
                    items:
                      description: Variant is a group of clusters that gets its own
                        manifests.
                      properties:
                        clusterSelector:
                          description: Selects the variant's clusters by the labels
                            of their MemberClusters.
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
                        name:
                          description: The name of the variant, as used in `slipway
                            release -f VARIANT=PATH`.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - clusterSelector
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: variant names must be unique
                      rule: self.all(a, self.exists_one(b, a.name == b.name))
                type: object
                x-kubernetes-validations:
                - message: recipe is immutable
                  rule: self == oldSelf
              remove:
                description: Deletes the Placement, using this value instead of its
                  deletionPolicy. `slipway remove` sets it.
                enum:
                - Orphan
                - Delete
                type: string
              rollback:
                description: Rejects an attempt, even one that succeeded, and rolls
                  every cluster back to an earlier release. `slipway rollback` sets
                  it.
                properties:
                  attempt:
                    description: The attempt to reject.
                    format: int32
                    minimum: 1
                    type: integer
                  by:
                    description: Who gave the command.
                    maxLength: 512
                    type: string
                  serial:
                    description: A counter. Raising it repeats a rollback that failed.
                    format: int32
                    minimum: 0
                    type: integer
                  to:
                    description: The number of the release to roll back to. It must
                      be an earlier release that succeeded.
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
            x-kubernetes-validations:
            - message: recipe and pins are immutable
              rule: has(self.recipe) == has(oldSelf.recipe) && has(self.pins) == has(oldSelf.pins)
          status:
            default:
              observedGeneration: -1
            description: The progress of the current attempt. The hub writes it.
            properties:
              attempt:
                description: The attempt that this status describes.
                format: int32
                type: integer
              behind:
                description: A hash of the names of the clusters that lack a release
                  which their stage has passed, and wait for their turn to get it.
                maxLength: 16
                type: string
              cause:
                description: |-
                  The object, pod, AnalysisRun and command that the Ready condition's message names, as
                  fields that a program can read. It is absent if the message names none.
                properties:
                  alternative:
                    description: A second command that does.
                    properties:
                      action:
                        description: |-
                          Release, Approve, ApprovePrune, Expedite, PassFreeze, SkipUnreachable, Promote, Abort, Retry, Rollback, Resume, Remove, Orphan or ListClusters for a Placement;
                          Uncordon for a cluster; PromoteRollout, PromoteRolloutFully, AbortRollout or RetryRollout for a Rollout. Later versions may add more.
                        maxLength: 64
                        type: string
                      freeze:
                        description: The Freeze to pass.
                        maxLength: 63
                        type: string
                      name:
                        description: The Placement, cluster or Rollout to give the
                          command to.
                        maxLength: 253
                        type: string
                      namespace:
                        description: The Rollout's namespace.
                        maxLength: 63
                        type: string
                      release:
                        description: The number of the release that the command is
                          for.
                        format: int64
                        type: integer
                      revision:
                        description: The Rollout's revision that the command is for.
                        maxLength: 63
                        type: string
                      schedule:
                        description: The number of the Schedule to approve.
                        format: int64
                        type: integer
                      stage:
                        description: The stage to approve.
                        maxLength: 63
                        type: string
                    required:
                    - action
                    - name
                    type: object
                  analysisRun:
                    description: The run that a Rollout or a stage waits for, or that
                      has failed.
                    properties:
                      message:
                        description: The run's own message.
                        maxLength: 1024
                        type: string
                      name:
                        description: The run's name.
                        maxLength: 253
                        type: string
                      namespace:
                        description: The namespace of a stage's run. A Rollout's run
                          is in the namespace of the Rollout.
                        maxLength: 63
                        type: string
                      phase:
                        description: The run's phase. It is absent while the run is
                          starting.
                        maxLength: 64
                        type: string
                    required:
                    - name
                    type: object
                  cluster:
                    description: The member cluster that the rest is about. Only the
                      hub sets it.
                    maxLength: 63
                    type: string
                  freeze:
                    description: The Freeze that is waited for.
                    maxLength: 63
                    type: string
                  hook:
                    description: When the object runs, if it is a hook's Job. A rollback
                      keeps such a Job, with its logs.
                    maxLength: 64
                    type: string
                  message:
                    description: The state, for people. Its wording may change in
                      any version.
                    maxLength: 2048
                    type: string
                  object:
                    description: The object that is not healthy, or that could not
                      be applied.
                    properties:
                      group:
                        description: The API group of the object. It is empty for
                          the core group.
                        maxLength: 253
                        type: string
                      kind:
                        description: The kind of the object.
                        maxLength: 63
                        type: string
                      name:
                        description: The name of the object.
                        maxLength: 317
                        type: string
                      namespace:
                        description: The namespace of the object. It is empty for
                          a cluster-scoped object.
                        maxLength: 63
                        type: string
                    required:
                    - kind
                    - name
                    type: object
                  placement:
                    description: The other Placement that is waited for.
                    maxLength: 52
                    type: string
                  pod:
                    description: One of the object's pods that does not run or is
                      not ready.
                    properties:
                      container:
                        description: The container with the problem, unless the problem
                          is the whole pod's.
                        maxLength: 63
                        type: string
                      message:
                        description: What the scheduler or the kubelet says.
                        maxLength: 512
                        type: string
                      name:
                        description: The pod's name. It is in the namespace of the
                          object.
                        maxLength: 253
                        type: string
                      reason:
                        description: |-
                          Unschedulable, Restarting, StartupProbeFailing, ReadinessProbeFailing,
                          or the reason for which the kubelet says that the container waits, such as ImagePullBackOff.
                        maxLength: 64
                        type: string
                    required:
                    - name
                    - reason
                    type: object
                  reason:
                    description: The same reason as that of the Ready condition.
                    maxLength: 64
                    type: string
                  release:
                    description: The number of the other release that this one waits
                      behind, or was blocked or superseded by.
                    format: int64
                    type: integer
                  remedy:
                    description: The command that ends the wait or the failure.
                    properties:
                      action:
                        description: |-
                          Release, Approve, ApprovePrune, Expedite, PassFreeze, SkipUnreachable, Promote, Abort, Retry, Rollback, Resume, Remove, Orphan or ListClusters for a Placement;
                          Uncordon for a cluster; PromoteRollout, PromoteRolloutFully, AbortRollout or RetryRollout for a Rollout. Later versions may add more.
                        maxLength: 64
                        type: string
                      freeze:
                        description: The Freeze to pass.
                        maxLength: 63
                        type: string
                      name:
                        description: The Placement, cluster or Rollout to give the
                          command to.
                        maxLength: 253
                        type: string
                      namespace:
                        description: The Rollout's namespace.
                        maxLength: 63
                        type: string
                      release:
                        description: The number of the release that the command is
                          for.
                        format: int64
                        type: integer
                      revision:
                        description: The Rollout's revision that the command is for.
                        maxLength: 63
                        type: string
                      schedule:
                        description: The number of the Schedule to approve.
                        format: int64
                        type: integer
                      stage:
                        description: The stage to approve.
                        maxLength: 63
                        type: string
                    required:
                    - action
                    - name
                    type: object
                  step:
                    description: The step that a Rollout is at.
                    maxLength: 256
                    type: string
                  summary:
                    description: What the rest has led to, such as a deadline that
                      passed or a stage that waits.
                    maxLength: 2048
                    type: string
                  until:
                    description: When the windows and Freezes next let a cluster start.
                    format: date-time
                    type: string
                    x-kubernetes-validations:
                    - message: a time cannot be read
                      rule: self > timestamp('0001-01-01T00:00:00Z')
                required:
                - reason
                type: object
              completionTime:
                description: When the attempt ended.
                format: date-time
                type: string
              conditions:
                description: The object's current conditions. Reconciling and Stalled
                  are present only while they are true.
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
              expedited:
                description: If the attempt skips soaks, approvals, windows and canary
                  pauses, the reason that was given for that.
                maxLength: 256
                type: string
              fallback:
                description: The number of the stable release, which a rollback returns
                  to. It is absent if there is none.
                format: int64
                type: integer
              measurements:
                description: The last measurements on the cluster that failed, and
                  on one cluster of each stage. The dashboard plots them.
                items:
                  description: KeptMeasurements are those of one Rollout, or of the
                    stage's own analysis, on one cluster.
                  properties:
                    cluster:
                      description: The name of the cluster.
                      maxLength: 63
                      type: string
                    namespace:
                      description: The namespace of the analysis.
                      maxLength: 63
                      type: string
                    readings:
                      description: The most recent measurements of all metrics, oldest
                        first.
                      items:
                        description: Reading is a measurement, reduced to a point
                          on a plot.
                        properties:
                          at:
                            description: When the measurement was taken.
                            format: date-time
                            type: string
                          metric:
                            description: The name of the metric.
                            maxLength: 253
                            type: string
                          number:
                            description: The result as a decimal number. It is absent
                              if the result is not a number.
                            maxLength: 32
                            type: string
                          phase:
                            description: The outcome of the measurement, such as Successful
                              or Failed.
                            maxLength: 64
                            type: string
                        required:
                        - at
                        - metric
                        - phase
                        type: object
                      maxItems: 30
                      type: array
                      x-kubernetes-list-type: atomic
                    rollout:
                      description: The name of the Rollout. It is absent for the stage's
                        own analysis.
                      maxLength: 63
                      type: string
                    stage:
                      description: The cluster's stage.
                      maxLength: 63
                      type: string
                  required:
                  - cluster
                  - readings
                  - stage
                  type: object
                maxItems: 6
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              phase:
                description: |-
                  The overall state of the release. Halted means that it was rejected and clusters still run
                  it. Superseded means that a later release replaced it before it finished. Blocked means that
                  another release was rejected, whose fault this one probably has too.
                enum:
                - Progressing
                - Succeeded
                - RollingBack
                - RolledBack
                - Halted
                - Superseded
                - Blocked
                type: string
              pins:
                description: Replaces spec.pins once the hub has rendered the release
                  for clusters that joined later.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              queue:
                description: 'With onNewRelease: Queue, identifies the attempts that
                  move through the same stages together. It is the sequence of the
                  first of them.'
                format: int64
                type: integer
              records:
                description: Who did what to the release, in all its attempts, oldest
                  first.
                items:
                  description: Record says who did something to a release. The hub
                    copies it from a command, an Approval or a Freeze.
                  properties:
                    action:
                      description: |-
                        Release, Retry, Approve, ApprovePrune, Expedite, SkipUnreachable, Freeze, PassFreeze, Promote,
                        PromoteFull, Abort, Rollback or Resume. Later versions may add more.
                      maxLength: 64
                      type: string
                    attempt:
                      description: The attempt that it was done to.
                      format: int32
                      type: integer
                    by:
                      description: Who did it. It is absent if the request gave no
                        name.
                      maxLength: 512
                      type: string
                    freeze:
                      description: The Freeze that held up the release, or that the
                        release was allowed to pass.
                      maxLength: 63
                      type: string
                    reason:
                      description: The reason that was given.
                      maxLength: 256
                      type: string
                    stage:
                      description: The stage that was approved, or whose unreachable
                        clusters were skipped.
                      maxLength: 63
                      type: string
                    steps:
                      description: How many steps had been promoted and results accepted
                        in the attempt, this time included.
                      format: int32
                      type: integer
                    time:
                      description: When the object was created, or else when the hub
                        saw the command.
                      format: date-time
                      type: string
                    to:
                      description: The number of the release that a rollback went
                        to.
                      format: int64
                      type: integer
                  required:
                  - action
                  - attempt
                  - time
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              rejection:
                description: Why the attempt was rejected. It is set if the attempt
                  failed, was aborted or was rolled back.
                properties:
                  blockedBy:
                    description: If the release is Blocked, the number of the release
                      whose rejection blocked it.
                    format: int64
                    type: integer
                  blocksUpTo:
                    description: |-
                      The latest release and attempt at the time of the rejection. The releases after this one, up to that one, are Blocked.
                      It is absent if the attempt had passed no stage, or there was no later release.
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
                  cause:
                    description: The cause that the failed cluster reported.
                    properties:
                      alternative:
                        description: A second command that does.
                        properties:
                          action:
                            description: |-
                              Release, Approve, ApprovePrune, Expedite, PassFreeze, SkipUnreachable, Promote, Abort, Retry, Rollback, Resume, Remove, Orphan or ListClusters for a Placement;
                              Uncordon for a cluster; PromoteRollout, PromoteRolloutFully, AbortRollout or RetryRollout for a Rollout. Later versions may add more.
                            maxLength: 64
                            type: string
                          freeze:
                            description: The Freeze to pass.
                            maxLength: 63
                            type: string
                          name:
                            description: The Placement, cluster or Rollout to give
                              the command to.
                            maxLength: 253
                            type: string
                          namespace:
                            description: The Rollout's namespace.
                            maxLength: 63
                            type: string
                          release:
                            description: The number of the release that the command
                              is for.
                            format: int64
                            type: integer
                          revision:
                            description: The Rollout's revision that the command is
                              for.
                            maxLength: 63
                            type: string
                          schedule:
                            description: The number of the Schedule to approve.
                            format: int64
                            type: integer
                          stage:
                            description: The stage to approve.
                            maxLength: 63
                            type: string
                        required:
                        - action
                        - name
                        type: object
                      analysisRun:
                        description: The run that a Rollout or a stage waits for,
                          or that has failed.
                        properties:
                          message:
                            description: The run's own message.
                            maxLength: 1024
                            type: string
                          name:
                            description: The run's name.
                            maxLength: 253
                            type: string
                          namespace:
                            description: The namespace of a stage's run. A Rollout's
                              run is in the namespace of the Rollout.
                            maxLength: 63
                            type: string
                          phase:
                            description: The run's phase. It is absent while the run
                              is starting.
                            maxLength: 64
                            type: string
                        required:
                        - name
                        type: object
                      cluster:
                        description: The member cluster that the rest is about. Only
                          the hub sets it.
                        maxLength: 63
                        type: string
                      freeze:
                        description: The Freeze that is waited for.
                        maxLength: 63
                        type: string
                      hook:
                        description: When the object runs, if it is a hook's Job.
                          A rollback keeps such a Job, with its logs.
                        maxLength: 64
                        type: string
                      message:
                        description: The state, for people. Its wording may change
                          in any version.
                        maxLength: 2048
                        type: string
                      object:
                        description: The object that is not healthy, or that could
                          not be applied.
                        properties:
                          group:
                            description: The API group of the object. It is empty
                              for the core group.
                            maxLength: 253
                            type: string
                          kind:
                            description: The kind of the object.
                            maxLength: 63
                            type: string
                          name:
                            description: The name of the object.
                            maxLength: 317
                            type: string
                          namespace:
                            description: The namespace of the object. It is empty
                              for a cluster-scoped object.
                            maxLength: 63
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      placement:
                        description: The other Placement that is waited for.
                        maxLength: 52
                        type: string
                      pod:
                        description: One of the object's pods that does not run or
                          is not ready.
                        properties:
                          container:
                            description: The container with the problem, unless the
                              problem is the whole pod's.
                            maxLength: 63
                            type: string
                          message:
                            description: What the scheduler or the kubelet says.
                            maxLength: 512
                            type: string
                          name:
                            description: The pod's name. It is in the namespace of
                              the object.
                            maxLength: 253
                            type: string
                          reason:
                            description: |-
                              Unschedulable, Restarting, StartupProbeFailing, ReadinessProbeFailing,
                              or the reason for which the kubelet says that the container waits, such as ImagePullBackOff.
                            maxLength: 64
                            type: string
                        required:
                        - name
                        - reason
                        type: object
                      reason:
                        description: The same reason as that of the Ready condition.
                        maxLength: 64
                        type: string
                      release:
                        description: The number of the other release that this one
                          waits behind, or was blocked or superseded by.
                        format: int64
                        type: integer
                      remedy:
                        description: The command that ends the wait or the failure.
                        properties:
                          action:
                            description: |-
                              Release, Approve, ApprovePrune, Expedite, PassFreeze, SkipUnreachable, Promote, Abort, Retry, Rollback, Resume, Remove, Orphan or ListClusters for a Placement;
                              Uncordon for a cluster; PromoteRollout, PromoteRolloutFully, AbortRollout or RetryRollout for a Rollout. Later versions may add more.
                            maxLength: 64
                            type: string
                          freeze:
                            description: The Freeze to pass.
                            maxLength: 63
                            type: string
                          name:
                            description: The Placement, cluster or Rollout to give
                              the command to.
                            maxLength: 253
                            type: string
                          namespace:
                            description: The Rollout's namespace.
                            maxLength: 63
                            type: string
                          release:
                            description: The number of the release that the command
                              is for.
                            format: int64
                            type: integer
                          revision:
                            description: The Rollout's revision that the command is
                              for.
                            maxLength: 63
                            type: string
                          schedule:
                            description: The number of the Schedule to approve.
                            format: int64
                            type: integer
                          stage:
                            description: The stage to approve.
                            maxLength: 63
                            type: string
                        required:
                        - action
                        - name
                        type: object
                      step:
                        description: The step that a Rollout is at.
                        maxLength: 256
                        type: string
                      summary:
                        description: What the rest has led to, such as a deadline
                          that passed or a stage that waits.
                        maxLength: 2048
                        type: string
                      until:
                        description: When the windows and Freezes next let a cluster
                          start.
                        format: date-time
                        type: string
                        x-kubernetes-validations:
                        - message: a time cannot be read
                          rule: self > timestamp('0001-01-01T00:00:00Z')
                    required:
                    - reason
                    type: object
                  cluster:
                    description: The cluster that failed. If a stage's canaries failed
                      together, it is the one where that is clearest. It is empty
                      if a person rejected the attempt.
                    maxLength: 63
                    type: string
                  message:
                    description: Describes the cluster's failure, or the command that
                      rejected the attempt.
                    maxLength: 4096
                    type: string
                  rollback:
                    description: The rollback command that the hub is carrying out,
                      if any.
                    properties:
                      attempt:
                        description: The attempt to reject.
                        format: int32
                        minimum: 1
                        type: integer
                      by:
                        description: Who gave the command.
                        maxLength: 512
                        type: string
                      serial:
                        description: A counter. Raising it repeats a rollback that
                          failed.
                        format: int32
                        minimum: 0
                        type: integer
                      to:
                        description: The number of the release to roll back to. It
                          must be an earlier release that succeeded.
                        format: int64
                        minimum: 1
                        type: integer
                    required:
                    - attempt
                    - to
                    type: object
                    x-kubernetes-map-type: atomic
                  sequence:
                    description: The spec.sequence of the Works that roll the clusters
                      back. It is absent while the clusters are left as they are.
                    format: int64
                    type: integer
                required:
                - message
                type: object
              sequence:
                description: The spec.sequence of the Works that apply this attempt.
                format: int64
                type: integer
              stages:
                description: The progress of each stage.
                items:
                  description: StageStatus counts a stage's clusters. The state of
                    each cluster is in its Work.
                  properties:
                    clusters:
                      description: How many clusters belong to the stage.
                      format: int32
                      type: integer
                    completionTime:
                      description: When the release passed the stage.
                      format: date-time
                      type: string
                    evidence:
                      description: The requests that the stage's canaries have counted,
                        and the verdicts. The hub records a verdict before it tells
                        any cluster.
                      items:
                        description: StageEvidence is what a stage's clusters have
                          counted for one metric, and the verdict.
                        properties:
                          background:
                            description: True for the background analysis.
                            type: boolean
                          canaryRequests:
                            description: How many requests to the canary were compared.
                            format: int64
                            type: integer
                          clusters:
                            description: How many clusters have reported.
                            format: int32
                            type: integer
                          doubtful:
                            description: Some of the clusters that went on although
                              their own canary looked worse.
                            items:
                              maxLength: 63
                              type: string
                            maxItems: 5
                            type: array
                            x-kubernetes-list-type: atomic
                          errorBurst:
                            description: How many errors are taken for one fault,
                              if the stage's errors call for more than the metric's
                              setting.
                            format: int32
                            type: integer
                          errors:
                            description: The canary's error rate less the stable revision's.
                            properties:
                              high:
                                description: The most that the true difference is
                                  likely to be.
                                maxLength: 16
                                type: string
                              low:
                                description: The least that the true difference is
                                  likely to be.
                                maxLength: 16
                                type: string
                              measured:
                                description: The measured difference.
                                maxLength: 16
                                type: string
                            required:
                            - high
                            - low
                            - measured
                            type: object
                          mayExpire:
                            description: True if maxDuration is expected to end first.
                              secondsLeft is then the time until that.
                            type: boolean
                          metric:
                            description: The name of the metric.
                            maxLength: 63
                            type: string
                          name:
                            description: The name of the Rollout.
                            maxLength: 63
                            type: string
                          namespace:
                            description: The namespace of the Rollout.
                            maxLength: 63
                            type: string
                          phase:
                            description: Successful or Failed, which are final, or
                              Inconclusive, which more requests can change. It is
                              absent while there is no verdict.
                            maxLength: 64
                            type: string
                          secondsLeft:
                            description: An estimate of the time until a verdict,
                              if the traffic stays as it is. It is absent if there
                              is none.
                            format: int32
                            type: integer
                          slow:
                            description: The same for the share of slow requests.
                            properties:
                              high:
                                description: The most that the true difference is
                                  likely to be.
                                maxLength: 16
                                type: string
                              low:
                                description: The least that the true difference is
                                  likely to be.
                                maxLength: 16
                                type: string
                              measured:
                                description: The measured difference.
                                maxLength: 16
                                type: string
                            required:
                            - high
                            - low
                            - measured
                            type: object
                          slowBurst:
                            description: The same for slow requests.
                            format: int32
                            type: integer
                          stableRequests:
                            description: How many requests to the stable revision
                              they were compared with.
                            format: int64
                            type: integer
                          stepIndex:
                            description: The index of the analysis step, starting
                              at 0. It is absent for the background analysis.
                            format: int32
                            maximum: 10000
                            minimum: 0
                            type: integer
                          withoutEvidence:
                            description: True if onInconclusive made it Successful
                              or Failed.
                            type: boolean
                        required:
                        - metric
                        - name
                        - namespace
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    excused:
                      description: How many clusters the stage does not wait for,
                        because they are unreachable or the release cannot be rendered
                        for them.
                      format: int32
                      type: integer
                    firstSoakTime:
                      description: When the soak first began, before any interruption.
                      format: date-time
                      type: string
                    hadClusters:
                      description: |-
                        True once the stage has had a cluster to wait for. If it then loses all its clusters, the
                        release waits instead of passing the stage.
                      type: boolean
                    healthy:
                      description: How many clusters are reachable, and healthy on
                        this attempt.
                      format: int32
                      type: integer
                    interruptions:
                      description: During a soak, the sum of the interruptions that
                        the stage's Works report. The soak starts again when it grows.
                      format: int32
                      type: integer
                    name:
                      description: The name of the stage.
                      maxLength: 63
                      type: string
                    skipsUnreachable:
                      description: True if an approver has let the attempt go on without
                        the stage's unreachable clusters.
                      type: boolean
                    soakingSince:
                      description: During a soak, the time since which all of the
                        stage's clusters have been healthy.
                      format: date-time
                      type: string
                    startTime:
                      description: When the stage started.
                      format: date-time
                      type: string
                    started:
                      description: How many clusters have started to update. The hub
                        records this before it changes their Works.
                      format: int32
                      type: integer
                    startedAmong:
                      description: A hash of the names of the stage's clusters, at
                        the time when `started` was counted.
                      maxLength: 16
                      type: string
                  required:
                  - clusters
                  - healthy
                  - name
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              startTime:
                description: When the attempt began.
                format: date-time
                type: string
              strategy:
                description: A copy of the Placement's strategy, taken when the attempt
                  began.
                properties:
                  onFailure:
                    description: |-
                      What happens when a cluster fails. Rollback, the default, rolls every cluster back to the stable
                      release. Halt aborts the canaries that are in progress, and leaves everything else as it is.
                    enum:
                    - Rollback
                    - Halt
                    type: string
                  onNewRelease:
                    description: |-
                      What a new release does to the releases in flight. With Supersede it ends them, and starts at the first stage. With Queue, a stage keeps its release
                      through its soak, and then takes the newest release that has passed the stage before. Defaults to Queue with a source, and to Supersede without.
                    enum:
                    - Supersede
                    - Queue
                    type: string
                  onUnstaged:
                    description: |-
                      What happens if a chosen cluster is in no stage. Skip, the default, reports the cluster
                      and leaves it out. Fail keeps the release from starting.
                    enum:
                    - Skip
                    - Fail
                    type: string
                  progressDeadline:
                    description: How long one cluster may take to become healthy before
                      it fails the release. Defaults to 10m.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s
                      rule: duration(self) >= duration('1s')
                  stages:
                    description: |-
                      The groups of clusters that a release updates, in order. A cluster belongs to the first stage that matches it. By default
                      the first cluster is updated alone, and then the rest. Clusters are sorted by the label slipway.dev/order, then by name.
                    items:
                      description: Stage is a group of clusters that must all be healthy
                        before a release continues.
                      properties:
                        analysis:
                          description: An analysis that each of the stage's clusters
                            runs during the soak. The stage passes only when it has
                            passed on all of them, and a failure rejects the release.
                          properties:
                            args:
                              description: Values for the templates' args. They cannot
                                use valueFrom, which needs a Rollout.
                              items:
                                description: RolloutAnalysisArg is a value that a
                                  Rollout gives to a template's arg.
                                properties:
                                  name:
                                    description: The name of the arg.
                                    maxLength: 63
                                    minLength: 1
                                    type: string
                                  value:
                                    description: The value.
                                    maxLength: 4096
                                    type: string
                                  valueFrom:
                                    description: Takes the value from the Rollout.
                                      Set exactly one field.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      fieldRef:
                                        description: Uses a field of the Rollout's
                                          metadata.
                                        properties:
                                          fieldPath:
                                            description: One of metadata.name, metadata.namespace,
                                              metadata.uid, metadata.labels['KEY']
                                              and metadata.annotations['KEY'].
                                            maxLength: 400
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                      podTemplateHashValue:
                                        description: Uses the hash of the stable revision
                                          (Stable) or of the new revision (Latest).
                                        enum:
                                        - Stable
                                        - Latest
                                        type: string
                                    type: object
                                required:
                                - name
                                type: object
                                x-kubernetes-validations:
                                - message: 'valueFrom needs a Rollout: give a stage''s
                                    analysis a value'
                                  rule: '!has(self.valueFrom)'
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: atomic
                            dryRun:
                              description: Selects metrics that are measured, but
                                do not affect the result.
                              items:
                                description: DryRun selects metrics that do not affect
                                  the result.
                                properties:
                                  metricName:
                                    description: The name of a metric, or a regular
                                      expression that matches whole names.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - metricName
                                type: object
                              maxItems: 20
                              type: array
                            measurementRetention:
                              description: How many measurements of a metric are kept.
                                The first entry that matches is used. Defaults to
                                10.
                              items:
                                description: MeasurementRetention says how many measurements
                                  of some metrics are kept.
                                properties:
                                  limit:
                                    description: How many measurements to keep.
                                    format: int32
                                    maximum: 50
                                    minimum: 1
                                    type: integer
                                  metricName:
                                    description: The name of a metric, or a regular
                                      expression that matches whole names.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - limit
                                - metricName
                                type: object
                              maxItems: 20
                              type: array
                            namespace:
                              description: The namespace of the AnalysisTemplates
                                and of the AnalysisRun. Defaults to the release's
                                default namespace.
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              type: string
                            templates:
                              description: The templates whose metrics are measured.
                                They are read on each member cluster, and are usually
                                part of the release.
                              items:
                                description: AnalysisTemplateReference names a template.
                                properties:
                                  clusterScope:
                                    description: If true, the template is a ClusterAnalysisTemplate.
                                    type: boolean
                                  templateName:
                                    description: The name of the template.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - templateName
                                type: object
                              maxItems: 20
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - templates
                          type: object
                        approval:
                          description: If Required, the stage starts only after `slipway
                            approve`. Each release and each retry needs its own approval.
                          enum:
                          - Required
                          type: string
                        keepNewer:
                          description: 'If true, the stage keeps a release that is
                            Blocked because an earlier release was rejected. By default
                            it rolls back. It needs onNewRelease: Queue.'
                          type: boolean
                        labelSelector:
                          description: Selects the stage's clusters by the labels
                            of their MemberClusters. Defaults to all clusters that
                            are in no earlier stage.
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
                          description: 'How many of the stage''s clusters are updated
                            at once: a count, or a percentage, rounded down but at
                            least 1. Defaults to 25%.'
                          maxLength: 4
                          pattern: ^([1-9][0-9]?|100)%$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a count from 1 to 1000000, or a percentage
                            rule: type(self) in [string] || self >= 1 && self <= 1000000
                        maxUnreachable:
                          anyOf:
                          - type: integer
                          - type: string
                          description: |-
                            How many unreachable clusters the stage may skip: a count, or a percentage, rounded down.
                            They get the release when they are reachable again. Defaults to 0.
                          maxLength: 4
                          pattern: ^([1-9]?[0-9]|100)%$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a count from 0 to 1000000, or a percentage
                            rule: type(self) in [string] || self >= 0 && self <= 1000000
                        name:
                          description: The name of the stage, in lower-case letters,
                            digits and inner dashes.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        soak:
                          description: |-
                            How long all of the stage's clusters must stay healthy before the release continues, such
                            as 10m. By default it continues at once.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration that is not negative
                            rule: duration(self) >= duration('0s')
                        windows:
                          description: The times of the week in which the stage's
                            clusters may start to update. One open window is enough.
                            By default they may always start.
                          items:
                            description: Window is a time of the week in which a stage's
                              clusters may start to update.
                            properties:
                              days:
                                description: The days on which the window opens. Defaults
                                  to every day.
                                items:
                                  description: Weekday is a day of the week.
                                  enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                                  type: string
                                maxItems: 7
                                minItems: 1
                                type: array
                                x-kubernetes-list-type: atomic
                              from:
                                description: When the window opens, as HH:MM on the
                                  time zone's clocks.
                                maxLength: 5
                                pattern: ^([01]?[0-9]|2[0-3]):[0-5][0-9]$
                                type: string
                              timeZone:
                                description: A name from the IANA time zone database,
                                  such as Europe/Berlin or UTC.
                                maxLength: 64
                                minLength: 1
                                type: string
                              to:
                                description: When the window closes, as HH:MM, up
                                  to 24:00. If that is before `from`, it closes on
                                  the next day.
                                maxLength: 5
                                pattern: ^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                type: string
                            required:
                            - from
                            - timeZone
                            - to
                            type: object
                            x-kubernetes-validations:
                            - message: from and to must differ; for a whole day, write
                                from 00:00 to 24:00
                              rule: self.from != self.to
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: atomic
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
