apiVersion: slipway.dev/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
    - name: error-rate
      interval: 1s
      count: 3
      successCondition: result[0] < 0.05
      provider:
        prometheus:
          address: http://${PROMETHEUS}
          query: |
            (sum(rate(traefik_service_requests_total{service=~".*podinfo-canary.*", code=~"5.."}[5s])) or vector(0))
              / sum(rate(traefik_service_requests_total{service=~".*podinfo-canary.*"}[5s]))
