apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: example.shop
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
  annotations: {argocd.argoproj.io/sync-wave: "1"}
spec:
  project: default
  source: {repoURL: "git@git.example.com:team/shop.git", targetRevision: main, path: deploy}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, Replace=true]
  ignoreDifferences:
    - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
    - {kind: Secret, jqPathExpressions: [.data]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: database, namespace: argocd}
spec:
  project: payments
  sources:
    - repoURL: registry.example.com/charts
      chart: postgres
      targetRevision: 16.*
      helm:
        releaseName: db
        skipCrds: true
        valueFiles: [$values/db/values.yaml]
        values: "replicas: 2"
        parameters: [{name: zones, value: "a,b"}, {name: tag, value: "16", forceString: true}]
    - {repoURL: "git@git.example.com:team/shop.git", targetRevision: main, ref: values}
  destination: {name: prod-eu, namespace: shop}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: generated, namespace: argocd}
spec:
  source: {repoURL: "https://user:hunter2@git.example.com/tools", targetRevision: v1.2.0, path: app, plugin: {name: nix}}
  destination: {server: "https://cluster.example.com"}
  syncPolicy: {automated: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: monitor, namespace: argocd}
spec:
  goTemplate: true
  generators:
    - clusters:
        selector:
          matchLabels: {argocd.argoproj.io/secret-type: cluster}
          matchExpressions: [{key: env, operator: In, values: [staging, prod]}]
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{key: stage, operator: In, values: [staging]}]
        - {matchExpressions: [{key: stage, operator: In, values: [prod]}], maxUpdate: 25%}
  template:
    metadata: {name: "{{.name}}-monitor", labels: {stage: "{{.metadata.labels.env}}"}}
    spec:
      source: {repoURL: "https://git.example.com/platform.git", targetRevision: HEAD, path: 'overlays/{{index .metadata.labels "env"}}', kustomize: {}}
      destination: {server: "{{.server}}", namespace: monitor}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: ingress, namespace: argocd}
spec:
  generators:
    - clusters: {selector: {matchLabels: {size: small}}, values: {replicas: "1"}}
    - clusters: {selector: {matchLabels: {size: large}}, values: {replicas: "5"}}
  template:
    metadata: {name: "{{name}}-ingress"}
    spec:
      source:
        repoURL: https://git.example.com/platform.git
        path: charts/ingress
        helm:
          releaseName: ingress
          valueFiles: ["values-{{metadata.labels.size}}.yaml"]
          valuesObject: {host: "{{name}}.{{metadata.labels.region}}.example.com"}
          parameters: [{name: replicas, value: "{{values.replicas}}"}]
      destination: {name: "{{name}}", namespace: ingress}
      syncPolicy: {automated: {prune: true, selfHeal: true}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: each, namespace: argocd}
spec:
  generators: [{clusters: {}}]
  template:
    metadata: {name: "{{name}}"}
    spec:
      source: {repoURL: "https://git.example.com/platform.git", path: "clusters/{{name}}", directory: {recurse: true}}
      destination: {server: "{{server}}"}
      syncPolicy: {automated: {prune: true, selfHeal: true}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: folders, namespace: argocd}
spec:
  generators: [{git: {repoURL: "https://git.example.com/platform.git"}}]
