---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sources.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Source
    listKind: SourceList
    plural: sources
    singular: source
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.revision.name
      name: Revision
      type: string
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
          Source is a Git repository, an OCI artifact or a Helm chart that Placements are released from. You create it
          on the hub, in a Tenant's namespace. The Secrets that it names are in the namespace `slipway-secrets-TENANT`.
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
            description: What to fetch, and how.
            properties:
              certSecretRef:
                description: The Secret with a certificate authority in `ca.crt`,
                  or a client certificate in `tls.crt` and `tls.key`.
                properties:
                  name:
                    description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              commitStatus:
                description: Reports the outcome of each release on its commit.
                properties:
                  address:
                    description: The base URL of the server's API, such as `https://git.example.com/api/v1`.
                      By default it is derived from the repository's URL.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must start with https:// or http://, and hold no credentials
                      rule: self.matches('^https?://[^/@]+(/|$)')
                  provider:
                    description: The kind of Git server.
                    enum:
                    - github
                    - gitlab
                    - gitea
                    type: string
                  secretRef:
                    description: The Secret with an API token, in the key `token`.
                    properties:
                      name:
                        description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - provider
                - secretRef
                type: object
              decryption:
                description: Decrypts files that SOPS has encrypted with age.
                properties:
                  secretRef:
                    description: The Secret with the age identities, in keys named
                      `*.agekey`.
                    properties:
                      name:
                        description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
              git:
                description: A Git repository.
                properties:
                  ref:
                    description: The revision to follow. Defaults to the repository's
                      default branch.
                    properties:
                      branch:
                        description: The name of a branch.
                        maxLength: 255
                        minLength: 1
                        type: string
                      commit:
                        description: The full hash of a commit.
                        maxLength: 40
                        pattern: ^[0-9a-f]{40}$
                        type: string
                      semver:
                        description: A range of versions, such as `1.x`. The highest
                          tag in it is used.
                        maxLength: 255
                        minLength: 1
                        type: string
                      tag:
                        description: The name of a tag.
                        maxLength: 255
                        minLength: 1
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give at most one of branch, tag, semver and commit
                      rule: '[has(self.branch), has(self.tag), has(self.semver), has(self.commit)].filter(given,
                        given).size() <= 1'
                  url:
                    description: The repository, such as `https://git.example.com/shop.git`
                      or `ssh://git@git.example.com/shop.git`.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must start with https://, ssh:// or http://; write
                        git@HOST:PATH as ssh://git@HOST/PATH
                      rule: self.matches('^(https?|ssh)://.')
                    - message: must hold no credentials; put them in the Secret of
                        secretRef
                      rule: '!self.matches(''^(https?://|ssh://[^/]*:)[^/]*@'')'
                required:
                - url
                type: object
              helm:
                description: A chart in a Helm repository or a registry.
                properties:
                  chart:
                    description: The name of the chart.
                    maxLength: 255
                    minLength: 1
                    type: string
                  url:
                    description: The repository, without the chart's name, such as
                      `https://charts.example.com` or `oci://registry.example.com/charts`.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must start with https://, oci:// or http://
                      rule: self.matches('^(https?|oci)://.')
                    - message: must hold no credentials; put them in the Secret of
                        secretRef
                      rule: '!self.matches(''^[a-z]+://[^/]*@'')'
                  version:
                    description: The version of the chart, or a range such as `1.x`.
                      Defaults to the highest that is not a pre-release.
                    maxLength: 255
                    type: string
                required:
                - chart
                - url
                type: object
              ignore:
                description: Files to leave out, in the syntax of .gitignore. These
                  patterns come after those of .sourceignore files.
                maxLength: 16384
                type: string
              insecure:
                description: If true, plain HTTP is allowed, and a registry is contacted
                  without TLS.
                type: boolean
              interval:
                description: How often to check for a new revision. Defaults to 1m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1s
                  rule: duration(self) >= duration('1s')
              oci:
                description: An OCI artifact, such as one from `flux push artifact`.
                properties:
                  layerSelector:
                    description: Chooses the layer that has the files. Defaults to
                      the first.
                    properties:
                      mediaType:
                        description: The first layer of this media type is used. It
                          must be a tar archive, compressed with gzip.
                        maxLength: 255
                        minLength: 1
                        type: string
                    required:
                    - mediaType
                    type: object
                  ref:
                    description: The revision to follow. Defaults to the tag `latest`.
                    properties:
                      digest:
                        description: The digest of the artifact's manifest.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      semver:
                        description: A range of versions, such as `1.x`. The highest
                          tag in it is used.
                        maxLength: 255
                        minLength: 1
                        type: string
                      tag:
                        description: The name of a tag.
                        maxLength: 128
                        minLength: 1
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give at most one of tag, semver and digest
                      rule: '[has(self.tag), has(self.semver), has(self.digest)].filter(given,
                        given).size() <= 1'
                  url:
                    description: The repository, without a tag, such as `oci://registry.example.com/shop`.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must start with oci://, and hold no credentials or
                        digest
                      rule: self.matches('^oci://[^@]+$')
                required:
                - url
                type: object
              placements:
                description: |-
                  Applies the Placements in a folder to the Source's namespace. Whoever can push to that folder can then
                  change their stages and approvals.
                properties:
                  allowSources:
                    description: If true, the folder may also hold Sources. Whoever
                      can push to it can then use every Secret in `slipway-secrets-TENANT`.
                    type: boolean
                  path:
                    description: |-
                      The folder, which is read recursively. A Placement that leaves it is deleted, and its deletionPolicy applies.
                      A folder that is missing or empty is an error, and deletes nothing.
                    maxLength: 1024
                    minLength: 1
                    type: string
                required:
                - path
                type: object
              secretRef:
                description: |-
                  The Secret with the credentials: `username` and `password`, or `bearerToken`, for HTTPS;
                  `identity` and `known_hosts` for SSH; `.dockerconfigjson` for a registry.
                properties:
                  name:
                    description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              suspend:
                description: If true, nothing is fetched, built or applied. Placements
                  keep the content that was last built.
                type: boolean
              timeout:
                description: How long one check, or one fetch with its builds, may
                  take. Defaults to 60s.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 5m
                  rule: duration(self) >= duration('1s') && duration(self) <= duration('5m')
              verify:
                description: Requires a signature on each revision.
                properties:
                  mode:
                    description: 'What must be signed in a Git repository: the commit
                      (HEAD, the default), the tag, or both.'
                    enum:
                    - HEAD
                    - Tag
                    - TagAndHEAD
                    type: string
                  secretRef:
                    description: 'The Secret with the trusted public keys: `*.asc`
                      (PGP) and `*.sshpub` for Git, and `*.pub` (cosign) for a registry.'
                    properties:
                      name:
                        description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
              webhook:
                description: Lets a push webhook trigger a poll.
                properties:
                  secretRef:
                    description: The Secret with the webhook's shared secret, in the
                      key `token`.
                    properties:
                      name:
                        description: The name of a Secret in the namespace `slipway-secrets-TENANT`.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
            type: object
            x-kubernetes-validations:
            - message: give one of git, oci and helm
              rule: '[has(self.git), has(self.oci), has(self.helm)].exists_one(given,
                given)'
            - message: 'an http:// address needs insecure: true'
              rule: has(self.insecure) && self.insecure || !(has(self.git) && self.git.url.startsWith('http:')
                || has(self.helm) && self.helm.url.startsWith('http:') || has(self.commitStatus)
                && has(self.commitStatus.address) && self.commitStatus.address.startsWith('http:'))
            - message: commitStatus needs git
              rule: '!has(self.commitStatus) || has(self.git)'
            - message: placements and ignore need git or oci
              rule: '!has(self.helm) || !has(self.placements) && !has(self.ignore)'
            - message: verify.mode needs git
              rule: '!has(self.verify) || !has(self.verify.mode) || has(self.git)'
            - message: a chart can be verified only in an oci:// registry
              rule: '!has(self.verify) || !has(self.helm) || self.helm.url.startsWith(''oci:'')'
          status:
            default:
              observedGeneration: -1
            description: The current revision, and what was built from it. The hub
              writes it.
            properties:
              builds:
                description: What was built for each Placement that names this Source,
                  sorted by the Placement's name.
                items:
                  description: SourceBuild is the outcome of building one Placement's
                    spec.source.
                  properties:
                    content:
                      description: The stored content. It names the first revision
                        that produced it. It is absent if the build failed.
                      properties:
                        adopt:
                          description: If true, the release may take over existing
                            objects that differ from its manifests.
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
                          description: The commit that the content was built from.
                            Only content from a Source has one.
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
                              description: The Source that the commit was fetched
                                from.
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
                            are in no variant. They are stored in the Placement's
                            namespace.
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
                          description: True if the content is a chart whose values
                            use `${cluster.name}` or `${cluster.labels.KEY}`. `slipway
                            release` sets it.
                          type: boolean
                        variants:
                          description: The manifests of each variant, sorted by name.
                          items:
                            description: VariantContent refers to the manifests of
                              one variant.
                            properties:
                              digest:
                                description: The digest of all the manifests that
                                  the variant's clusters get.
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
                    failure:
                      description: Why the build failed.
                      properties:
                        message:
                          description: The failure, for people.
                          maxLength: 1024
                          type: string
                        reason:
                          description: The kind of failure.
                          maxLength: 64
                          type: string
                      required:
                      - message
                      - reason
                      type: object
                    inputs:
                      description: The Source's status.inputs at the time of the build,
                        followed by that of the chart's valuesSource.
                      maxLength: 32
                      type: string
                    placement:
                      description: The name of the Placement.
                      maxLength: 52
                      type: string
                    spec:
                      description: A hash of the Placement's spec.source. The build
                        is used only while that is unchanged.
                      maxLength: 32
                      type: string
                  required:
                  - inputs
                  - placement
                  - spec
                  type: object
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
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
              inputs:
                description: A hash of that revision, and of the keys and options
                  with which it was read.
                maxLength: 16
                type: string
              lastHandledPoll:
                description: The value that the annotation slipway.dev/poll had when
                  the last poll began.
                maxLength: 256
                type: string
              observedGeneration:
                description: The metadata.generation that this status describes.
                format: int64
                type: integer
              placements:
                description: What was last read from the folder of spec.placements.
                properties:
                  digest:
                    description: The digest of the folder's objects, as stored content.
                      It is absent if the folder was refused.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  failure:
                    description: Why the folder was refused.
                    properties:
                      message:
                        description: The failure, for people.
                        maxLength: 1024
                        type: string
                      reason:
                        description: The kind of failure.
                        maxLength: 64
                        type: string
                    required:
                    - message
                    - reason
                    type: object
                  inputs:
                    description: The Source's status.inputs at the time when the folder
                      was read.
                    maxLength: 32
                    type: string
                required:
                - inputs
                type: object
              revision:
                description: The revision that was last fetched. It stays while the
                  repository cannot be read.
                properties:
                  commit:
                    description: The commit, if the revision is one or names one.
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
                    description: '`sha1:HASH` for a commit, or `sha256:HASH` for an
                      artifact or a chart.'
                    maxLength: 1024
                    type: string
                  name:
                    description: The revision for people, such as `main@sha1:HASH`,
                      `v1.2.0@sha256:HASH` or a chart's version.
                    maxLength: 256
                    type: string
                  ref:
                    description: The branch, tag or chart version.
                    maxLength: 1024
                    type: string
                required:
                - name
                type: object
                x-kubernetes-map-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 63 characters and no dot
          rule: self.metadata.name.size() <= 63 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
