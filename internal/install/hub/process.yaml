# What the hub's process needs beside its controllers' role.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "slipway:hub-election", namespace: slipway-system}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [slipway-hub]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "slipway:hub-election", namespace: slipway-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "slipway:hub-election"}
subjects:
  - {kind: ServiceAccount, name: slipway-hub, namespace: slipway-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:hub-events"}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:hub-events"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:hub-events"}
subjects:
  - {kind: ServiceAccount, name: slipway-hub, namespace: slipway-system}
---
# The hub records which commit statuses it has posted, in each tenant's secrets namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:hub-commit-statuses"}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:hub-commit-statuses"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:hub-commit-statuses"}
subjects:
  - {kind: ServiceAccount, name: slipway-hub, namespace: slipway-system}
