# One line for each request that asks to change an object.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted, Panic]
rules:
  # Heartbeats, events, and questions that are asked by creating something.
  - level: None
    resources:
      - {group: coordination.k8s.io, resources: [leases]}
      - {group: "", resources: [events, serviceaccounts/token]}
      - {group: events.k8s.io}
      - {group: authentication.k8s.io}
      - {group: authorization.k8s.io}
  - level: Metadata
    verbs: [create, update, patch, delete, deletecollection]
