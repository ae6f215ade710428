# Routed by the Gateway API plugin.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  namespace: default
  uid: 0b0e7e0c-0
  annotations:
    rollout.argoproj.io/revision: "3"
    notifications.argoproj.io/subscribe.on-rollout-aborted.slack: releases
    argocd.argoproj.io/sync-wave: "1"
spec:
  progressDeadlineAbort: false
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1"}]}
  strategy:
    canary:
      stableService: web
      canaryService: web-canary
      antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}
      trafficRouting:
        managedRoutes: [{name: testers}]
        nginx: {stableIngress: web}
        plugins:
          argoproj-labs/gatewayAPI:
            namespace: default
            httpRoutes:
              - {name: web, useHeaderRoutes: true}
              - {name: lopsided}
            grpcRoute: web
      analysis:
        startingStep: 2
        templates: [{templateName: errors}]
      steps:
        - setMirrorRoute: {name: copy, match: [{path: {regex: /a.*}}]}
        - setHeaderRoute: {name: testers, match: [{headerName: X-Test, headerValue: {exact: "1"}}]}
        - setWeight: 10
        - setMirrorRoute: {name: copy, percentage: 10, match: [{method: {exact: GET}, path: {prefix: /api}, headers: {x-a: {prefix: b}}}]}
        - experiment:
            duration: 5m
            templates: [{name: baseline, specRef: stable, weight: 5, selector: {matchLabels: {a: b}}, metadata: {labels: {a: b}}}, {name: canary, specRef: canary, service: {name: trial}}]
            analyses: [{name: compare, templateName: errors, args: [{name: hash, value: "{{templates.baseline.podTemplateHash}}"}]}]
        - plugin: {name: example/gate}
        - pause: {duration: 30}
status: {phase: Healthy}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: meshed}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: meshed}
  strategy:
    canary:
      dynamicStableScale: true
      trafficRouting: {istio: {virtualService: {name: meshed}}}
      steps:
        - setCanaryScale: {replicas: 1}
        - setWeight: 10
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: impossible}
spec:
  progressDeadlineAbort: true
  rollbackWindow: {revisions: 2}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: meshed}
  strategy:
    canary:
      steps:
        - setMirrorRoute: {name: copy}
        - setWeight: 150
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
    - name: errors
      count: 2
      interval: 1m
      failureLimit: 2
      successCondition: result[0] < 0.01
      provider:
        prometheus:
          address: http://prometheus.monitoring:9090
          query: errors
          authentication: {sigv4: {}, oauth2: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterAnalysisTemplate
metadata: {name: elsewhere}
spec:
  metrics:
    - name: errors
      successCondition: result < 1
      provider:
        datadog: {query: errors}
---
{apiVersion: argoproj.io/v1alpha1, kind: Experiment, metadata: {name: trial}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  maxReplicas: 5
  scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: web}
spec:
  selector: {app: web, rollouts-pod-template-hash: 5d4f}
  ports: [{port: 80, nodePort: 31000}]
  type: NodePort
---
# Comments and order stay.
kind: HTTPRoute
apiVersion: gateway.networking.k8s.io/v1
metadata: {name: lopsided}
spec:
  rules: [{backendRefs: [{name: web, port: 80}]}]
