apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: cart}
spec:
  progressDeadlineAbort: true
  rollbackWindow: {revisions: 1}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  strategy:
    canary:
      scaleDownDelaySeconds: 5
      dynamicStableScale: true
      trafficRouting:
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: cart, routes: [main, tagged]}
          destinationRule: {name: cart, stableSubsetName: old, canarySubsetName: new}
      steps: [{setCanaryScale: {replicas: 1}}, {setWeight: 10}]
---
{apiVersion: v1, kind: Service, metadata: {name: cart}, spec: {type: NodePort, selector: {app: cart}, ports: [{name: http, port: 80, nodePort: 30080}]}}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: cart}
spec: {host: cart, subsets: [{name: old}, {name: new}]}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: cart, resourceVersion: "7"}
spec:
  gateways: [mesh, edge/public]
  hosts: [cart, cart.example.com]
  http:
    - {name: testers, route: [{destination: {host: cart, subset: new}}]}
    - name: search
      match: [{uri: {prefix: /search}, method: {exact: GET}, headers: {x-plan: {prefix: pro.}}}]
      rewrite: {uri: /}
      route: [{destination: {host: search.shared.svc.cluster.local, port: {number: 8080}}}]
    - {name: tagged, match: [{uri: {prefix: /tag}}], route: [{destination: {host: cart, subset: old}, headers: {request: {set: {x-tag: a}}}}]}
    - name: main
      timeout: 1.5s
      retries: {attempts: 2}
      headers: {request: {set: {x-via: mesh}, remove: [x-debug]}}
      route: [{destination: {host: cart, subset: old}, weight: 100}, {destination: {host: cart, subset: new}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  progressDeadlineAbort: true
  rollbackWindow: {revisions: 1}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  strategy:
    canary:
      stableService: shop
      canaryService: shop-next
      abortScaleDownDelaySeconds: 60
      trafficRouting:
        nginx: {stableIngresses: [shop, admin], additionalIngressAnnotations: {canary-by-header: X-Canary}}
        istio: {virtualServices: [{name: inner}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 8m}}
spec:
  ingressClassName: nginx
  tls: [{secretName: shop}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}
          - {path: /cart, pathType: Exact, backend: {service: {name: cart, port: {name: http}}}}
    - http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: cart, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: admin, annotations: {nginx.ingress.kubernetes.io/auth-url: "https://login.example.com"}}
spec: {rules: [{http: {paths: [{path: /admin, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}}]}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: inner}
spec: {hosts: [shop], http: [{match: [{sourceLabels: {app: cart}}], route: [{destination: {host: shop}}]}]}
