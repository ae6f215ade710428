apiVersion: slipway.dev/v1alpha1
kind: Placement
metadata:
  name: shop
spec:
  strategy:
    stages:
      - name: staging
        labelSelector:
          matchLabels: {env: staging}
        soak: 2s
      - name: production
        labelSelector:
          matchLabels: {env: prod}
        maxConcurrency: 1
    onFailure: Rollback
