---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: freezes.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Freeze
    listKind: FreezeList
    plural: freezes
    singular: freeze
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.from
      name: From
      type: string
    - jsonPath: .spec.until
      name: Until
      type: string
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .spec.reason
      name: Reason
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Freeze keeps a tenant's releases from starting on some clusters for a time. `slipway freeze` creates it in
          the Tenant's namespace. It never holds up a rollback, an abort or a repair, and a cluster that has started finishes.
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
            description: When and where no release starts.
            properties:
              by:
                description: Who created or last changed the Freeze.
                maxLength: 512
                type: string
              clusterSelector:
                description: Selects the frozen clusters by the labels of their MemberClusters.
                  Defaults to all clusters. A selector that is not valid also selects
                  all.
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
              from:
                description: When the Freeze begins. By default it begins at once.
                format: date-time
                type: string
              reason:
                description: Why releases must wait. `slipway why` shows it.
                maxLength: 256
                minLength: 1
                type: string
              until:
                description: When the Freeze ends.
                format: date-time
                type: string
                x-kubernetes-validations:
                - message: must be a time such as 2027-01-04T08:00:00Z
                  rule: self > timestamp('0001-01-01T00:00:00Z')
            required:
            - reason
            - until
            type: object
            x-kubernetes-validations:
            - message: from must be before until
              rule: '!has(self.from) || self.from < self.until'
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 63 characters
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources: {}
