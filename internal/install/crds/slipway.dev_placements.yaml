---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: placements.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Placement
    listKind: PlacementList
    plural: placements
    singular: placement
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.latestRelease
      name: Release
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.stableRelease
      name: Stable
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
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
          Placement describes one application: its manifests, the clusters that run it, and the stages
          in which a new release reaches them. You create it on the hub, in a Tenant's namespace.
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
            default: {}
            description: What to release, to which clusters, and how.
            properties:
              apply:
                description: How agents apply the objects and check their health.
                properties:
                  healthRules:
                    description: Custom health checks, which replace the built-in
                      ones. The first rule that matches an object is used.
                    items:
                      description: HealthRule checks the health of objects with CEL
                        expressions.
                      properties:
                        failed:
                          description: A CEL expression that is true when the object
                            has failed. The cluster then fails without waiting for
                            the progress deadline.
                          maxLength: 1024
                          type: string
                        healthy:
                          description: A CEL expression that is true when the object
                            is healthy. `self` is the live object.
                          maxLength: 1024
                          minLength: 1
                          type: string
                        target:
                          description: Selects the objects that the rule applies to.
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
                      - healthy
                      - target
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  ignoreFields:
                    description: Fields that the agent sets only when it creates an
                      object. Others may then change them.
                    items:
                      description: IgnoreRule names fields that the agent does not
                        repair.
                      properties:
                        paths:
                          description: JSON pointers to the fields, such as /spec/replicas.
                            Refer to a list element by its index, by its name, or
                            with * for all.
                          items:
                            maxLength: 512
                            pattern: ^/[^,]+$
                            type: string
                          maxItems: 32
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        target:
                          description: Selects the objects that the rule applies to.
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
                description: Steps and analysis for the release's Deployments, StatefulSets
                  and DaemonSets. They apply after the overrides.
                items:
                  description: |-
                    WorkloadCanary gives steps and analysis to a Deployment, StatefulSet or DaemonSet of a release, whose manifest needs no change.
                    Slipway adds a Rollout for it. With trafficRouting it also adds canaryService, which defaults to stableService with the suffix
                    -canary, and lists that in the routes. stableService defaults to the routes' backend that selects the Deployment's pods.
                  properties:
                    abortScaleDownDelaySeconds:
                      description: How long the pods of an aborted revision keep running.
                        Defaults to 30. With 0, they run until the next attempt.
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
                            description: RolloutAnalysisArg is a value that a Rollout
                              gives to a template's arg.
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
                                description: Takes the value from the Rollout. Set
                                  exactly one field.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  fieldRef:
                                    description: Uses a field of the Rollout's metadata.
                                    properties:
                                      fieldPath:
                                        description: One of metadata.name, metadata.namespace,
                                          metadata.uid, metadata.labels['KEY'] and
                                          metadata.annotations['KEY'].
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
                          description: Selects metrics that are measured, but do not
                            affect the result.
                          items:
                            description: DryRun selects metrics that do not affect
                              the result.
                            properties:
                              metricName:
                                description: The name of a metric, or a regular expression
                                  that matches whole names.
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
                            The first entry that matches is used. Defaults to 10.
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
                                description: The name of a metric, or a regular expression
                                  that matches whole names.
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
                      description: Labels and annotations for the new revision's pods,
                        until it becomes stable.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations to add to the pods. The pod template
                            must not have the same keys.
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
                      description: If true, the stable revision is scaled down as
                        it loses traffic. By default it keeps all its pods during
                        an update.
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
                        below replicas: a count, or a percentage, rounded down. Defaults
                        to 25%.'
                      pattern: ^(100|[0-9]{1,2})%$
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must be a count from 0 to 1000000, or a percentage
                        rule: type(self) in [string] || self >= 0 && self <= 1000000
                    minPodsPerReplicaSet:
                      description: The minimum number of pods of a revision that has
                        any pods. It is capped at replicas.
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
                      description: How long pods keep running after they have lost
                        their traffic. Defaults to 30. A value below 2 counts as 2.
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
                          description: Annotations to add to the pods. The pod template
                            must not have the same keys.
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
                                              description: One of metadata.name, metadata.namespace,
                                                metadata.uid, metadata.labels['KEY']
                                                and metadata.annotations['KEY'].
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
                                description: Selects metrics that are measured, but
                                  do not affect the result.
                                items:
                                  description: DryRun selects metrics that do not
                                    affect the result.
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
                                description: How many measurements of a metric are
                                  kept. The first entry that matches is used. Defaults
                                  to 10.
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
                          experiment:
                            description: Runs extra pods of both revisions for a while,
                              with analyses that compare them.
                            properties:
                              analyses:
                                description: The analyses that start once the pods
                                  are all available. If one fails, the update is aborted.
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
                                          that a Rollout gives to a template's arg.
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
                                            description: Takes the value from the
                                              Rollout. Set exactly one field.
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
                                                description: Uses the hash of the
                                                  stable revision (Stable) or of the
                                                  new revision (Latest).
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
                                      description: If true, the template is a ClusterAnalysisTemplate.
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
                                description: 'How long the pods run once they are
                                  all available: a number of seconds, or a duration
                                  such as 30s, 5m or 1h30m.'
                                pattern: ^([0-9]{1,7}|([0-9]{1,5}[smh]){1,3})$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: cannot be negative
                                  rule: self >= 0 || self.size() > 0
                              templates:
                                description: The groups of pods to run. Each gets
                                  a ReplicaSet, which is deleted after the step.
                                items:
                                  description: ExperimentTemplate is one group of
                                    an experiment's pods.
                                  properties:
                                    metadata:
                                      description: Labels and annotations to add to
                                        the pods. They replace the pod template's
                                        of the same key.
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            type: string
                                          description: Annotations to add to the pods.
                                            The pod template must not have the same
                                            keys.
                                          maxProperties: 32
                                          type: object
                                        labels:
                                          additionalProperties:
                                            type: string
                                          description: Labels to add to the pods.
                                            The pod template must not have the same
                                            keys.
                                          maxProperties: 32
                                          type: object
                                      type: object
                                    name:
                                      description: The name of the group, such as
                                        baseline.
                                      maxLength: 30
                                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                                      type: string
                                    replicas:
                                      description: The number of pods. Defaults to
                                        1.
                                      format: int32
                                      maximum: 1000000
                                      minimum: 1
                                      type: integer
                                    specRef:
                                      description: 'Whose pod template and config
                                        the pods have: the stable revision''s, or
                                        the canary''s.'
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
                            description: Sets the number of the new revision's pods
                              independently of its traffic, until the next such step.
                            properties:
                              matchTrafficWeight:
                                description: If true, the number of pods follows the
                                  traffic weight again.
                                type: boolean
                              replicas:
                                description: The number of pods.
                                format: int32
                                maximum: 1000000
                                minimum: 0
                                type: integer
                              weight:
                                description: The number of pods, as a percentage of
                                  the Rollout's replicas.
                                format: int32
                                maximum: 100
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: give exactly one of replicas, weight and matchTrafficWeight
                              rule: '[has(self.replicas), has(self.weight), has(self.matchTrafficWeight)
                                && self.matchTrafficWeight].exists_one(given, given)'
                          setHeaderRoute:
                            description: Sends requests with certain headers to the
                              new revision.
                            properties:
                              match:
                                description: The headers that a request must all have.
                                  An empty list removes the header route.
                                items:
                                  description: HeaderMatch matches one request header.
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
                                          description: The value must equal this text.
                                          maxLength: 256
                                          minLength: 1
                                          type: string
                                        prefix:
                                          description: The value must start with this
                                            text.
                                          maxLength: 256
                                          minLength: 1
                                          type: string
                                        regex:
                                          description: The value must match this regular
                                            expression.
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
                                  step with the same name replaces or removes it.
                                maxLength: 63
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                          setMirrorRoute:
                            description: Sends copies of certain requests to the new
                              revision, and discards its responses.
                            properties:
                              match:
                                description: A request must meet one of these. An
                                  empty list removes the mirror route, and an empty
                                  item matches every request.
                                items:
                                  description: MirrorMatch has conditions that a request
                                    must all meet. One with a method or a path applies
                                    only to HTTPRoutes.
                                  properties:
                                    headers:
                                      additionalProperties:
                                        description: HeaderValue matches the value
                                          of a header in one of three ways.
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
                                          description: The path must equal this one.
                                          maxLength: 1024
                                          pattern: ^/
                                          type: string
                                        prefix:
                                          description: The path must be this one or
                                            below it. So /api matches /api/users,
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
                                  step with the same name replaces or removes it.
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
                            description: Sends this percentage of traffic to the new
                              revision.
                            format: int32
                            maximum: 100
                            minimum: 0
                            type: integer
                        type: object
                        x-kubernetes-validations:
                        - message: a step has exactly one of setWeight, pause, analysis,
                            experiment, setCanaryScale, setHeaderRoute and setMirrorRoute
                          rule: '[has(self.setWeight), has(self.pause), has(self.analysis),
                            has(self.setCanaryScale), has(self.setHeaderRoute), has(self.setMirrorRoute),
                            has(self.experiment)].exists_one(given, given)'
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: atomic
                    target:
                      description: The workload. It must be in the release of every
                        selected cluster.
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
                          description: Splits traffic by setting the weights of backendRefs
                            in Gateway API routes.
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
                                The controller sets the weights in every rule that
                                lists both Services.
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
                    rule: self.target.kind == 'Deployment' || !has(self.steps) ||
                      !self.steps.exists(s, has(s.experiment))
                  - message: stableService and canaryService must differ
                    rule: '!has(self.stableService) || !has(self.canaryService) ||
                      self.stableService != self.canaryService'
                  - message: setCanaryScale, setHeaderRoute and setMirrorRoute need
                      trafficRouting
                    rule: has(self.trafficRouting) || !has(self.steps) || !self.steps.exists(s,
                      has(s.setCanaryScale) || has(s.setHeaderRoute) || has(s.setMirrorRoute))
                  - message: dynamicStableScale, minPodsPerReplicaSet and the scale-down
                      delays need trafficRouting
                    rule: has(self.trafficRouting) || !(has(self.dynamicStableScale)
                      && self.dynamicStableScale || has(self.minPodsPerReplicaSet)
                      || has(self.scaleDownDelaySeconds) || has(self.scaleDownDelayRevisionLimit)
                      || has(self.abortScaleDownDelaySeconds))
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              content:
                description: |-
                  The manifests to release, as stored on the hub. `slipway release` sets this field, and
                  changes no other unless you pass `--placement`.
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
                - message: content needs a digest or variants
                  rule: has(self.digest) || has(self.variants)
              deletionPolicy:
                description: |-
                  What happens to the workloads when the Placement is deleted. With Orphan, the default,
                  they keep running. With Delete, they are deleted too.
                enum:
                - Orphan
                - Delete
                type: string
              dependsOn:
                description: |-
                  Other Placements of the same tenant that must be healthy on a cluster before a release starts there.
                  They are removed from a cluster only after this one. A change takes effect at once.
                items:
                  description: Dependency names a Placement that another depends on.
                  properties:
                    placement:
                      description: The name of the Placement, in the same namespace.
                      maxLength: 52
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                  required:
                  - placement
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - placement
                x-kubernetes-list-type: map
              minAvailable:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  How many healthy clusters must remain when a cluster is drained: a count, or a percentage
                  of the clusters that the policy asks for, rounded up. Defaults to 1.
                maxLength: 4
                pattern: ^([1-9]?[0-9]|100)%$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a count from 0 to 1000000, or a percentage
                  rule: type(self) in [string] || self >= 0 && self <= 1000000
              overrides:
                description: |-
                  Patches that change or omit objects on some clusters. They are applied in order. In their
                  string values, `${cluster.name}` and `${cluster.labels.KEY}` are replaced for each cluster.
                items:
                  description: Override patches or omits objects on some clusters.
                  properties:
                    clusterSelector:
                      description: Selects the clusters that get the override. Defaults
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
                    delete:
                      description: If true, the selected clusters do not get the objects.
                      type: boolean
                    jsonPatch:
                      description: A JSON patch, as defined by RFC 6902.
                      items:
                        description: PatchOperation is one step of a JSON patch.
                        properties:
                          from:
                            description: A JSON pointer to the source field, for move
                              and copy.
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
                            description: A JSON pointer to the field to operate on,
                              such as /spec/replicas.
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
                      description: Selects the objects to change, as they are before
                        any override. {} selects all objects.
                      properties:
                        group:
                          description: The API group of the objects, or "" for the
                            core group. Defaults to any group.
                          maxLength: 253
                          type: string
                        kind:
                          description: The kind of the objects. Defaults to any kind.
                          maxLength: 63
                          type: string
                        labelSelector:
                          description: Labels that the objects must have.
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
                          description: The name of the objects. Defaults to any name.
                          maxLength: 317
                          type: string
                        namespace:
                          description: The namespace of the objects. Defaults to any
                            namespace.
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
              policy:
                description: |-
                  Chooses which of the tenant's clusters run the application. Defaults to all of them. A
                  change adds or removes clusters without making a new release.
                properties:
                  affinity:
                    description: What the placement requires of its clusters, and
                      what it prefers.
                    properties:
                      clusterAffinity:
                        description: Rules for choosing clusters. A chosen cluster
                          stays chosen until the policy changes, even if its labels
                          or properties change.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: Scores the clusters that qualify. PickN prefers
                              those with the highest total.
                            items:
                              description: Preference adds its weight to the score
                                of each cluster that it matches.
                              properties:
                                preference:
                                  description: Which clusters get the score.
                                  properties:
                                    labelSelector:
                                      description: Labels that the MemberCluster must
                                        have.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    propertySelector:
                                      description: Requirements on the properties
                                        that the cluster's agent reports.
                                      properties:
                                        matchExpressions:
                                          description: Comparisons that must all be
                                            true. A cluster that does not report the
                                            property does not match.
                                          items:
                                            description: PropertyRequirement compares
                                              one property of a cluster with a value.
                                            properties:
                                              name:
                                                description: The property to compare.
                                                enum:
                                                - kubernetes-version
                                                - node-count
                                                - total-cpu
                                                - allocatable-cpu
                                                - available-cpu
                                                - total-memory
                                                - allocatable-memory
                                                - available-memory
                                                type: string
                                              operator:
                                                description: How the property is compared
                                                  with the value. For example, Ge
                                                  means that the property is greater
                                                  or equal.
                                                enum:
                                                - Gt
                                                - Ge
                                                - Eq
                                                - Ne
                                                - Lt
                                                - Le
                                                type: string
                                              values:
                                                description: One quantity such as
                                                  "16Gi", or one version such as "1.34".
                                                items:
                                                  maxLength: 32
                                                  type: string
                                                maxItems: 1
                                                minItems: 1
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - name
                                            - operator
                                            - values
                                            type: object
                                          maxItems: 16
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    propertySorter:
                                      description: |-
                                        Ranks the matching clusters by a property. The first gets the whole weight, the last gets
                                        none, and the others get a share in proportion to their values.
                                      properties:
                                        name:
                                          description: The property to sort by.
                                          enum:
                                          - kubernetes-version
                                          - node-count
                                          - total-cpu
                                          - allocatable-cpu
                                          - available-cpu
                                          - total-memory
                                          - allocatable-memory
                                          - available-memory
                                          type: string
                                        sortOrder:
                                          description: Ascending prefers the lowest
                                            value, and Descending the highest.
                                          enum:
                                          - Ascending
                                          - Descending
                                          type: string
                                      required:
                                      - name
                                      - sortOrder
                                      type: object
                                  type: object
                                weight:
                                  description: The score that each matching cluster
                                    gets.
                                  format: int32
                                  maximum: 100
                                  minimum: -100
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            maxItems: 16
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: Which clusters qualify. By default all do.
                            properties:
                              clusterSelectorTerms:
                                description: A cluster qualifies if any one of these
                                  terms matches it, or if the list is empty.
                                items:
                                  description: ClusterTerm matches a cluster if both
                                    of its selectors do.
                                  properties:
                                    labelSelector:
                                      description: Labels that the MemberCluster must
                                        have.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    propertySelector:
                                      description: Requirements on the properties
                                        that the cluster's agent reports.
                                      properties:
                                        matchExpressions:
                                          description: Comparisons that must all be
                                            true. A cluster that does not report the
                                            property does not match.
                                          items:
                                            description: PropertyRequirement compares
                                              one property of a cluster with a value.
                                            properties:
                                              name:
                                                description: The property to compare.
                                                enum:
                                                - kubernetes-version
                                                - node-count
                                                - total-cpu
                                                - allocatable-cpu
                                                - available-cpu
                                                - total-memory
                                                - allocatable-memory
                                                - available-memory
                                                type: string
                                              operator:
                                                description: How the property is compared
                                                  with the value. For example, Ge
                                                  means that the property is greater
                                                  or equal.
                                                enum:
                                                - Gt
                                                - Ge
                                                - Eq
                                                - Ne
                                                - Lt
                                                - Le
                                                type: string
                                              values:
                                                description: One quantity such as
                                                  "16Gi", or one version such as "1.34".
                                                items:
                                                  maxLength: 32
                                                  type: string
                                                maxItems: 1
                                                minItems: 1
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - name
                                            - operator
                                            - values
                                            type: object
                                          maxItems: 16
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                  type: object
                                maxItems: 10
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                    type: object
                  clusterNames:
                    description: The names of the clusters that PickFixed chooses.
                    items:
                      maxLength: 48
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  numberOfClusters:
                    description: How many clusters PickN chooses.
                    format: int32
                    maximum: 10000
                    minimum: 0
                    type: integer
                  placementType:
                    description: |-
                      How clusters are chosen. PickAll, the default, chooses every cluster that qualifies. PickFixed
                      chooses those in clusterNames. PickN chooses the best numberOfClusters of those that qualify.
                    enum:
                    - PickAll
                    - PickFixed
                    - PickN
                    type: string
                  tolerations:
                    description: Allows clusters with matching taints to be chosen.
                    items:
                      description: Toleration allows clusters with a matching taint
                        to be chosen.
                      properties:
                        effect:
                          description: The effect of the taint. It can be omitted,
                            since there is only one.
                          enum:
                          - NoSchedule
                          type: string
                        key:
                          description: The key of the taint. Omit it, with the operator
                            Exists, to match every taint.
                          maxLength: 317
                          type: string
                        operator:
                          description: Equal, the default, matches a taint with the
                            same value. Exists matches any value.
                          enum:
                          - Equal
                          - Exists
                          type: string
                        value:
                          description: The value of the taint, for the operator Equal.
                          maxLength: 63
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: Exists takes no value, and Equal needs a key
                        rule: 'has(self.operator) && self.operator == ''Exists'' ?
                          !has(self.value) : has(self.key)'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  topologySpreadConstraints:
                    description: Makes PickN spread its clusters evenly over the values
                      of labels, such as regions.
                    items:
                      description: SpreadConstraint spreads the chosen clusters evenly
                        over the values of a label.
                      properties:
                        maxSkew:
                          description: The largest allowed difference between the
                            numbers of clusters chosen for any two values of the label.
                            Defaults to 1.
                          format: int32
                          minimum: 1
                          type: integer
                        topologyKey:
                          description: The key of the MemberCluster label to spread
                            over.
                          maxLength: 317
                          minLength: 1
                          type: string
                        whenUnsatisfiable:
                          description: |-
                            What happens if every remaining cluster would exceed maxSkew. DoNotSchedule, the default,
                            chooses fewer clusters. ScheduleAnyway exceeds maxSkew.
                          enum:
                          - DoNotSchedule
                          - ScheduleAnyway
                          type: string
                      required:
                      - topologyKey
                      type: object
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-validations:
                - message: clusterNames is needed for PickFixed, and is only for that
                  rule: (has(self.placementType) && self.placementType == 'PickFixed')
                    == has(self.clusterNames)
                - message: numberOfClusters is needed for PickN, and is only for that
                  rule: (has(self.placementType) && self.placementType == 'PickN')
                    == has(self.numberOfClusters)
                - message: PickFixed takes neither affinity nor tolerations
                  rule: '!has(self.clusterNames) || !has(self.affinity) && !has(self.tolerations)'
                - message: preferences and topologySpreadConstraints are only for
                    PickN
                  rule: has(self.numberOfClusters) || !has(self.topologySpreadConstraints)
                    && !self.?affinity.?clusterAffinity.?preferredDuringSchedulingIgnoredDuringExecution.hasValue()
              resourceSelectors:
                description: Selects live objects on the hub to release, instead of
                  content. The hub makes a new release when they change.
                items:
                  description: |-
                    ResourceSelector selects live objects on the hub: one by name, those with certain labels, or all of a kind.
                    It searches the Placement's namespace, unless another selector has the scope NamespaceWithResourceSelectors.
                  properties:
                    group:
                      description: The API group of the objects. Omit it for the core
                        group.
                      maxLength: 253
                      type: string
                    kind:
                      description: The kind of the objects. Without name or labelSelector,
                        all objects of the kind are selected.
                      maxLength: 63
                      minLength: 1
                      type: string
                    labelSelector:
                      description: Selects the objects with these labels.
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
                      description: Selects the one object with this name.
                      maxLength: 317
                      minLength: 1
                      type: string
                    selectionScope:
                      description: |-
                        Which objects are selected along with a Namespace. NamespaceWithResources, the default,
                        selects everything in it. NamespaceOnly selects nothing in it. NamespaceWithResourceSelectors
                        makes the other selectors search in it, instead of in the Placement's namespace.
                      enum:
                      - NamespaceWithResources
                      - NamespaceOnly
                      - NamespaceWithResourceSelectors
                      type: string
                    version:
                      description: The API version of the objects, such as v1.
                      maxLength: 63
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - version
                  type: object
                  x-kubernetes-validations:
                  - message: give name or labelSelector, not both
                    rule: '!has(self.name) || !has(self.labelSelector)'
                  - message: selectionScope is only for the kind Namespace
                    rule: '!has(self.selectionScope) || self.kind == ''Namespace'''
                  - message: NamespaceWithResourceSelectors needs a name
                    rule: '!has(self.selectionScope) || self.selectionScope != ''NamespaceWithResourceSelectors''
                      || has(self.name)'
                maxItems: 100
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              source:
                description: The files of a Source to release, instead of content.
                  The hub makes a new release when they change.
                properties:
                  adopt:
                    description: If true, releases may take over existing objects
                      that differ from their manifests, as `--adopt`.
                    type: boolean
                  chart:
                    description: A Helm chart, as `--chart`. Each cluster renders
                      it for itself.
                    properties:
                      path:
                        description: The chart's folder or archive, from the root
                          of the Source. Defaults to the root, which is the chart
                          of a `helm` Source.
                        maxLength: 1024
                        minLength: 1
                        type: string
                      runTests:
                        description: If true, the chart's tests run in each cluster,
                          and a failed test fails the release, as `--run-tests`.
                        type: boolean
                      set:
                        description: Assignments of the form KEY=VALUE, as `--set`.
                          They take precedence over values.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      setFile:
                        description: Assignments of the form KEY=PATH, whose value
                          is the text of a file in the Source, as `--set-file`.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      setString:
                        description: Assignments whose value is always a string, as
                          `--set-string`.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      skipCRDs:
                        description: If true, the chart's crds/ folder is left out,
                          as `--skip-crds`.
                        type: boolean
                      values:
                        description: |-
                          Values that take precedence over valuesFiles. In their strings, as in those of the files, `${cluster.name}` and
                          `${cluster.labels.KEY}` are replaced for each cluster. Everyone who can read the Placement can read them.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      valuesFiles:
                        description: Files of values, from the root of the Source,
                          as `--values`. Later files take precedence.
                        items:
                          description: SourcePath is a path from the root of a Source.
                            "." is the root.
                          maxLength: 1024
                          minLength: 1
                          type: string
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      valuesSource:
                        description: |-
                          The name of a second Source, from which all valuesFiles and setFile files are read, including those of variants.
                          Use it for a chart of a Helm repository with values from Git.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                      waitBeforeHooks:
                        description: If true, post-install and post-upgrade hooks
                          start only once the chart's objects are healthy, as `--wait-before-hooks`.
                        type: boolean
                    type: object
                  files:
                    description: A file of manifests, or a folder that is read recursively,
                      as `-f`.
                    properties:
                      path:
                        description: The path from the root of the Source. `.` is
                          the root.
                        maxLength: 1024
                        minLength: 1
                        type: string
                    required:
                    - path
                    type: object
                  kustomize:
                    description: A folder with a kustomization, as `-k`. It cannot
                      use remote bases.
                    properties:
                      path:
                        description: The path from the root of the Source. `.` is
                          the root.
                        maxLength: 1024
                        minLength: 1
                        type: string
                    required:
                    - path
                    type: object
                  name:
                    description: The name of a Source in the Placement's namespace.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: The namespace for objects that name none, as `-n`.
                      It is created where missing. Defaults to `default`.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  variants:
                    description: What the clusters of each variant in spec.variants
                      get, in addition to the above.
                    items:
                      description: SourceVariant is what the clusters of one variant
                        get.
                      properties:
                        chart:
                          description: Values that are added to the chart's common
                            ones.
                          properties:
                            set:
                              description: Assignments of the form KEY=VALUE, as `--set`.
                                They take precedence over values.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 100
                              type: array
                              x-kubernetes-list-type: atomic
                            setFile:
                              description: Assignments of the form KEY=PATH, whose
                                value is the text of a file in the Source, as `--set-file`.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 100
                              type: array
                              x-kubernetes-list-type: atomic
                            setString:
                              description: Assignments whose value is always a string,
                                as `--set-string`.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 100
                              type: array
                              x-kubernetes-list-type: atomic
                            values:
                              description: |-
                                Values that take precedence over valuesFiles. In their strings, as in those of the files, `${cluster.name}` and
                                `${cluster.labels.KEY}` are replaced for each cluster. Everyone who can read the Placement can read them.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            valuesFiles:
                              description: Files of values, from the root of the Source,
                                as `--values`. Later files take precedence.
                              items:
                                description: SourcePath is a path from the root of
                                  a Source. "." is the root.
                                maxLength: 1024
                                minLength: 1
                                type: string
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        files:
                          description: Manifests that are added to the common ones,
                            and replace those of the same name.
                          properties:
                            path:
                              description: The path from the root of the Source. `.`
                                is the root.
                              maxLength: 1024
                              minLength: 1
                              type: string
                          required:
                          - path
                          type: object
                        kustomize:
                          description: A kustomization that replaces the common one.
                          properties:
                            path:
                              description: The path from the root of the Source. `.`
                                is the root.
                              maxLength: 1024
                              minLength: 1
                              type: string
                          required:
                          - path
                          type: object
                        name:
                          description: The name of a variant in the Placement's spec.variants.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: give files, kustomize or chart
                        rule: has(self.files) || has(self.kustomize) || has(self.chart)
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: give files, kustomize, chart or variants
                  rule: has(self.files) || has(self.kustomize) || has(self.chart)
                    || has(self.variants)
                - message: a variant's chart values need a chart
                  rule: has(self.chart) || !has(self.variants) || self.variants.all(v,
                    !has(v.chart))
              strategy:
                description: How a release moves through the clusters. A change takes
                  effect with the next release or retry.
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
              suspend:
                description: |-
                  If true, the hub makes no new release and starts no new stage. Drift is still repaired,
                  and rollbacks and changes of the chosen clusters continue.
                type: boolean
              variants:
                description: Groups of clusters that get their own manifests. A cluster
                  belongs to the first variant that matches it.
                items:
                  description: Variant is a group of clusters that gets its own manifests.
                  properties:
                    clusterSelector:
                      description: Selects the variant's clusters by the labels of
                        their MemberClusters.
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
                      description: The name of the variant, as used in `slipway release
                        -f VARIANT=PATH`.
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
            - message: resourceSelectors take the place of released files, and so
                exclude content and variants
              rule: '!has(self.resourceSelectors) || !has(self.content) && !has(self.variants)'
            - message: source excludes content and resourceSelectors
              rule: '!has(self.source) || !has(self.content) && !has(self.resourceSelectors)'
            - message: only content from a Source can name a commit
              rule: '!has(self.content) || !has(self.content.commit)'
          status:
            default:
              observedGeneration: -1
            description: The state of the latest release. The hub writes it.
            properties:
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
              inFlight:
                description: 'With onNewRelease: Queue, the numbers of the releases
                  that are Progressing or RollingBack, oldest first.'
                items:
                  format: int64
                  type: integer
                type: array
                x-kubernetes-list-type: atomic
              latestRelease:
                description: The number of the latest release.
                format: int64
                type: integer
              latestSchedule:
                description: The number of the latest Schedule.
                format: int64
                type: integer
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              phase:
                description: The phase of the latest release.
                enum:
                - Progressing
                - Succeeded
                - RollingBack
                - RolledBack
                - Halted
                - Superseded
                - Blocked
                type: string
              selected:
                description: The digest of the objects that resourceSelectors last
                  selected.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              source:
                description: What has been built for spec.source.
                properties:
                  cause:
                    description: What is wrong with the Source or the build, if anything.
                      The condition SourceReady is made from it.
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
                  content:
                    description: The content that was built for the current spec.source.
                      It is absent if there is none yet, or the build failed.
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
                        description: Who submitted the content. Changing only this
                          field makes no release.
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
                        description: The digest of the manifests for clusters that
                          are in no variant. They are stored in the Placement's namespace.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      requires:
                        description: Releases of other Placements that must be healthy
                          on a cluster before this content starts there. `slipway
                          release --requires` sets it.
                        items:
                          description: Requirement is a Dependency of one content,
                            on a release of the other Placement.
                          properties:
                            minRelease:
                              description: The lowest number of a release that the
                                other Placement may run.
                              format: int64
                              minimum: 1
                              type: integer
                            placement:
                              description: The name of the Placement, in the same
                                namespace.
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
                        description: True if the content is a chart whose values use
                          `${cluster.name}` or `${cluster.labels.KEY}`. `slipway release`
                          sets it.
                        type: boolean
                      variants:
                        description: The manifests of each variant, sorted by name.
                        items:
                          description: VariantContent refers to the manifests of one
                            variant.
                          properties:
                            digest:
                              description: The digest of all the manifests that the
                                variant's clusters get.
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
                    - message: content needs a digest or variants
                      rule: has(self.digest) || has(self.variants)
                type: object
              stableRelease:
                description: 'The number of the stable release: the last that succeeded,
                  which clusters roll back to on a failure.'
                format: int64
                type: integer
              warnings:
                description: Possible mistakes, such as an override that matches nothing.
                  They do not block a release.
                items:
                  maxLength: 2048
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 52 characters and no dot
          rule: self.metadata.name.size() <= 52 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
