# The pipeline's three accounts on the hub, one for each job.
apiVersion: v1
kind: Namespace
metadata: {name: ci}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: plan, namespace: ci}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: staging, namespace: ci}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: production, namespace: ci}
---
# `slipway plan` compares with the manifests of the last release, which the hub stores in Secrets.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: ci-planner, namespace: slipway}
rules:
  - {apiGroups: [slipway.dev], resources: [placements, releases, schedules, freezes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: ci-planner, namespace: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ci-planner}
subjects:
  - {kind: ServiceAccount, name: plan, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: ci-releaser, namespace: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:releaser"}
subjects:
  - {kind: ServiceAccount, name: staging, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: ci-approver, namespace: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:approver"}
subjects:
  - {kind: ServiceAccount, name: production, namespace: ci}
---
# With this, the jobs' output names each cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ci-fleet-viewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:fleet-viewer"}
subjects:
  - {kind: ServiceAccount, name: plan, namespace: ci}
  - {kind: ServiceAccount, name: staging, namespace: ci}
  - {kind: ServiceAccount, name: production, namespace: ci}
