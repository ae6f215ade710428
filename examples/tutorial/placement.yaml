apiVersion: slipway.dev/v1alpha1
kind: Placement
metadata:
  name: hello
spec:
  source:
    name: fleet # The Source that `slipway bootstrap` creates.
    namespace: hello
    files: {path: hello}
  overrides:
    - clusterSelector:
        matchLabels: {env: prod}
      target: {kind: ConfigMap, name: settings}
      mergePatch:
        data: {logLevel: warn}
  strategy:
    stages:
      - name: staging
        labelSelector:
          matchLabels: {env: staging}
      - name: production
        labelSelector:
          matchLabels: {env: prod}
        approval: Required
        maxConcurrency: 100%
