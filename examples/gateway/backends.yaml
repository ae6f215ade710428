apiVersion: v1
kind: Service
metadata: {name: api-v1}
spec:
  selector: {app: api-v1}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-v1}
spec:
  selector:
    matchLabels: {app: api-v1}
  template:
    metadata:
      labels: {app: api-v1}
    spec:
      containers:
        - name: api
          image: sandbox.slipway.dev/demo
          env: [{name: VERSION, value: v1}]
          ports: [{name: http, containerPort: 8080}]
          readinessProbe:
            httpGet: {port: http, path: /readyz}
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata: {name: api-v2}
spec:
  selector: {app: api-v2}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-v2}
spec:
  selector:
    matchLabels: {app: api-v2}
  template:
    metadata:
      labels: {app: api-v2}
    spec:
      containers:
        - name: api
          image: sandbox.slipway.dev/demo
          env: [{name: VERSION, value: v2}]
          ports: [{name: http, containerPort: 8080}]
          readinessProbe:
            httpGet: {port: http, path: /readyz}
            periodSeconds: 1
