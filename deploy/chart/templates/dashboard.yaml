{{- $values := .Values.dashboard }}
{{- if ($values).enabled }}
{{- if not .Values.hub.enabled }}
{{- fail "the dashboard runs on the hub: set hub.enabled to true" }}
{{- end }}
{{- $labels := "{app.kubernetes.io/name: slipway, app.kubernetes.io/component: dashboard}" }}
{{- $impersonates := eq $values.access "Impersonate" }}
{{- if and $values.impersonate.groups (not $impersonates) }}
{{- fail "dashboard.impersonate.groups has no meaning unless dashboard.access is Impersonate" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-dashboard
  namespace: slipway-system
  labels: {{ $labels }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "slipway:dashboard"
  labels: {{ $labels }}
rules:
  # It looks in each Tenant's namespace as the user, who need not be allowed to list Tenants.
  - {apiGroups: [slipway.dev], resources: [tenants], verbs: [list, watch]}
  {{- if $impersonates }}
  # RBAC cannot limit users by a prefix, so this account is as good as an administrator's.
  - {apiGroups: [""], resources: [users], verbs: [impersonate]}
  {{- with $values.impersonate.groups }}
  - apiGroups: [""]
    resources: [groups]
    verbs: [impersonate]
    resourceNames:
      {{- range . }}
      - {{ print $values.impersonate.prefix . | toJson }}
      {{- end }}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "slipway:dashboard"
  labels: {{ $labels }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:dashboard"}
subjects:
  - {kind: ServiceAccount, name: slipway-dashboard, namespace: slipway-system}
---
apiVersion: v1
kind: Service
metadata:
  name: slipway-dashboard
  namespace: slipway-system
  labels: {{ $labels }}
spec:
  selector: {{ $labels }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- end }}
