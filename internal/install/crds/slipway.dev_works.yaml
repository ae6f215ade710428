---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: works.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Work
    listKind: WorkList
    plural: works
    singular: work
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.release.number
      name: Release
      type: integer
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.verdict
      name: Verdict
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
          Work tells one cluster which release of a Placement to run, and reports the result. The hub creates
          it in the cluster's namespace on the hub, slipway-member-CLUSTER, with the name TENANT.PLACEMENT.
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
            description: What the cluster should run. The hub writes it.
            properties:
              adopt:
                description: If true, the agent may take over existing objects that
                  differ from the manifests.
                type: boolean
              allowPrune:
                description: If true, a chart's render may prune more than half of
                  the placement's objects on the cluster.
                type: boolean
              analysis:
                description: The analysis of the cluster's stage. The hub sets it
                  when the stage's soak begins.
                properties:
                  args:
                    description: Values for the templates' args. They cannot use valueFrom,
                      which needs a Rollout.
                    items:
                      description: RolloutAnalysisArg is a value that a Rollout gives
                        to a template's arg.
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
                          description: Takes the value from the Rollout. Set exactly
                            one field.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            fieldRef:
                              description: Uses a field of the Rollout's metadata.
                              properties:
                                fieldPath:
                                  description: One of metadata.name, metadata.namespace,
                                    metadata.uid, metadata.labels['KEY'] and metadata.annotations['KEY'].
                                  maxLength: 400
                                  type: string
                              required:
                              - fieldPath
                              type: object
                            podTemplateHashValue:
                              description: Uses the hash of the stable revision (Stable)
                                or of the new revision (Latest).
                              enum:
                              - Stable
                              - Latest
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: 'valueFrom needs a Rollout: give a stage''s analysis
                          a value'
                        rule: '!has(self.valueFrom)'
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  dryRun:
                    description: Selects metrics that are measured, but do not affect
                      the result.
                    items:
                      description: DryRun selects metrics that do not affect the result.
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
                    description: How many measurements of a metric are kept. The first
                      entry that matches is used. Defaults to 10.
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
                  namespace:
                    description: The namespace of the AnalysisTemplates and of the
                      AnalysisRun. Defaults to the release's default namespace.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  run:
                    description: The name of the AnalysisRun. It is another for each
                      attempt and stage, and whenever the soak starts again.
                    maxLength: 253
                    minLength: 1
                    type: string
                  soak:
                    description: The stage's soak time, unless the release is expedited.
                      Metrics that have an interval and no end are measured for at
                      least that long.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration that is not negative
                      rule: duration(self) >= duration('0s')
                  templates:
                    description: The templates whose metrics are measured. They are
                      read on each member cluster, and are usually part of the release.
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
                - run
                - soak
                - templates
                type: object
              apply:
                description: How the agent applies the objects.
                properties:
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
              content:
                description: The digest of the manifests, which are stored in the
                  tenant's namespace.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              expedited:
                description: If true, canaries skip their pauses.
                type: boolean
              mode:
                description: |-
                  What the agent does. Forward applies the release, and Rollback rolls back to it. Restore undoes a rejected first release: it
                  restores adopted objects and deletes the rest. Remove deletes the objects. Orphan stops managing them and leaves them running.
                enum:
                - Forward
                - Rollback
                - Restore
                - Remove
                - Orphan
                type: string
              placementUID:
                description: The UID of the Placement. It keeps a new Placement from
                  pruning what an earlier one of the same name left running.
                maxLength: 64
                type: string
              progressDeadline:
                description: How long the cluster may take to become healthy.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1s
                  rule: duration(self) >= duration('1s')
              release:
                description: The release that the cluster should run.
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
              rollouts:
                description: Commands for the Rollouts in the release.
                properties:
                  abort:
                    description: If true, the Rollouts that are updating are aborted.
                      The hub sets it when it halts a release.
                    type: boolean
                  excuse:
                    description: The steps whose inconclusive analysis has been accepted.
                    items:
                      description: RolloutStep identifies one step of one Rollout
                        in a release.
                      properties:
                        name:
                          description: The name of the Rollout.
                          maxLength: 63
                          type: string
                        namespace:
                          description: The namespace of the Rollout.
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
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  promoteFull:
                    description: If true, the Rollouts skip their steps and analysis.
                    type: boolean
                  unpause:
                    description: The steps whose pause has been ended.
                    items:
                      description: RolloutStep identifies one step of one Rollout
                        in a release.
                      properties:
                        name:
                          description: The name of the Rollout.
                          maxLength: 63
                          type: string
                        namespace:
                          description: The namespace of the Rollout.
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
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              sequence:
                description: |-
                  A number that grows with each release, retry and rollback of the Placement. The agent refuses a
                  lower number than it has already seen, so a hub restored from a backup cannot undo a release.
                format: int64
                minimum: 1
                type: integer
              serviceAccount:
                description: The service account that the agent acts as.
                properties:
                  name:
                    description: The name of the service account.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: The namespace of the service account.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                - namespace
                type: object
              stage:
                description: The size of the cluster's stage and its verdicts, for
                  the analyses that count requests.
                properties:
                  clusters:
                    description: How many clusters the stage had when this one started.
                      The more there are, the more evidence a cluster needs to fail
                      by itself.
                    format: int32
                    type: integer
                  pooled:
                    description: True while the hub judges the counts of the stage's
                      clusters together. Otherwise a cluster without a verdict decides
                      by its own counts.
                    type: boolean
                  verdicts:
                    description: The stage's verdicts.
                    items:
                      description: MetricVerdict is the stage's verdict on one metric.
                      properties:
                        background:
                          description: True for the background analysis.
                          type: boolean
                        errorBurst:
                          description: How many errors are taken for one fault, if
                            the stage's errors call for more than the metric's setting.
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
                          description: Successful or Failed, which are final, or Inconclusive,
                            which more requests can change. It is absent while there
                            is no verdict.
                          maxLength: 64
                          type: string
                        slowBurst:
                          description: The same for slow requests.
                          format: int32
                          type: integer
                        stepIndex:
                          description: The index of the analysis step, starting at
                            0. It is absent for the background analysis.
                          format: int32
                          maximum: 10000
                          minimum: 0
                          type: integer
                        withoutEvidence:
                          description: True if onInconclusive made it Successful or
                            Failed.
                          type: boolean
                      required:
                      - metric
                      - name
                      - namespace
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              succeeded:
                description: True once the release has succeeded on the whole fleet.
                  The hub sets it only if the status has takingOverFromHelm.
                type: boolean
            required:
            - content
            - mode
            - placementUID
            - progressDeadline
            - release
            - sequence
            - serviceAccount
            type: object
            x-kubernetes-validations:
            - message: sequence cannot go down
              rule: self.sequence >= oldSelf.sequence
          status:
            default:
              observedGeneration: -1
            description: The result on the cluster. The cluster's agent writes it.
            properties:
              adopted:
                description: True if the agent has taken over existing objects, and
                  can restore them.
                type: boolean
              analysis:
                description: The state of spec.analysis. It does not affect the verdict.
                properties:
                  measurement:
                    description: The run's latest measurement.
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
                    description: The run's own message, or why it cannot be created.
                    maxLength: 1024
                    type: string
                  namespace:
                    description: The namespace of the AnalysisRun.
                    maxLength: 63
                    type: string
                  notStartedSince:
                    description: Since when the agent has tried in vain to create
                      the run. It is absent once the run exists.
                    format: date-time
                    type: string
                  phase:
                    description: Pending until the run has been created, Running,
                      and then the run's result. It is Error too if the run can never
                      be created.
                    maxLength: 64
                    type: string
                  readings:
                    description: The most recent measurements of all metrics, oldest
                      first.
                    items:
                      description: Reading is a measurement, reduced to a point on
                        a plot.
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
                  run:
                    description: The name of the AnalysisRun.
                    maxLength: 253
                    type: string
                required:
                - phase
                - run
                type: object
                x-kubernetes-validations:
                - message: a time cannot be read
                  rule: (!has(self.notStartedSince) || self.notStartedSince > timestamp('0001-01-01T00:00:00Z'))
                    && (!has(self.measurement) || self.measurement.at > timestamp('0001-01-01T00:00:00Z'))
                    && (!has(self.readings) || self.readings.all(m, m.at > timestamp('0001-01-01T00:00:00Z')))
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
              differenceCount:
                description: The total number of differences.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              differences:
                description: Fields that differ from the manifests and that the apply
                  options say not to repair. The list may be truncated.
                items:
                  description: Difference is one field in which an object differs
                    from its manifest.
                  properties:
                    group:
                      description: The API group of the object. It is empty for the
                        core group.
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
                      description: The namespace of the object. It is empty for a
                        cluster-scoped object.
                      maxLength: 63
                      type: string
                    path:
                      description: A JSON pointer to the field. It is empty if the
                        difference concerns the whole object.
                      maxLength: 256
                      type: string
                    valueInHub:
                      description: The value in the manifest, in the same form as
                        valueInMember.
                      maxLength: 256
                      type: string
                    valueInMember:
                      description: The value on the cluster, as shortened JSON. It
                        is empty if the field is absent. A Secret's values are hidden.
                      maxLength: 256
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              evidence:
                description: The requests that the analyses of the release's Rollouts
                  have counted. The list may be truncated.
                items:
                  description: WorkEvidence is what one metric of one of a Work's
                    Rollouts has counted.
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
                    name:
                      description: The name of the Rollout.
                      maxLength: 63
                      type: string
                    namespace:
                      description: The namespace of the Rollout.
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
                  - name
                  - namespace
                  - rules
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              interruptions:
                description: How often the cluster has stopped being healthy during
                  this sequence. Scaling a workload does not count.
                format: int32
                maximum: 1000
                minimum: 0
                type: integer
              lastSeenHealthy:
                description: True if the cluster was healthy when the agent could
                  last tell. It is set only while the agent cannot, as when it is
                  paused.
                type: boolean
              leftoverCount:
                description: The total number of leftovers.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              leftovers:
                description: |-
                  Objects that are no longer in the release but were not pruned, and objects that a rollback
                  did not change back. The list may be truncated.
                items:
                  description: Leftover is an object that was not pruned, or not rolled
                    back.
                  properties:
                    group:
                      description: The API group of the object. It is empty for the
                        core group.
                      maxLength: 253
                      type: string
                    kind:
                      description: The kind of the object.
                      maxLength: 63
                      type: string
                    message:
                      description: Why the object was left in place.
                      maxLength: 1024
                      type: string
                    name:
                      description: The name of the object.
                      maxLength: 317
                      type: string
                    namespace:
                      description: The namespace of the object. It is empty for a
                        cluster-scoped object.
                      maxLength: 63
                      type: string
                  required:
                  - kind
                  - message
                  - name
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              release:
                description: The release and attempt that this status describes.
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
              repairs:
                description: The objects whose drift the agent repaired most recently,
                  newest first. A new release drops those older than a day.
                items:
                  description: Repair is a change to an object of the release that
                    the agent has undone. It holds none of the object's values.
                  properties:
                    deleted:
                      description: True if the object had been deleted, and was created
                        again.
                      type: boolean
                    group:
                      description: The API group of the object. It is empty for the
                        core group.
                      maxLength: 253
                      type: string
                    kind:
                      description: The kind of the object.
                      maxLength: 63
                      type: string
                    manager:
                      description: The field manager that probably made the change,
                        such as kubectl-edit. It names a program, not a user.
                      maxLength: 128
                      type: string
                    name:
                      description: The name of the object.
                      maxLength: 317
                      type: string
                    namespace:
                      description: The namespace of the object. It is empty for a
                        cluster-scoped object.
                      maxLength: 63
                      type: string
                    path:
                      description: A JSON pointer to one of the fields that had been
                        changed, if that is known.
                      maxLength: 256
                      type: string
                    time:
                      description: When the agent repaired the object. Repeats of
                        the same repair in the following minute are not recorded.
                      format: date-time
                      type: string
                      x-kubernetes-validations:
                      - message: a time cannot be read
                        rule: self > timestamp('0001-01-01T00:00:00Z')
                  required:
                  - kind
                  - name
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              rollouts:
                description: The release's Rollouts that are not healthy. The list
                  may be truncated.
                items:
                  description: RolloutProgress is the summary of a Rollout's status
                    that an agent reports to the hub.
                  properties:
                    measurement:
                      description: The latest measurement of the Rollout's analysis.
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
                          description: The result as a decimal number, if it is a
                            number.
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
                    name:
                      description: The name of the Rollout.
                      maxLength: 63
                      type: string
                    namespace:
                      description: The namespace of the Rollout.
                      maxLength: 63
                      type: string
                    phase:
                      description: The phase of the Rollout.
                      enum:
                      - Progressing
                      - Paused
                      - Healthy
                      - Degraded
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
                    reason:
                      description: The reason of the Rollout's Ready condition.
                      maxLength: 64
                      type: string
                    revision:
                      description: The revision that the Rollout is updating to.
                      maxLength: 63
                      type: string
                    step:
                      description: The current step in words, such as "step 2 of 5".
                      maxLength: 64
                      type: string
                    stepIndex:
                      description: The index of the current step, starting at 0.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    weight:
                      description: The percentage of traffic that the new revision
                        gets.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                  required:
                  - name
                  - namespace
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              sequence:
                description: The highest spec.sequence that the cluster has seen for
                  this Placement.
                format: int64
                minimum: 0
                type: integer
              takingOverFromHelm:
                description: True while the cluster still has the records of a Helm
                  release that the placement has taken over.
                type: boolean
              unhealthy:
                description: The objects that are not healthy, the most telling first.
                  The list may be truncated.
                items:
                  description: UnhealthyObject is an object that keeps its cluster
                    from being healthy.
                  properties:
                    group:
                      description: The API group of the object. It is empty for the
                        core group.
                      maxLength: 253
                      type: string
                    kind:
                      description: The kind of the object.
                      maxLength: 63
                      type: string
                    message:
                      description: What is wrong. It is absent for an object that
                        is only making progress, so that not every step of that is
                        a write.
                      maxLength: 256
                      type: string
                    name:
                      description: The name of the object.
                      maxLength: 317
                      type: string
                    namespace:
                      description: The namespace of the object. It is empty for a
                        cluster-scoped object.
                      maxLength: 63
                      type: string
                    podReason:
                      description: The problem of one of its pods, if it has one.
                      maxLength: 64
                      type: string
                    reason:
                      description: Why the object is not healthy.
                      maxLength: 64
                      type: string
                  required:
                  - kind
                  - name
                  - reason
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              unhealthyCount:
                description: The total number of objects that are not healthy.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              verdict:
                description: The agent's overall result. The Ready condition has the
                  reason.
                enum:
                - Progressing
                - Healthy
                - Failed
                type: string
            type: object
            x-kubernetes-validations:
            - message: a time cannot be read
              rule: '!has(self.conditions) || self.conditions.all(c, c.lastTransitionTime
                > timestamp(''0001-01-01T00:00:00Z''))'
            - message: a time cannot be read
              rule: '!has(self.rollouts) || self.rollouts.all(r, (!has(r.measurement)
                || r.measurement.at > timestamp(''0001-01-01T00:00:00Z'')) && (!has(r.readings)
                || r.readings.all(m, m.at > timestamp(''0001-01-01T00:00:00Z''))))'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
