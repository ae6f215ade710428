# Roles for people and pipelines. Bind each with a RoleBinding in the tenant's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:viewer"}
rules:
  - {apiGroups: [slipway.dev], resources: [placements, sources, releases, schedules, approvals, freezes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:approver"}
rules:
  - {apiGroups: [slipway.dev], resources: [placements, sources, releases, schedules, approvals, freezes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [approvals], verbs: [create]}
  - {apiGroups: [slipway.dev], resources: [freezes], verbs: [create, update, patch, delete]}
  - {apiGroups: [slipway.dev], resources: [diffrequests], verbs: [create, get]}
---
# It makes no Placement, since a new one would have no gates. The verb release
# grants nothing: it puts its holder under the policies in releaser.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:releaser"}
rules:
  - {apiGroups: [slipway.dev], resources: [placements, sources, releases, schedules, approvals, freezes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [placements], verbs: [patch, release]}
  - {apiGroups: [slipway.dev], resources: [releases], verbs: [patch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, create, patch]}
---
# The verb configure lifts those policies.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:owner"}
rules:
  - {apiGroups: [slipway.dev], resources: [placements, sources, releases, schedules, approvals, freezes, envelopes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [placements, sources, envelopes, freezes], verbs: [create, update, patch, delete]}
  - {apiGroups: [slipway.dev], resources: [placements], verbs: [configure]}
  - {apiGroups: [slipway.dev], resources: [releases], verbs: [patch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, create, patch]}
---
# The hub binds this in a tenant's secrets namespace, for each subject that has slipway:owner in the tenant's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:source-secrets"}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, patch, delete]}
---
# This one needs a ClusterRoleBinding, and shows every tenant's Works.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:fleet-viewer"}
rules:
  - {apiGroups: [slipway.dev], resources: [memberclusters, tenants, works], verbs: [get, list, watch]}
