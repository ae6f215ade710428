{{- if ne .Release.Namespace "slipway-system" }}
{{- fail "Slipway's roles name its namespace: install it with --namespace slipway-system --create-namespace" }}
{{- end }}
{{- if not (or .Values.hub.enabled .Values.agent.enabled .Values.gateway.enabled) }}
{{- fail "nothing is enabled: set hub.enabled, agent.enabled or gateway.enabled to true" }}
{{- end }}
{{- $hasGatewayAPI := .Capabilities.APIVersions.Has "gateway.networking.k8s.io/v1/GatewayClass" }}
{{- if and .Values.gateway.enabled (not $hasGatewayAPI) (not .Values.gatewayAPI.install) }}
{{- fail "the gateway needs the CRDs of Gateway API v1.4 or later: install them, or set gatewayAPI.install to true" }}
{{- end }}

{{- /* The CRDs are here and not in crds/, which Helm never upgrades. */}}
{{- range $part := list "hub" "agent" "gateway" }}
{{- if (index $.Values $part).enabled }}
---
{{ $.Files.Get (printf "generated/%s.yaml" $part) }}
{{- end }}
{{- end }}
{{- if .Values.gatewayAPI.install }}
---
{{ .Files.Get "generated/gatewayapi.yaml" }}
{{- end }}

{{- /* These two are made where they are missing, and are then the user's. */}}
{{- if and .Values.hub.enabled .Values.hub.defaultTenant }}
{{- if not (and (.Capabilities.APIVersions.Has "slipway.dev/v1alpha1/Tenant") (lookup "slipway.dev/v1alpha1" "Tenant" "" "slipway")) }}
---
{{ .Files.Get "generated/tenant.yaml" }}
{{- end }}
{{- end }}
{{- if and .Values.gateway.enabled (not (and $hasGatewayAPI (lookup "gateway.networking.k8s.io/v1" "GatewayClass" "" "slipway"))) }}
---
{{ .Files.Get "generated/gatewayclass.yaml" }}
{{- end }}
