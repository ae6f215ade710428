apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  theme: festive
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: {app: shop}
  ports:
    - {name: http, port: 80, targetPort: 8080}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: example.com/shop:2.0
          envFrom:
            - configMapRef: {name: settings}
          resources:
            limits: {memory: 128Mi}
        # This container has no memory limit, which ../production-policy.yaml forbids.
        - name: recommender
          image: example.com/recommender:0.1
          envFrom:
            - configMapRef: {name: recommender}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: recommender
data:
  suggestions: "5"
