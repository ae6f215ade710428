image: {repository: localhost/slipway-test/podinfo, tag: "1"}
replicaCount: 2
podDisruptionBudget: {maxUnavailable: 1}
probes:
  readiness: {periodSeconds: 2}
extraEnvs:
  - {name: PATH, value: /}
  - {name: PORT, value: "9898"}
  - {name: VERSION, value: "${VERSION}"}
  - {name: ERROR_RATE, value: "${ERROR_RATE}"}
  - {name: DRAIN, value: 3s}
httpRoute:
  enabled: true
  parentRefs: [{name: traefik, namespace: default}]
  hostnames: ["${HOST}"]
