apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  theme: plain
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
          image: example.com/shop:1.0
          envFrom:
            - configMapRef: {name: settings}
          resources:
            limits: {memory: 128Mi}
