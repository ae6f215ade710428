---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rollouts.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Rollout
    listKind: RolloutList
    plural: rollouts
    shortNames:
    - ro
    singular: rollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.currentPodHash
      name: Revision
      type: string
    - jsonPath: .status.weight
      name: Weight
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Status
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Rollout runs pods as a Deployment does, but updates them with a canary or blue-green strategy. It is an object of a
          member cluster. Each version of its pod template and configuration is called a revision, and is identified by a hash.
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
            description: The pods to run, and how to update them.
            properties:
              analysis:
                description: How many finished AnalysisRuns are kept.
                properties:
                  successfulRunHistoryLimit:
                    description: How many successful runs are kept. Defaults to 5.
                    format: int32
                    minimum: 0
                    type: integer
                  unsuccessfulRunHistoryLimit:
                    description: How many other finished runs are kept. Defaults to
                      5.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              commands:
                description: Commands from `slipway rollout` and from the agent. Each
                  names one attempt, and has no effect on any other.
                properties:
                  abort:
                    description: Rejects the attempt, and rolls back to the stable
                      revision. It takes precedence over the other commands.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                    required:
                    - attempt
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                  expedite:
                    description: Skips every pause. Analysis still runs.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                    required:
                    - attempt
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                  fallBack:
                    description: |-
                      Skips every step and all analysis, for a rollback. The revision that is rolled back must
                      pass the steps if it is released again.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                    required:
                    - attempt
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                  promote:
                    description: Ends the pause of one step, or accepts its inconclusive
                      analysis.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                      stepIndex:
                        description: The step, as in the Rollout's status.currentStepIndex.
                        format: int32
                        minimum: 0
                        type: integer
                    required:
                    - attempt
                    - revision
                    - stepIndex
                    type: object
                    x-kubernetes-map-type: atomic
                  promoteFull:
                    description: Skips every step and all analysis.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                    required:
                    - attempt
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                  retry:
                    description: Starts an aborted revision again from the first step,
                      as a new attempt.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                    required:
                    - attempt
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                  stage:
                    description: Tells the analyses that count requests about the
                      release's stage, and its verdicts. The agent sets it.
                    properties:
                      attempt:
                        description: The attempt, as in the Rollout's status.attempt.
                        format: int64
                        type: integer
                      clusters:
                        description: How many clusters the stage had when this one
                          started. The more there are, the more evidence a cluster
                          needs to fail by itself.
                        format: int32
                        type: integer
                      pooled:
                        description: True while the hub judges the counts of the stage's
                          clusters together. Otherwise a cluster without a verdict
                          decides by its own counts.
                        type: boolean
                      release:
                        description: The release that the attempt's counts belong
                          to.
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
                      revision:
                        description: The revision, as in the Rollout's status.currentPodHash.
                        maxLength: 63
                        type: string
                      verdicts:
                        description: The stage's verdicts.
                        items:
                          description: MetricVerdict is the stage's verdict on one
                            metric.
                          properties:
                            background:
                              description: True for the background analysis.
                              type: boolean
                            errorBurst:
                              description: How many errors are taken for one fault,
                                if the stage's errors call for more than the metric's
                                setting.
                              format: int32
                              type: integer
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
                              description: Successful or Failed, which are final,
                                or Inconclusive, which more requests can change. It
                                is absent while there is no verdict.
                              maxLength: 64
                              type: string
                            slowBurst:
                              description: The same for slow requests.
                              format: int32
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
                    required:
                    - attempt
                    - release
                    - revision
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              inputs:
                description: |-
                  The ConfigMaps, Secrets and other objects that were released together with this spec. An update
                  waits until each has the listed digest. The agent sets this field when it applies a release.
                items:
                  description: |-
                    RolloutInput is one version of an object that a Rollout uses. A ConfigMap or Secret is
                    part of the revision, and the revision's pods use an immutable copy of it.
                  properties:
                    digest:
                      description: The value that the object's annotation slipway.dev/digest
                        must have.
                      maxLength: 64
                      minLength: 1
                      type: string
                    kind:
                      description: The kind of the object.
                      enum:
                      - ConfigMap
                      - Secret
                      - Deployment
                      - StatefulSet
                      - DaemonSet
                      - AnalysisTemplate
                      - ClusterAnalysisTemplate
                      type: string
                    name:
                      description: The name of the object.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - digest
                  - kind
                  - name
                  type: object
                maxItems: 128
                type: array
                x-kubernetes-list-type: atomic
              minReadySeconds:
                description: How long a pod must be ready before it counts as available.
                  Defaults to 0.
                format: int32
                minimum: 0
                type: integer
              paused:
                description: If true, an update stays at its current step, and no
                  new update starts. Scaling and aborting still work.
                type: boolean
              progressDeadlineAbort:
                description: Whether a missed progress deadline aborts the update.
                  If false, it is only reported. Defaults to true.
                type: boolean
              progressDeadlineSeconds:
                description: How long a step may wait without one more pod becoming
                  available. Pauses and analysis do not count. Defaults to 600.
                format: int32
                minimum: 1
                type: integer
              replicas:
                default: 1
                description: How many pods are needed to serve all traffic. An autoscaler
                  may set it.
                format: int32
                maximum: 1000000
                minimum: 0
                type: integer
              restartAt:
                description: |-
                  Restarts the pods that were created before this time, by evicting them within
                  maxUnavailable. `slipway rollout restart` sets it.
                format: date-time
                type: string
              revisionHistoryLimit:
                description: How many old ReplicaSets without pods are kept. Defaults
                  to 10.
                format: int32
                minimum: 0
                type: integer
              rollbackWindow:
                description: Lets an update to a recent stable revision skip the steps.
                  By default this applies only to the previous stable revision.
                properties:
                  revisions:
                    description: How many of the previous stable revisions skip the
                      steps.
                    format: int32
                    maximum: 20
                    minimum: 0
                    type: integer
                required:
                - revisions
                type: object
              selector:
                description: Selects the Rollout's pods, and must match the template's
                  labels. With workloadRef, it defaults to the Deployment's selector.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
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
              strategy:
                description: How pods and traffic move to a new revision.
                properties:
                  blueGreen:
                    description: Starts the new revision beside the old one, and then
                      switches all traffic at once.
                    properties:
                      abortScaleDownDelaySeconds:
                        description: How long the pods of an aborted revision keep
                          running. Defaults to 30. With 0, they run until the next
                          attempt.
                        format: int32
                        minimum: 0
                        type: integer
                      activeMetadata:
                        description: Labels and annotations for the pods behind activeService.
                          They are set without restarting the pods.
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
                      activeService:
                        description: The name of the Service that carries production
                          traffic. The controller switches it to the new revision
                          on promotion.
                        maxLength: 63
                        minLength: 1
                        type: string
                      autoPromotionEnabled:
                        description: If false, traffic is switched only after someone
                          promotes the Rollout. Defaults to true.
                        type: boolean
                      autoPromotionSeconds:
                        description: How long to wait before switching traffic automatically.
                          Defaults to 0.
                        format: int32
                        minimum: 0
                        type: integer
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: 'How many pods a restart may evict at once: a
                          count or a percentage, but at least 1. Defaults to 25%.'
                        pattern: ^(100|[0-9]{1,2})%$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be a count from 0 to 1000000, or a percentage
                          rule: type(self) in [string] || self >= 0 && self <= 1000000
                      postPromotionAnalysis:
                        description: An analysis that runs after traffic is switched.
                          If it fails, traffic is switched back.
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
                            description: Selects metrics that are measured, but do
                              not affect the result.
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
                      prePromotionAnalysis:
                        description: An analysis that must pass before traffic is
                          switched.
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
                            description: Selects metrics that are measured, but do
                              not affect the result.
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
                      previewMetadata:
                        description: Labels and annotations for the new revision's
                          pods, until traffic is switched to them.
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
                      previewReplicaCount:
                        description: How many pods the new revision has until it is
                          promoted. Defaults to replicas.
                        format: int32
                        maximum: 1000000
                        minimum: 1
                        type: integer
                      previewService:
                        description: |-
                          The name of a Service that the controller points at the new revision's pods during an
                          update, and otherwise at the stable revision's.
                        maxLength: 63
                        minLength: 1
                        type: string
                      scaleDownDelayRevisionLimit:
                        description: |-
                          How many old revisions may wait for that delay at once. Older ones are scaled down after 2
                          seconds. By default there is no limit.
                        format: int32
                        minimum: 0
                        type: integer
                      scaleDownDelaySeconds:
                        description: How long pods keep running after they have lost
                          their traffic. Defaults to 30. A value below 2 counts as
                          2.
                        format: int32
                        minimum: 0
                        type: integer
                    required:
                    - activeService
                    type: object
                    x-kubernetes-validations:
                    - message: activeService and previewService must differ
                      rule: '!has(self.previewService) || self.previewService != self.activeService'
                    - message: autoPromotionSeconds needs autoPromotionEnabled
                      rule: '!has(self.autoPromotionSeconds) || !has(self.autoPromotionEnabled)
                        || self.autoPromotionEnabled'
                  canary:
                    description: Gives the new revision more traffic step by step.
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
                            description: Selects metrics that are measured, but do
                              not affect the result.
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
                      scaleDownDelayRevisionLimit:
                        description: |-
                          How many old revisions may wait for that delay at once. Older ones are scaled down after 2
                          seconds. By default there is no limit.
                        format: int32
                        minimum: 0
                        type: integer
                      scaleDownDelaySeconds:
                        description: How long pods keep running after they have lost
                          their traffic. Defaults to 30. A value below 2 counts as
                          2.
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
                                    description: AnalysisTemplateReference names a
                                      template.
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
                              description: Runs extra pods of both revisions for a
                                while, with analyses that compare them.
                              properties:
                                analyses:
                                  description: The analyses that start once the pods
                                    are all available. If one fails, the update is
                                    aborted.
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
                                                  description: Uses the hash of the
                                                    stable revision (Stable) or of
                                                    the new revision (Latest).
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
                                        description: The number of pods. Defaults
                                          to 1.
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
                                independently of its traffic, until the next such
                                step.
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
                                  && self.matchTrafficWeight].exists_one(given, given)'
                            setHeaderRoute:
                              description: Sends requests with certain headers to
                                the new revision.
                              properties:
                                match:
                                  description: The headers that a request must all
                                    have. An empty list removes the header route.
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
                                    step with the same name replaces or removes it.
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
                                  description: A request must meet one of these. An
                                    empty list removes the mirror route, and an empty
                                    item matches every request.
                                  items:
                                    description: MirrorMatch has conditions that a
                                      request must all meet. One with a method or
                                      a path applies only to HTTPRoutes.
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
                              description: Sends this percentage of traffic to the
                                new revision.
                              format: int32
                              maximum: 100
                              minimum: 0
                              type: integer
                          type: object
                          x-kubernetes-validations:
                          - message: a step has exactly one of setWeight, pause, analysis,
                              experiment, setCanaryScale, setHeaderRoute and setMirrorRoute
                            rule: '[has(self.setWeight), has(self.pause), has(self.analysis),
                              has(self.setCanaryScale), has(self.setHeaderRoute),
                              has(self.setMirrorRoute), has(self.experiment)].exists_one(given,
                              given)'
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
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
                    type: object
                    x-kubernetes-validations:
                    - message: trafficRouting needs stableService and canaryService
                      rule: '!has(self.trafficRouting) || has(self.stableService)
                        && has(self.canaryService)'
                    - message: stableService and canaryService must differ
                      rule: '!has(self.stableService) || !has(self.canaryService)
                        || self.stableService != self.canaryService'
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
                type: object
                x-kubernetes-validations:
                - message: give either canary or blueGreen
                  rule: has(self.canary) != has(self.blueGreen)
              template:
                description: |-
                  A pod template, as in a Deployment. Changing it starts an update. It is stored exactly as
                  written, because its hash identifies the revision.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workloadRef:
                description: |-
                  Uses the pod template of a Deployment in the same namespace, instead of template. A Rollout that was made for
                  a Placement's spec.canaries may name a StatefulSet or DaemonSet, which keeps its own pods and replicas.
                properties:
                  apiVersion:
                    description: The API version of the workload.
                    enum:
                    - apps/v1
                    type: string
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
                  scaleDown:
                    description: |-
                      When the Deployment's own pods are removed: never (the default), onsuccess (once the
                      Rollout is healthy) or progressively (as the Rollout's pods become available).
                    enum:
                    - never
                    - onsuccess
                    - progressively
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
            required:
            - strategy
            type: object
            x-kubernetes-validations:
            - message: give either template or workloadRef
              rule: has(self.template) != has(self.workloadRef)
            - message: a template needs a selector
              rule: has(self.selector) || !has(self.template)
            - message: restart a StatefulSet or DaemonSet with kubectl rollout restart
              rule: '!has(self.workloadRef) || self.workloadRef.kind == ''Deployment''
                || !has(self.restartAt)'
            - message: a StatefulSet or DaemonSet takes only a canary strategy, without
                Services or scaleDown
              rule: '!has(self.workloadRef) || self.workloadRef.kind == ''Deployment''
                || !has(self.workloadRef.scaleDown) && has(self.strategy.canary) &&
                !has(self.strategy.canary.stableService) && !has(self.strategy.canary.canaryService)'
            - message: a StatefulSet or DaemonSet takes no experiment step
              rule: '!has(self.workloadRef) || self.workloadRef.kind == ''Deployment''
                || !has(self.strategy.canary) || !has(self.strategy.canary.steps)
                || !self.strategy.canary.steps.exists(s, has(s.experiment))'
          status:
            default:
              observedGeneration: -1
            description: The progress of the current update. The Rollout controller
              writes it.
            properties:
              HPAReplicas:
                description: The number of pods that autoscalers see. It excludes
                  the extra pods of an update.
                format: int32
                type: integer
              abort:
                description: True once the attempt is aborted.
                type: boolean
              abortCause:
                description: Why the attempt was aborted, as fields that a program
                  can read.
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
              abortMessage:
                description: Why the attempt was aborted.
                maxLength: 1024
                type: string
              abortedAt:
                description: When the attempt was aborted.
                format: date-time
                type: string
              attempt:
                description: A counter that grows with each new revision and each
                  retry.
                format: int64
                type: integer
              availableReplicas:
                description: The number of pods that have been ready for minReadySeconds.
                format: int32
                type: integer
              backgroundExcused:
                description: True once a person has accepted an inconclusive background
                  analysis.
                type: boolean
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
              currentPodHash:
                description: 'The current revision: the one that the spec asks for.'
                maxLength: 63
                type: string
              currentStepIndex:
                description: The index of the current step, starting at 0. It is absent
                  until the update starts.
                format: int32
                type: integer
              draining:
                description: The revisions that have lost traffic, and will be scaled
                  down after a delay.
                items:
                  description: Drain records since when a revision has needed fewer
                    pods than it has.
                  properties:
                    replicas:
                      description: The most pods that the revision has needed since
                        the delay began.
                      format: int32
                      type: integer
                    revision:
                      description: The hash of the revision.
                      maxLength: 63
                      type: string
                    since:
                      description: When the delay began.
                      format: date-time
                      type: string
                  required:
                  - replicas
                  - revision
                  - since
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              evidence:
                description: The requests that this attempt's analyses have counted.
                  They stay once the revision is stable.
                items:
                  description: RolloutEvidence is what one of a Rollout's metrics
                    has counted.
                  properties:
                    background:
                      description: True for the background analysis.
                      type: boolean
                    counts:
                      description: The counts at each weight of the canary.
                      items:
                        description: WeightCounts are the requests that were answered
                          while the canary had one weight.
                        properties:
                          errors:
                            description: The requests, and how many of them failed.
                            properties:
                              canary:
                                description: The requests to the canary.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              canaryBad:
                                description: How many of them were bad.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              scatter:
                                description: 'How unevenly the stable revision''s
                                  bad requests came: the sum of each reading''s squared
                                  deviation, in thousandths.'
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              stable:
                                description: The requests to the stable revision.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              stableBad:
                                description: How many of them were bad.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                            type: object
                          slow:
                            description: The requests, and how many of them were slow.
                            properties:
                              canary:
                                description: The requests to the canary.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              canaryBad:
                                description: How many of them were bad.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              scatter:
                                description: 'How unevenly the stable revision''s
                                  bad requests came: the sum of each reading''s squared
                                  deviation, in thousandths.'
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              stable:
                                description: The requests to the stable revision.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                              stableBad:
                                description: How many of them were bad.
                                format: int64
                                maximum: 10000000000000
                                minimum: 0
                                type: integer
                            type: object
                          weight:
                            description: The canary's percentage of the traffic.
                            format: int32
                            type: integer
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    doubtful:
                      description: True if the cluster went on at maxDuration, although
                        its own canary looked worse than its stable revision.
                      type: boolean
                    ended:
                      description: True once the metric has ended.
                      type: boolean
                    expired:
                      description: True once maxDuration is over.
                      type: boolean
                    metric:
                      description: The name of the metric.
                      maxLength: 63
                      type: string
                    rules:
                      description: How the counts are judged.
                      properties:
                        burst:
                          description: The least number of errors that are taken for
                            one fault.
                          format: int32
                          maximum: 50
                          minimum: 1
                          type: integer
                        errorMargin:
                          description: By how much the canary's error rate may exceed
                            the stable revision's, per million.
                          format: int32
                          maximum: 1000000
                          minimum: 0
                          type: integer
                        falseAlarm:
                          description: The highest chance that a good canary fails,
                            per million.
                          format: int32
                          maximum: 1000000
                          minimum: 0
                          type: integer
                        falsePass:
                          description: The highest chance that a bad canary passes,
                            per million. It is absent if each cluster passes by minRequests.
                          format: int32
                          maximum: 1000000
                          minimum: 0
                          type: integer
                        onInconclusive:
                          description: What follows at maxDuration.
                          enum:
                          - Wait
                          - Fail
                          - Pass
                          type: string
                        scope:
                          description: Stage if the hub judges the counts together
                            with those of other clusters.
                          enum:
                          - Stage
                          - Cluster
                          type: string
                        slowMargin:
                          description: The same for the share of slow requests. It
                            is absent if latency is not measured.
                          format: int32
                          maximum: 1000000
                          minimum: 0
                          type: integer
                      required:
                      - burst
                      - falseAlarm
                      - scope
                      type: object
                    seconds:
                      description: For how long requests have been counted.
                      format: int32
                      minimum: 0
                      type: integer
                    secondsLeft:
                      description: With the metric's field evidence, the time until
                        maxDuration. Otherwise an estimate of the time until its last
                        measurement, if there is one.
                      format: int32
                      minimum: 0
                      type: integer
                    slowOver:
                      description: The latency above which a request counts as slow,
                        such as 250ms. It is absent until the stable revision has
                        answered 100 requests.
                      maxLength: 16
                      type: string
                    stepIndex:
                      description: The index of the analysis step, starting at 0.
                        It is absent for the background analysis.
                      format: int32
                      maximum: 10000
                      minimum: 0
                      type: integer
                  required:
                  - metric
                  - rules
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              formerlyStable:
                description: The previous stable revisions, newest first.
                items:
                  maxLength: 63
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              measurement:
                description: The latest measurement of this attempt's analysis.
                properties:
                  at:
                    description: When the measurement was taken.
                    format: date-time
                    type: string
                  metric:
                    description: The name of the metric.
                    maxLength: 253
                    type: string
                  phase:
                    description: The outcome of the measurement, such as Successful
                      or Failed.
                    maxLength: 64
                    type: string
                  reading:
                    description: The result as a decimal number, if it is a number.
                    maxLength: 64
                    type: string
                  value:
                    description: The measured result, as text.
                    maxLength: 256
                    type: string
                required:
                - at
                - metric
                - phase
                type: object
              message:
                description: What the Rollout is waiting for, or what went wrong.
                maxLength: 2048
                type: string
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              phase:
                description: The overall state of the Rollout.
                enum:
                - Progressing
                - Paused
                - Healthy
                - Degraded
                type: string
              readings:
                description: The most recent measurements of all metrics, oldest first.
                  The dashboard plots them.
                items:
                  description: Reading is a measurement, reduced to a point on a plot.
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
                      description: The result as a decimal number. It is absent if
                        the result is not a number.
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
              readyReplicas:
                description: The number of ready pods.
                format: int32
                type: integer
              refusal:
                description: The API server's error for a write that the controller
                  is retrying.
                maxLength: 1024
                type: string
              replicas:
                description: The number of pods of all revisions.
                format: int32
                type: integer
              restartedAt:
                description: The last spec.restartAt that was carried out.
                format: date-time
                type: string
              selector:
                description: The label selector that autoscalers use. It matches the
                  pods that share the load.
                maxLength: 4096
                type: string
              shortcut:
                description: Why the update skips its steps, if it does.
                enum:
                - FirstVersion
                - NoReplicas
                - Rollback
                - Promoted
                type: string
              stable:
                description: What the controller needs to recreate the stable ReplicaSet
                  if it is deleted, or the template that an abort gives back to a
                  StatefulSet or DaemonSet.
                properties:
                  copied:
                    description: The ConfigMaps and Secrets that the revision's pods
                      use copies of, each as KIND/NAME.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  revision:
                    description: The hash of the revision.
                    maxLength: 63
                    type: string
                  selector:
                    description: The Rollout's selector at that revision.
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
                  template:
                    description: The revision's pod template, as JSON.
                    maxLength: 262144
                    type: string
                required:
                - revision
                type: object
              stableRS:
                description: 'The stable revision: the last that was fully promoted.'
                maxLength: 63
                type: string
              steered:
                description: |-
                  The Services and routes whose selectors or weights the Rollout may have changed to
                  steer traffic. It undoes those changes when it stops using an object.
                properties:
                  grpcRoutes:
                    description: The names of the GRPCRoutes.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  httpRoutes:
                    description: The names of the HTTPRoutes.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  services:
                    description: The names of the Services.
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              steering:
                description: |-
                  A copy of the steering annotation of each steered object, so that a deleted object can be
                  recreated with its steering in place.
                items:
                  description: SavedSteering is a saved copy of a Rollout's annotation
                    on a Service or a route.
                  properties:
                    annotation:
                      description: The value of the annotation.
                      maxLength: 262144
                      type: string
                    kind:
                      description: Service, HTTPRoute or GRPCRoute.
                      maxLength: 63
                      type: string
                    name:
                      description: The name of the object.
                      maxLength: 253
                      type: string
                  required:
                  - annotation
                  - kind
                  - name
                  type: object
                maxItems: 34
                type: array
                x-kubernetes-list-type: atomic
              step:
                description: The current step in words, such as "step 2 of 5".
                maxLength: 64
                type: string
              stepReachedAt:
                description: When pods and traffic first matched the current step.
                  A pause is timed from then.
                format: date-time
                type: string
              stepsPassed:
                description: A hash of the steps that are complete. Editing one of
                  them starts a new attempt.
                maxLength: 64
                type: string
              tookOverFrom:
                description: The name of the workloadRef Deployment, once the Rollout
                  has scaled it down. The Rollout does that only once, unless it was
                  made for a Placement's spec.canaries.
                maxLength: 253
                type: string
              unmet:
                description: Tracks the progress deadline while pods or traffic do
                  not yet match the current step.
                properties:
                  mostCurrent:
                    description: The most available pods that the current revision
                      has had during the wait.
                    format: int32
                    type: integer
                  mostStable:
                    description: The most available pods that the stable revision
                      has had during the wait.
                    format: int32
                    type: integer
                  since:
                    description: When the wait began, or when either revision last
                      reached a new high in available pods.
                    format: date-time
                    type: string
                required:
                - since
                type: object
              updatedReplicas:
                description: The number of pods of the current revision.
                format: int32
                type: integer
              weight:
                description: The percentage of traffic that the current revision gets,
                  until it becomes stable.
                format: int32
                type: integer
              workload:
                description: What the Rollout asks of the StatefulSet or DaemonSet
                  of its workloadRef.
                properties:
                  digest:
                    description: The version of the workload that this is for, as
                      in spec.inputs. Any other version updates no pod.
                    maxLength: 64
                    type: string
                  partition:
                    description: The partition of a StatefulSet.
                    format: int32
                    type: integer
                  restore:
                    description: If true, the workload is to have the pod template
                      in status.stable, because the update was aborted.
                    type: boolean
                required:
                - digest
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: a Rollout's name has at most 63 characters
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.HPAReplicas
      status: {}
