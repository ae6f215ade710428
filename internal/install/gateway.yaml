apiVersion: v1
kind: ServiceAccount
metadata: {name: slipway-gateway, namespace: slipway-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "slipway:gateway"}
rules:
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses, gateways, httproutes, grpcroutes, referencegrants]
    verbs: [get, list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses/status, gateways/status, httproutes/status, grpcroutes/status]
    verbs: [update]
  - apiGroups: [slipway.dev]
    resources: [consumers, consumergroups]
    verbs: [list, watch]
  # It patches only finalizers.
  - apiGroups: [slipway.dev]
    resources: [gatewayplugins, konnectcontrolplanes]
    verbs: [get, list, watch, patch]
  - apiGroups: [slipway.dev]
    resources: [pluginbindings]
    verbs: [list, watch, create, update, delete]
  - apiGroups: [slipway.dev]
    resources: [consumers/status, consumergroups/status, gatewayplugins/status, konnectcontrolplanes/status, pluginbindings/status]
    verbs: [update]
  # Secrets are for certificates and credentials, which RBAC cannot tell from the rest.
  - apiGroups: [""]
    resources: [namespaces, pods, secrets, services]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "slipway:gateway"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:gateway"}
subjects:
  - {kind: ServiceAccount, name: slipway-gateway, namespace: slipway-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "slipway:gateway", namespace: slipway-system}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch, create, update, delete]
  # Each Gateway's address.
  - apiGroups: [""]
    resources: [services]
    verbs: [create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "slipway:gateway", namespace: slipway-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "slipway:gateway"}
subjects:
  - {kind: ServiceAccount, name: slipway-gateway, namespace: slipway-system}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: slipway}
spec:
  controllerName: slipway.dev/gateway
  description: Slipway's built-in data plane
