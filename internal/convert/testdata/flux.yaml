apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: shop
  namespace: flux-system
  labels: {team: a, kustomize.toolkit.fluxcd.io/name: flux-system}
  annotations: {reconcile.fluxcd.io/requestedAt: now}
spec:
  url: ssh://git@git.example.com/shop.git
  interval: 1m0s
  ref: {branch: main, semver: 1.x}
  secretRef: {name: deploy-key}
  verify: {mode: head, secretRef: {name: signers}}
  ignore: /docs/
  proxySecretRef: {name: proxy}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: shop, namespace: other}
spec: {url: "http://user:hunter2@git.example.com/other", recurseSubmodules: true}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: manifests, namespace: flux-system}
spec:
  url: oci://registry.example.com/manifests
  ref: {tag: stable}
  provider: aws
  layerSelector: {mediaType: application/x-tar+gzip, operation: extract}
  verify: {provider: cosign, secretRef: {name: cosign}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: cache, namespace: shop}
spec: {url: oci://registry.example.com/charts/cache, ref: {semver: ">=2"}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: ours, namespace: flux-system}
spec: {url: https://charts.example.com, interval: 10m, certSecretRef: {name: ca}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: idle, namespace: flux-system}
spec: {url: https://idle.example.com}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: db, namespace: flux-system}
spec:
  sourceRef: {kind: OCIRepository, name: manifests}
  prune: false
  postBuild: {substitute: {password: hunter2}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: shop}
  path: ./deploy/
  interval: 10m
  timeout: 5m
  prune: true
  wait: true
  deletionPolicy: Delete
  targetNamespace: shop
  dependsOn: [{name: db}, {name: elsewhere}]
  decryption: {provider: sops, secretRef: {name: age}}
  commonMetadata: {labels: {team: a}}
  healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  patches:
    - target: {kind: Deployment, labelSelector: tier=web}
      patch: '[{op: replace, path: /spec/replicas, value: 3}]'
    - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {minReadySeconds: 5}}'
    - patch: '{apiVersion: v1, kind: Service, metadata: {name: debug}, $patch: delete}'
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: database, namespace: shop}
spec:
  releaseName: db
  chart:
    spec: {chart: postgres, version: 16.x, valuesFiles: [values-ha.yaml], sourceRef: {kind: HelmRepository, name: ours, namespace: flux-system}}
  install: {crds: Skip, createNamespace: true, remediation: {retries: 3}}
  test: {enable: true}
  driftDetection: {mode: enabled, ignore: [{target: {kind: StatefulSet}, paths: [/spec/replicas]}]}
  values: {replicas: 2, backup: null}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cache, namespace: shop}
spec:
  targetNamespace: edge
  chartRef: {kind: OCIRepository, name: cache}
  dependsOn: [{name: database}]
  upgrade: {disableWait: true, force: true}
  suspend: true
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chart:
    spec: {chart: ./charts/web, sourceRef: {kind: GitRepository, name: absent}}
  valuesFrom: [{kind: Secret, name: values}]
  postRenderers:
    - kustomize:
        patches:
          - target: {name: "web-.*"}
            patch: '{kind: Deployment, spec: {template: {spec: {containers: [{name: web, image: a}]}}}}'
---
apiVersion: notification.toolkit.fluxcd.io/v1
kind: Receiver
metadata: {name: push, namespace: flux-system}
