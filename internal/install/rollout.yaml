# What the agent does for Rollouts and their analysis. Each of these acts only in
# its own namespace, where whoever made it could have run any pod anyway.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:rollouts"}
rules:
  - apiGroups: [slipway.dev]
    resources: [rollouts]
    verbs: [get, list, watch, patch]
  - apiGroups: [slipway.dev]
    resources: [analysistemplates, clusteranalysistemplates]
    verbs: [list, watch]
  - apiGroups: [slipway.dev]
    resources: [analysisruns]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [slipway.dev]
    resources: [rollouts/status, rollouts/finalizers, analysisruns/status, analysisruns/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [replicasets/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, patch]
  # The applier writes these, as the tenant.
  - apiGroups: [apps]
    resources: [statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list]
  # An experiment gets Services of its own.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes]
    verbs: [get, list, watch, patch]
  # Role metadata, restarts, and the canaries of DaemonSets.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch, delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # Each revision's copies of its config, and the Secrets of an analysis.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:rollouts"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:rollouts"}
subjects:
  - {kind: ServiceAccount, name: slipway-agent, namespace: slipway-system}
---
# Whoever may see or change a namespace's Deployments may do the same with its Rollouts.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "slipway:rollouts-view"
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
  - apiGroups: [slipway.dev]
    resources: [rollouts, rollouts/scale, analysistemplates, analysisruns]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "slipway:rollouts-edit"
  labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
  - apiGroups: [slipway.dev]
    resources: [rollouts, rollouts/scale, analysistemplates, analysisruns]
    verbs: [create, update, patch, delete, deletecollection]
