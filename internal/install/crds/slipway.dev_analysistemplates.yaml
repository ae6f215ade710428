---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: analysistemplates.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: AnalysisTemplate
    listKind: AnalysisTemplateList
    plural: analysistemplates
    singular: analysistemplate
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          AnalysisTemplate defines the metrics that decide whether a new revision is good. Rollouts
          in the same namespace of a member cluster can use it, and so can a stage.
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
            description: The metrics and their args.
            properties:
              args:
                description: Values that the metrics refer to as {{args.NAME}}. The
                  Rollout must supply each arg that has no value here.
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
                  pass. A count, limit or duration in a metric may be an arg.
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
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              templates:
                description: Other templates, whose metrics and args are included.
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
                type: array
            type: object
            x-kubernetes-validations:
            - message: 'give metrics or templates: an analysis of nothing cannot fail'
              rule: has(self.metrics) && size(self.metrics) > 0 || has(self.templates)
                && size(self.templates) > 0
        required:
        - spec
        type: object
    served: true
    storage: true
