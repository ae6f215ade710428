---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: analysisruns.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: AnalysisRun
    listKind: AnalysisRunList
    plural: analysisruns
    singular: analysisrun
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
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
          AnalysisRun measures metrics until they pass or fail. Its result is final. It is created
          on the member cluster from AnalysisTemplates, for a Rollout or for a stage.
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
            description: What to measure, and when to stop.
            properties:
              args:
                description: Values that the metrics refer to as {{args.NAME}}.
                items:
                  description: AnalysisArg is a named value that metrics can refer
                    to.
                  properties:
                    name:
                      description: The name of the arg.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9_.-]+$
                      type: string
                    value:
                      description: The value. A value from the Rollout takes precedence.
                      maxLength: 4096
                      type: string
                    valueFrom:
                      description: Reads the value from a Secret, at each measurement.
                      properties:
                        secretKeyRef:
                          description: A key of a Secret in the namespace of the AnalysisRun.
                          properties:
                            key:
                              description: The key in the Secret's data.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The name of the Secret.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secretKeyRef
                      type: object
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: give value or valueFrom, not both
                    rule: '!has(self.value) || !has(self.valueFrom)'
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              conclude:
                description: |-
                  If true, each running metric passes as soon as its latest measurement has passed. A
                  Rollout sets it on its background analysis after the last step, and the agent on a stage's after the soak.
                type: boolean
              dryRun:
                description: Selects metrics that are measured, but do not affect
                  the result.
                items:
                  description: DryRun selects metrics that do not affect the result.
                  properties:
                    metricName:
                      description: The name of a metric, or a regular expression that
                        matches whole names.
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
                  description: MeasurementRetention says how many measurements of
                    some metrics are kept.
                  properties:
                    limit:
                      description: How many measurements to keep.
                      format: int32
                      maximum: 50
                      minimum: 1
                      type: integer
                    metricName:
                      description: The name of a metric, or a regular expression that
                        matches whole names.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - limit
                  - metricName
                  type: object
                maxItems: 20
                type: array
              metrics:
                description: The metrics. They are measured in parallel, and all must
                  pass.
                items:
                  description: |-
                    Metric says what to measure, how often, and which results pass. A count or limit is a
                    number, or a reference such as {{args.NAME}}.
                  properties:
                    consecutiveErrorLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: How many errors in a row are tolerated. Defaults
                        to 4.
                      x-kubernetes-int-or-string: true
                    consecutiveSuccessLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: If set, the metric passes when this many measurements
                        in a row have passed, and not otherwise.
                      x-kubernetes-int-or-string: true
                    count:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        How many measurements to take. Errors and measurements without data do not count. With an
                        interval and no count, a background analysis measures until the Rollout's steps are complete, and a stage's until its soak is over.
                      x-kubernetes-int-or-string: true
                    failureCondition:
                      description: |-
                        An expression over `result` that is true if a measurement fails. It takes precedence over
                        successCondition. If both are set and neither is true, the measurement is inconclusive.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    failureLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: How many failed measurements are tolerated. Defaults
                        to 0. With -1, only consecutiveSuccessLimit decides.
                      x-kubernetes-int-or-string: true
                    inconclusiveLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: How many inconclusive measurements are tolerated.
                        Defaults to 0.
                      x-kubernetes-int-or-string: true
                    initialDelay:
                      description: How long to wait before the first measurement.
                        By default there is no wait.
                      maxLength: 80
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration such as 30s, 5m or 1h30m
                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                    interval:
                      description: The time between measurements. Without it, the
                        metric is measured once. With evidence, it is the time between
                        readings of the counts, and defaults to 10s.
                      maxLength: 80
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration such as 30s, 5m or 1h30m
                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                    name:
                      description: The name of the metric. It must be unique within
                        the analysis.
                      maxLength: 63
                      minLength: 1
                      type: string
                    noDataTimeout:
                      description: How long to keep trying while the provider returns
                        no data. Defaults to 5m.
                      maxLength: 80
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration such as 30s, 5m or 1h30m
                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                    onNoData:
                      description: The metric's result after noDataTimeout. Defaults
                        to Inconclusive.
                      enum:
                      - Inconclusive
                      - Failed
                      maxLength: 64
                      type: string
                    provider:
                      description: Where the measurements come from.
                      properties:
                        gateway:
                          description: |-
                            Compares the canary's errors and latency with the stable revision's, as counted by the
                            built-in gateway. A 5xx response counts as an error.
                          properties:
                            canaryService:
                              description: The Service to check. Defaults to the Rollout's
                                Service for the new revision.
                              maxLength: 253
                              type: string
                            evidence:
                              description: If set, the canary passes only once the
                                requests of the whole stage show that it is within
                                the limits. Otherwise each cluster passes after minRequests.
                              properties:
                                burst:
                                  description: How many errors one fault may cause,
                                    as when a client retries. A higher number is used
                                    if the stable revision's errors call for it. Defaults
                                    to 5.
                                  format: int32
                                  maximum: 50
                                  minimum: 1
                                  type: integer
                                falseAlarm:
                                  description: The highest chance that a canary which
                                    is as good as the stable revision fails, in any
                                    of the stage's clusters. Defaults to 5%.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a percentage such as 1% or 0.5%
                                    rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                falsePass:
                                  description: The highest chance that a canary which
                                    is worse by maxErrorRateIncrease passes. Defaults
                                    to 5%.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a percentage such as 1% or 0.5%
                                    rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                maxDuration:
                                  description: How long a cluster counts requests
                                    before onInconclusive applies. Defaults to 30m.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a duration such as 30s, 5m or
                                      1h30m
                                    rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                minDuration:
                                  description: How long each cluster counts requests
                                    before it may pass. Defaults to 2m, or to maxDuration
                                    if that is shorter.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a duration such as 30s, 5m or
                                      1h30m
                                    rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                onInconclusive:
                                  description: 'What follows if there is no verdict
                                    by maxDuration: Wait for a person, Fail, or Pass
                                    if the measured difference is within the limits.
                                    Defaults to Wait.'
                                  enum:
                                  - Wait
                                  - Fail
                                  - Pass
                                  type: string
                                scope:
                                  description: 'Whose requests are judged together:
                                    those of all clusters in the release''s stage
                                    (Stage), or only this cluster''s (Cluster). Defaults
                                    to Stage.'
                                  enum:
                                  - Stage
                                  - Cluster
                                  type: string
                                warmUp:
                                  description: How long requests are ignored, at the
                                    start and after the canary's weight has risen.
                                    Defaults to 30s.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a duration such as 30s, 5m or
                                      1h30m
                                    rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                              type: object
                            latencyPercentile:
                              description: The latency percentile to compare. Defaults
                                to 95.
                              format: int32
                              maximum: 99
                              minimum: 50
                              type: integer
                            latencyTolerance:
                              description: A latency difference up to this duration
                                is always allowed. Defaults to 50ms.
                              maxLength: 80
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration such as 30s, 5m or 1h30m
                                rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                            maxErrorRate:
                              description: The highest error rate allowed for the
                                canary, regardless of the stable revision's.
                              maxLength: 80
                              type: string
                              x-kubernetes-validations:
                              - message: must be a percentage such as 1% or 0.5%
                                rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                            maxErrorRateIncrease:
                              description: By how many percentage points the canary's
                                error rate may exceed the stable revision's. Defaults
                                to 1%.
                              maxLength: 80
                              type: string
                              x-kubernetes-validations:
                              - message: must be a percentage such as 1% or 0.5%
                                rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                            maxLatency:
                              description: The highest latency allowed for the canary,
                                regardless of the stable Service's.
                              maxLength: 80
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration such as 30s, 5m or 1h30m
                                rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                            maxLatencyIncrease:
                              description: How much slower than the stable Service
                                the canary may be. Defaults to 50%.
                              maxLength: 80
                              type: string
                              x-kubernetes-validations:
                              - message: must be a percentage such as 1% or 0.5%
                                rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                            minRequests:
                              anyOf:
                              - type: integer
                              - type: string
                              description: How many requests the canary must answer
                                for one measurement. Defaults to 50, or with evidence
                                to none.
                              x-kubernetes-int-or-string: true
                            stableService:
                              description: The Service to compare it with. Defaults
                                to the Rollout's Service for the stable revision.
                              maxLength: 253
                              type: string
                          type: object
                        job:
                          description: Runs a Job. The measurement passes if the Job
                            completes.
                          properties:
                            metadata:
                              description: Labels and annotations for each Job.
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
                            spec:
                              description: The spec of the Job. Its activeDeadlineSeconds
                                defaults to 3600.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - spec
                          type: object
                        prometheus:
                          description: Runs a Prometheus query.
                          properties:
                            acceptWarnings:
                              description: If true, a response with warnings is used.
                                By default it counts as an error, because its data
                                may be incomplete.
                              type: boolean
                            address:
                              description: The URL of the Prometheus server, without
                                /api/v1.
                              maxLength: 2048
                              minLength: 1
                              type: string
                            authentication:
                              description: Credentials for the server. Set only one
                                field, and pass the secret part as an arg from a Secret.
                              maxProperties: 1
                              properties:
                                basicAuth:
                                  description: Uses HTTP basic authentication.
                                  properties:
                                    password:
                                      description: The password.
                                      maxLength: 1024
                                      type: string
                                    username:
                                      description: The user name.
                                      maxLength: 256
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                oauth2:
                                  description: Gets a token with the OAuth 2.0 client
                                    credentials grant.
                                  properties:
                                    clientId:
                                      description: The client ID.
                                      maxLength: 256
                                      type: string
                                    clientSecret:
                                      description: The client secret.
                                      maxLength: 1024
                                      type: string
                                    scopes:
                                      description: The scopes to request.
                                      items:
                                        maxLength: 256
                                        type: string
                                      maxItems: 16
                                      type: array
                                    tokenUrl:
                                      description: The URL of the token endpoint.
                                      maxLength: 2048
                                      type: string
                                  required:
                                  - clientId
                                  - clientSecret
                                  - tokenUrl
                                  type: object
                              type: object
                            counts:
                              description: Compares the canary's error rate with the
                                stable revision's, as the gateway provider does, instead
                                of judging one query.
                              properties:
                                canaryErrors:
                                  description: The canary's failed requests.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                canaryRequests:
                                  description: The canary's requests, including those
                                    that failed.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                evidence:
                                  description: If set, the canary passes only once
                                    the requests of the whole stage show that it is
                                    within the limits. Otherwise each cluster passes
                                    after minRequests.
                                  properties:
                                    burst:
                                      description: How many errors one fault may cause,
                                        as when a client retries. A higher number
                                        is used if the stable revision's errors call
                                        for it. Defaults to 5.
                                      format: int32
                                      maximum: 50
                                      minimum: 1
                                      type: integer
                                    falseAlarm:
                                      description: The highest chance that a canary
                                        which is as good as the stable revision fails,
                                        in any of the stage's clusters. Defaults to
                                        5%.
                                      maxLength: 80
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be a percentage such as 1% or
                                          0.5%
                                        rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                    falsePass:
                                      description: The highest chance that a canary
                                        which is worse by maxErrorRateIncrease passes.
                                        Defaults to 5%.
                                      maxLength: 80
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be a percentage such as 1% or
                                          0.5%
                                        rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                    maxDuration:
                                      description: How long a cluster counts requests
                                        before onInconclusive applies. Defaults to
                                        30m.
                                      maxLength: 80
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be a duration such as 30s, 5m
                                          or 1h30m
                                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                    minDuration:
                                      description: How long each cluster counts requests
                                        before it may pass. Defaults to 2m, or to
                                        maxDuration if that is shorter.
                                      maxLength: 80
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be a duration such as 30s, 5m
                                          or 1h30m
                                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                    onInconclusive:
                                      description: 'What follows if there is no verdict
                                        by maxDuration: Wait for a person, Fail, or
                                        Pass if the measured difference is within
                                        the limits. Defaults to Wait.'
                                      enum:
                                      - Wait
                                      - Fail
                                      - Pass
                                      type: string
                                    scope:
                                      description: 'Whose requests are judged together:
                                        those of all clusters in the release''s stage
                                        (Stage), or only this cluster''s (Cluster).
                                        Defaults to Stage.'
                                      enum:
                                      - Stage
                                      - Cluster
                                      type: string
                                    warmUp:
                                      description: How long requests are ignored,
                                        at the start and after the canary's weight
                                        has risen. Defaults to 30s.
                                      maxLength: 80
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be a duration such as 30s, 5m
                                          or 1h30m
                                        rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                  type: object
                                maxErrorRate:
                                  description: The highest error rate allowed for
                                    the canary, regardless of the stable revision's.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a percentage such as 1% or 0.5%
                                    rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                maxErrorRateIncrease:
                                  description: By how many percentage points the canary's
                                    error rate may exceed the stable revision's. Defaults
                                    to 1%.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a percentage such as 1% or 0.5%
                                    rule: self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')
                                minRequests:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: How many requests the canary must answer
                                    for one measurement. Defaults to 50, or with evidence
                                    to none.
                                  x-kubernetes-int-or-string: true
                                stableErrors:
                                  description: The stable revision's failed requests.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                stableRequests:
                                  description: The stable revision's requests, including
                                    those that failed.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                              required:
                              - canaryErrors
                              - canaryRequests
                              - stableErrors
                              - stableRequests
                              type: object
                            headers:
                              description: HTTP headers to send.
                              items:
                                description: MetricHeader is an HTTP header.
                                properties:
                                  key:
                                    description: The name of the header.
                                    maxLength: 128
                                    type: string
                                  value:
                                    description: The value of the header.
                                    maxLength: 4096
                                    type: string
                                required:
                                - key
                                - value
                                type: object
                              maxItems: 16
                              type: array
                            insecure:
                              description: If true, the server's TLS certificate is
                                not verified.
                              type: boolean
                            query:
                              description: The PromQL query.
                              maxLength: 8192
                              minLength: 1
                              type: string
                            rangeQuery:
                              description: Evaluates the query over a range of time,
                                instead of at the present moment.
                              properties:
                                end:
                                  description: An expression for the end of the range,
                                    such as now().
                                  maxLength: 256
                                  type: string
                                start:
                                  description: An expression for the start of the
                                    range, such as now() - duration("10m").
                                  maxLength: 256
                                  type: string
                                step:
                                  description: The time between two points of the
                                    range.
                                  maxLength: 80
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a duration such as 30s, 5m or
                                      1h30m
                                    rule: self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                              required:
                              - end
                              - start
                              - step
                              type: object
                            timeout:
                              description: The timeout of the query, in seconds. Defaults
                                to 30.
                              format: int32
                              maximum: 60
                              minimum: 1
                              type: integer
                            tls:
                              description: A private certificate authority, and a
                                client certificate.
                              properties:
                                ca:
                                  description: Certificate authorities to trust, besides
                                    the public ones.
                                  maxLength: 16384
                                  type: string
                                cert:
                                  description: The client certificate, for a server
                                    that asks for one.
                                  maxLength: 16384
                                  type: string
                                key:
                                  description: The private key of the client certificate.
                                    Pass it as an arg from a Secret.
                                  maxLength: 8192
                                  type: string
                              type: object
                          required:
                          - address
                          type: object
                          x-kubernetes-validations:
                          - message: give either query or counts
                            rule: has(self.query) != has(self.counts)
                          - message: counts takes no rangeQuery
                            rule: '!has(self.counts) || !has(self.rangeQuery)'
                        web:
                          description: Sends an HTTP request. A response status other
                            than 2xx is an error.
                          properties:
                            authentication:
                              description: Credentials for the server. Set only one
                                field, and pass the secret part as an arg from a Secret.
                              maxProperties: 1
                              properties:
                                basicAuth:
                                  description: Uses HTTP basic authentication.
                                  properties:
                                    password:
                                      description: The password.
                                      maxLength: 1024
                                      type: string
                                    username:
                                      description: The user name.
                                      maxLength: 256
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                oauth2:
                                  description: Gets a token with the OAuth 2.0 client
                                    credentials grant.
                                  properties:
                                    clientId:
                                      description: The client ID.
                                      maxLength: 256
                                      type: string
                                    clientSecret:
                                      description: The client secret.
                                      maxLength: 1024
                                      type: string
                                    scopes:
                                      description: The scopes to request.
                                      items:
                                        maxLength: 256
                                        type: string
                                      maxItems: 16
                                      type: array
                                    tokenUrl:
                                      description: The URL of the token endpoint.
                                      maxLength: 2048
                                      type: string
                                  required:
                                  - clientId
                                  - clientSecret
                                  - tokenUrl
                                  type: object
                              type: object
                            body:
                              description: The request body, as text.
                              maxLength: 8192
                              type: string
                            headers:
                              description: HTTP headers to send.
                              items:
                                description: MetricHeader is an HTTP header.
                                properties:
                                  key:
                                    description: The name of the header.
                                    maxLength: 128
                                    type: string
                                  value:
                                    description: The value of the header.
                                    maxLength: 4096
                                    type: string
                                required:
                                - key
                                - value
                                type: object
                              maxItems: 16
                              type: array
                            insecure:
                              description: If true, the server's TLS certificate is
                                not verified.
                              type: boolean
                            jsonBody:
                              description: The request body, as an object that is
                                sent as JSON.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            jsonPath:
                              description: Selects the result from a JSON response,
                                such as {$.data.ok}. Every match must pass. Defaults
                                to the whole response.
                              maxLength: 512
                              type: string
                            method:
                              description: The HTTP method. Defaults to GET.
                              enum:
                              - GET
                              - POST
                              - PUT
                              type: string
                            timeoutSeconds:
                              description: The timeout of the request. Defaults to
                                10.
                              format: int32
                              maximum: 60
                              minimum: 1
                              type: integer
                            tls:
                              description: A private certificate authority, and a
                                client certificate.
                              properties:
                                ca:
                                  description: Certificate authorities to trust, besides
                                    the public ones.
                                  maxLength: 16384
                                  type: string
                                cert:
                                  description: The client certificate, for a server
                                    that asks for one.
                                  maxLength: 16384
                                  type: string
                                key:
                                  description: The private key of the client certificate.
                                    Pass it as an arg from a Secret.
                                  maxLength: 8192
                                  type: string
                              type: object
                            url:
                              description: The URL to request.
                              maxLength: 2048
                              minLength: 1
                              type: string
                          required:
                          - url
                          type: object
                          x-kubernetes-validations:
                          - message: give body or jsonBody, not both
                            rule: '!has(self.body) || !has(self.jsonBody)'
                      type: object
                      x-kubernetes-validations:
                      - message: give exactly one of prometheus, web, job and gateway
                        rule: '[has(self.prometheus), has(self.web), has(self.job),
                          has(self.gateway)].exists_one(given, given)'
                    successCondition:
                      description: |-
                        An expression over `result`, in the expr language, that is true if a measurement passes.
                        Without a failureCondition, every other measurement fails.
                      maxLength: 1024
                      minLength: 1
                      type: string
                  required:
                  - name
                  - provider
                  type: object
                  x-kubernetes-validations:
                  - message: 'this check cannot fail: give a successCondition or a
                      failureCondition'
                    rule: (!has(self.provider.prometheus) || has(self.provider.prometheus.counts))
                      && !has(self.provider.web) || has(self.successCondition) ||
                      has(self.failureCondition)
                  - message: the job and gateway providers take no conditions
                    rule: '!has(self.provider.job) && !has(self.provider.gateway)
                      || !has(self.successCondition) && !has(self.failureCondition)'
                  - message: prometheus.counts takes no conditions
                    rule: '!has(self.provider.prometheus) || !has(self.provider.prometheus.counts)
                      || !has(self.successCondition) && !has(self.failureCondition)'
                  - message: a count above 1 needs an interval
                    rule: has(self.interval) || !has(self.count) || type(self.count)
                      != int || self.count <= 1
                  - message: 'this check cannot fail: failureLimit is how many failures
                      are forgiven, so it must be from 0 to one less than count'
                    rule: has(self.consecutiveSuccessLimit) || !has(self.failureLimit)
                      || type(self.failureLimit) != int || self.failureLimit == 0
                      || self.failureLimit > 0 && has(self.interval) && (!has(self.count)
                      || type(self.count) != int || self.count == 0 || self.count
                      > self.failureLimit)
                maxItems: 20
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              rollout:
                description: What the metrics that count requests need to know of
                  the Rollout and its stage. The Rollout keeps it up to date.
                properties:
                  background:
                    description: True for a background analysis.
                    type: boolean
                  clusters:
                    description: How many clusters the stage had when this one started.
                      The more there are, the more evidence a cluster needs to fail
                      by itself.
                    format: int32
                    type: integer
                  earlierSteps:
                    description: How many of the earlier steps count requests too.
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
                  weight:
                    description: The canary's percentage of the traffic. Requests
                      are counted separately for each weight.
                    format: int32
                    type: integer
                type: object
              terminate:
                description: If true, the run ends now, with the phase Cancelled.
                type: boolean
              ttlStrategy:
                description: Deletes the run some time after it has ended.
                properties:
                  secondsAfterCompletion:
                    description: How long to keep a finished run if neither of the
                      other fields applies.
                    format: int32
                    minimum: 0
                    type: integer
                  secondsAfterFailure:
                    description: How long to keep a run whose phase is Failed or Error.
                    format: int32
                    minimum: 0
                    type: integer
                  secondsAfterSuccess:
                    description: How long to keep a run whose phase is Successful.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
            required:
            - metrics
            type: object
            x-kubernetes-validations:
            - message: 'metrics, args and dryRun cannot be changed: make another run'
              rule: 'self.metrics == oldSelf.metrics && (has(self.args) ? has(oldSelf.args)
                && self.args == oldSelf.args : !has(oldSelf.args)) && (has(self.dryRun)
                ? has(oldSelf.dryRun) && self.dryRun == oldSelf.dryRun : !has(oldSelf.dryRun))'
          status:
            default:
              observedGeneration: -1
            description: The result, and the measurements that led to it.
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
              completedAt:
                description: When the run ended.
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
              message:
                description: Why the run ended as it did, or what it is waiting for.
                maxLength: 2048
                type: string
              metricResults:
                description: The result of each metric, in the order of spec.metrics.
                items:
                  description: MetricResult is the result of one metric.
                  properties:
                    consecutiveError:
                      description: How many errors have occurred since the provider
                        last answered.
                      format: int32
                      type: integer
                    consecutiveSuccess:
                      description: How many measurements have passed since one failed
                        or was inconclusive.
                      format: int32
                      type: integer
                    count:
                      description: The sum of successful, failed and inconclusive.
                      format: int32
                      type: integer
                    dryRun:
                      description: True if the metric does not affect the run's result.
                      type: boolean
                    error:
                      description: How many measurements ended with an error.
                      format: int32
                      type: integer
                    evidence:
                      description: The totals of those counters. They are stored in
                        the same write as the baselines, so nothing is counted twice.
                      properties:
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
                                      bad requests came: the sum of each reading''s
                                      squared deviation, in thousandths.'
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
                                description: The requests, and how many of them were
                                  slow.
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
                                      bad requests came: the sum of each reading''s
                                      squared deviation, in thousandths.'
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
                          description: True if the cluster went on at maxDuration,
                            although its own canary looked worse than its stable revision.
                          type: boolean
                        ended:
                          description: True once the metric has ended.
                          type: boolean
                        expired:
                          description: True once maxDuration is over.
                          type: boolean
                        rules:
                          description: How the counts are judged.
                          properties:
                            burst:
                              description: The least number of errors that are taken
                                for one fault.
                              format: int32
                              maximum: 50
                              minimum: 1
                              type: integer
                            errorMargin:
                              description: By how much the canary's error rate may
                                exceed the stable revision's, per million.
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
                                per million. It is absent if each cluster passes by
                                minRequests.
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
                              description: The same for the share of slow requests.
                                It is absent if latency is not measured.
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
                          description: With the metric's field evidence, the time
                            until maxDuration. Otherwise an estimate of the time until
                            its last measurement, if there is one.
                          format: int32
                          minimum: 0
                          type: integer
                        slowOver:
                          description: The latency above which a request counts as
                            slow, such as 250ms. It is absent until the stable revision
                            has answered 100 requests.
                          maxLength: 16
                          type: string
                      required:
                      - rules
                      type: object
                    failed:
                      description: How many measurements failed.
                      format: int32
                      type: integer
                    gateway:
                      description: The counters of the gateway provider, or of prometheus.counts,
                        while the metric is running.
                      properties:
                        baselines:
                          description: The counters of each gateway replica, as last
                            read.
                          items:
                            description: GatewayBaseline holds the counters of one
                              gateway replica.
                            properties:
                              canary:
                                description: The requests to the canary Service.
                                properties:
                                  errors:
                                    description: How many responses had a 5xx status.
                                    format: int64
                                    type: integer
                                  latencies:
                                    description: |-
                                      How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                      and 60 s, and longer. Each request is counted in one bucket.
                                    items:
                                      format: int64
                                      type: integer
                                    maxItems: 16
                                    type: array
                                  requests:
                                    description: How many requests were answered.
                                      A request whose client disconnected first counts
                                      only in latencies.
                                    format: int64
                                    type: integer
                                type: object
                              replica:
                                description: The name of the replica's Lease.
                                maxLength: 253
                                type: string
                              stable:
                                description: The requests to the stable Service.
                                properties:
                                  errors:
                                    description: How many responses had a 5xx status.
                                    format: int64
                                    type: integer
                                  latencies:
                                    description: |-
                                      How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                      and 60 s, and longer. Each request is counted in one bucket.
                                    items:
                                      format: int64
                                      type: integer
                                    maxItems: 16
                                    type: array
                                  requests:
                                    description: How many requests were answered.
                                      A request whose client disconnected first counts
                                      only in latencies.
                                    format: int64
                                    type: integer
                                type: object
                            required:
                            - replica
                            type: object
                          maxItems: 64
                          type: array
                        highestWeight:
                          description: The highest weight so far. A higher one starts
                            another warm-up.
                          format: int32
                          type: integer
                        lastFastBucket:
                          description: The index of the last bucket of latencies that
                            is not slow.
                          format: int32
                          minimum: 0
                          type: integer
                        readAt:
                          description: When the counters were last read.
                          format: date-time
                          type: string
                        series:
                          additionalProperties:
                            format: int64
                            type: integer
                          description: The value of each Prometheus series as last
                            read, by its query and a hash of its labels.
                          maxProperties: 2000
                          type: object
                        since:
                          description: When counting for the current measurement began.
                          format: date-time
                          type: string
                        splits:
                          description: What the window held each time that the canary's
                            weight changed.
                          items:
                            description: GatewayTraffic counts the requests to both
                              revisions.
                            properties:
                              canary:
                                description: The requests to the canary Service.
                                properties:
                                  errors:
                                    description: How many responses had a 5xx status.
                                    format: int64
                                    type: integer
                                  latencies:
                                    description: |-
                                      How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                      and 60 s, and longer. Each request is counted in one bucket.
                                    items:
                                      format: int64
                                      type: integer
                                    maxItems: 16
                                    type: array
                                  requests:
                                    description: How many requests were answered.
                                      A request whose client disconnected first counts
                                      only in latencies.
                                    format: int64
                                    type: integer
                                type: object
                              stable:
                                description: The requests to the stable Service.
                                properties:
                                  errors:
                                    description: How many responses had a 5xx status.
                                    format: int64
                                    type: integer
                                  latencies:
                                    description: |-
                                      How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                      and 60 s, and longer. Each request is counted in one bucket.
                                    items:
                                      format: int64
                                      type: integer
                                    maxItems: 16
                                    type: array
                                  requests:
                                    description: How many requests were answered.
                                      A request whose client disconnected first counts
                                      only in latencies.
                                    format: int64
                                    type: integer
                                type: object
                            type: object
                          maxItems: 8
                          type: array
                        usual:
                          description: The stable revision's requests, until there
                            are enough to say which requests are slow.
                          properties:
                            errors:
                              description: How many responses had a 5xx status.
                              format: int64
                              type: integer
                            latencies:
                              description: |-
                                How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                and 60 s, and longer. Each request is counted in one bucket.
                              items:
                                format: int64
                                type: integer
                              maxItems: 16
                              type: array
                            requests:
                              description: How many requests were answered. A request
                                whose client disconnected first counts only in latencies.
                              format: int64
                              type: integer
                          type: object
                        warmUntil:
                          description: When the warm-up ends.
                          format: date-time
                          type: string
                        weight:
                          description: The canary's weight since the last reading.
                          format: int32
                          type: integer
                        window:
                          description: The requests counted for the current measurement.
                          properties:
                            canary:
                              description: The requests to the canary Service.
                              properties:
                                errors:
                                  description: How many responses had a 5xx status.
                                  format: int64
                                  type: integer
                                latencies:
                                  description: |-
                                    How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                    and 60 s, and longer. Each request is counted in one bucket.
                                  items:
                                    format: int64
                                    type: integer
                                  maxItems: 16
                                  type: array
                                requests:
                                  description: How many requests were answered. A
                                    request whose client disconnected first counts
                                    only in latencies.
                                  format: int64
                                  type: integer
                              type: object
                            stable:
                              description: The requests to the stable Service.
                              properties:
                                errors:
                                  description: How many responses had a 5xx status.
                                  format: int64
                                  type: integer
                                latencies:
                                  description: |-
                                    How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
                                    and 60 s, and longer. Each request is counted in one bucket.
                                  items:
                                    format: int64
                                    type: integer
                                  maxItems: 16
                                  type: array
                                requests:
                                  description: How many requests were answered. A
                                    request whose client disconnected first counts
                                    only in latencies.
                                  format: int64
                                  type: integer
                              type: object
                          type: object
                      required:
                      - since
                      type: object
                    inconclusive:
                      description: How many measurements were inconclusive.
                      format: int32
                      type: integer
                    measurements:
                      description: The most recent measurements, oldest first. The
                        last may still be running.
                      items:
                        description: Measurement is one sample of a metric.
                        properties:
                          finishedAt:
                            description: When the measurement ended.
                            format: date-time
                            type: string
                          jobName:
                            description: The name of the Job, for the job provider.
                            maxLength: 63
                            type: string
                          message:
                            description: Why the measurement has that phase.
                            maxLength: 400
                            type: string
                          phase:
                            allOf:
                            - maxLength: 64
                            - maxLength: 16
                            description: The state of the measurement, such as Running,
                              Successful, Failed or NoData.
                            type: string
                          reading:
                            description: The result as a decimal number, if it is
                              a number. For the gateway provider, it is the canary's
                              error rate, from 0 to 1.
                            maxLength: 32
                            type: string
                          startedAt:
                            description: When the measurement started.
                            format: date-time
                            type: string
                          value:
                            description: The measured result, as text.
                            maxLength: 160
                            type: string
                        required:
                        - phase
                        type: object
                      maxItems: 51
                      type: array
                    message:
                      description: Why the metric has that phase.
                      maxLength: 1024
                      type: string
                    name:
                      description: The name of the metric.
                      maxLength: 63
                      type: string
                    nextAt:
                      description: When the provider is next queried.
                      format: date-time
                      type: string
                    noData:
                      description: How many measurements had no data.
                      format: int32
                      type: integer
                    noDataSince:
                      description: Since when the provider has returned no data.
                      format: date-time
                      type: string
                    phase:
                      allOf:
                      - maxLength: 64
                      - maxLength: 16
                      description: The state of the metric, with the same values as
                        the run's phase.
                      type: string
                    successful:
                      description: How many measurements passed.
                      format: int32
                      type: integer
                  required:
                  - name
                  - phase
                  type: object
                maxItems: 20
                type: array
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              phase:
                allOf:
                - maxLength: 64
                - maxLength: 16
                description: Pending or Running, and then Successful, Failed, Error,
                  Inconclusive or Cancelled.
                type: string
              startedAt:
                description: When the run started.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
