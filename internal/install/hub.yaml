apiVersion: v1
kind: Namespace
metadata: {name: slipway-system}
---
apiVersion: v1
kind: Namespace
metadata: {name: slipway}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: slipway-hub, namespace: slipway-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:hub"}
rules:
  - apiGroups: [slipway.dev]
    resources: [memberclusters, tenants, approvals, freezes]
    verbs: [get, list, watch]
  # The hub applies Placements and Sources from a repository. A push webhook annotates a Source.
  - apiGroups: [slipway.dev]
    resources: [placements, sources]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [slipway.dev]
    resources: [releases, schedules, works]
    verbs: [get, list, watch, create, update, patch, delete]
  # It lets the hub copy people's names, which the policy slipway-records would refuse.
  - apiGroups: [slipway.dev]
    resources: [releases]
    verbs: [restore]
  - apiGroups: [slipway.dev]
    resources: [diffrequests]
    verbs: [get, list, watch, delete]
  - apiGroups: [slipway.dev]
    resources: [memberclusters/status, tenants/status, placements/status, releases/status, diffrequests/status, sources/status]
    verbs: [update]
  # Content. RBAC cannot choose Secrets by label, nor grant what the hub lacks.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, patch, delete]
  # For resourceSelectors. The hub itself holds each tenant to what its Tenant allows.
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces, serviceaccounts]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: ["slipway:member", "slipway:source-secrets"]
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:hub"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:hub"}
subjects:
  - {kind: ServiceAccount, name: slipway-hub, namespace: slipway-system}
---
# The hub binds this for each agent, in that member's namespace alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:member"}
rules:
  - apiGroups: [slipway.dev]
    resources: [works]
    verbs: [get, list, watch]
  - apiGroups: [slipway.dev]
    resources: [works/status]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, patch]
---
apiVersion: slipway.dev/v1alpha1
kind: Tenant
metadata: {name: slipway}
spec:
  clusterSelector: {}
  selectAnyHubObject: true
  allowPrivateSources: true
  serviceAccount: {namespace: slipway-system, name: slipway-applier}
