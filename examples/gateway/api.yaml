# An API behind the sandbox's gateway: two versions at 80/20, API keys, and five requests a minute for each caller.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: api
  annotations:
    slipway.dev/plugins: auth, limit
spec:
  parentRefs:
    - {name: slipway, namespace: slipway-system}
  rules:
    - backendRefs:
        - {name: api-v1, port: 80, weight: 80}
        - {name: api-v2, port: 80, weight: 20}
---
apiVersion: slipway.dev/v1alpha1
kind: GatewayPlugin
metadata: {name: auth}
spec:
  plugin: key-auth
---
apiVersion: slipway.dev/v1alpha1
kind: GatewayPlugin
metadata: {name: limit}
spec:
  plugin: rate-limiting
  config: {minute: 5}
---
apiVersion: slipway.dev/v1alpha1
kind: Consumer
metadata: {name: ann}
spec:
  username: ann
  credentials: [ann-key]
---
apiVersion: v1
kind: Secret
metadata:
  name: ann-key
  labels: {slipway.dev/credential: key-auth}
stringData: {key: example-key}
