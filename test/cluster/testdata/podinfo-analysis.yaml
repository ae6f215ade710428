apiVersion: slipway.dev/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
    - name: error-rate
      interval: 1s
      provider:
        prometheus:
          address: http://${PROMETHEUS}
          counts:
            canaryRequests: traefik_service_requests_total{service=~".*podinfo-canary.*"}
            canaryErrors: traefik_service_requests_total{service=~".*podinfo-canary.*", code=~"5.."} or vector(0)
            stableRequests: traefik_service_requests_total{service=~".*podinfo.*", service!~".*canary.*"}
            stableErrors: traefik_service_requests_total{service=~".*podinfo.*", service!~".*canary.*", code=~"5.."} or vector(0)
            maxErrorRateIncrease: 30%
            evidence: {warmUp: 0s, minDuration: 0s}
