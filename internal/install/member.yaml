apiVersion: v1
kind: Namespace
metadata: {name: slipway-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: slipway-agent, namespace: slipway-system}
---
# The agent places objects as the tenant's service account, and records them as itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:agent"}
rules:
  - apiGroups: [slipway.dev]
    resources: [inventories]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:agent"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:agent"}
subjects:
  - {kind: ServiceAccount, name: slipway-agent, namespace: slipway-system}
---
# The account of the Tenant slipway, which may do everything.
apiVersion: v1
kind: ServiceAccount
metadata: {name: slipway-applier, namespace: slipway-system}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:applier"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: slipway-applier, namespace: slipway-system}
