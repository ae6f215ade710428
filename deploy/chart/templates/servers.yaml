{{- /* `slipway join` renders this file too, and knows only the functions list, required and toJson. */}}
{{- range $part := list "hub" "agent" "gateway" "dashboard" }}
{{- $values := index $.Values $part }}
{{- $labels := printf "{app.kubernetes.io/name: slipway, app.kubernetes.io/component: %s}" $part }}
{{- $webhook := and (eq $part "hub") $.Values.hub.webhook.secret }}
{{- $receiver := and (eq $part "hub") ($.Values.hub.receiver).enabled }}
{{- if ($values).enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway-{{ $part }}
  namespace: slipway-system
  labels: {{ $labels }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels: {{ $labels }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {{ $labels }}
      {{- with $values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: slipway-{{ $part }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ $labels }}
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ toJson . }}
        {{- end }}
      {{- end }}
      {{- with $values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with $values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- with $values.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
      {{- if eq $part "gateway" }}
      terminationGracePeriodSeconds: 35
      {{- end }}
      {{- if eq $part "hub" }}
      # The builder reads tenants' repositories, so only the hub's own container gets the token.
      automountServiceAccountToken: false
      volumes:
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3607}
              - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
              - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
        - name: builder
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
        {{- if $webhook }}
        - name: webhook
          secret: {secretName: {{ toJson $webhook }}}
        {{- end }}
      {{- end }}
      {{- if eq $part "dashboard" }}
      volumes:
        - name: oidc
          secret: {secretName: {{ required "set dashboard.oidc.secretName" $values.oidc.secretName | toJson }}}
      {{- end }}
      containers:
        - name: {{ $part }}
          image: {{ required "set image to the one that `make image` built" $.Values.image | toJson }}
          imagePullPolicy: {{ $.Values.imagePullPolicy }}
          args:
            - {{ $part }}
            - --log-format={{ $.Values.logFormat }}
            - --metrics-address=$(POD_IP):9464
            {{- if eq $part "gateway" }}
            - --bind-address=$(POD_IP)
            - --service-type={{ $values.serviceType }}
            {{- else if eq $part "dashboard" }}
            - --address=$(POD_IP):8080
            - {{ required "set dashboard.url" $values.url | print "--url=" | toJson }}
            - {{ required "set dashboard.oidc.issuer" $values.oidc.issuer | print "--oidc-issuer=" | toJson }}
            - {{ required "set dashboard.oidc.clientID" $values.oidc.clientID | print "--oidc-client-id=" | toJson }}
            - --oidc-dir=/oidc
            {{- range $values.oidc.scopes }}
            - {{ print "--oidc-scopes=" . | toJson }}
            {{- end }}
            - --access={{ $values.access }}
            {{- if eq $values.access "Impersonate" }}
            - {{ print "--impersonate-prefix=" $values.impersonate.prefix | toJson }}
            - {{ print "--impersonate-username-claim=" $values.impersonate.usernameClaim | toJson }}
            - {{ print "--impersonate-groups-claim=" $values.impersonate.groupsClaim | toJson }}
            {{- range $values.impersonate.groups }}
            - {{ print "--impersonate-group=" . | toJson }}
            {{- end }}
            {{- end }}
            {{- else }}
            - --leader-elect
            {{- end }}
            {{- if eq $part "agent" }}
            - --joined
            {{- end }}
            {{- if eq $part "hub" }}
            - --builder-socket=/run/slipway/builder.sock
            {{- if ($.Values.dashboard).enabled }}
            - {{ print "--dashboard-url=" $.Values.dashboard.url | toJson }}
            {{- end }}
            {{- end }}
            {{- if $receiver }}
            - --receiver-address=$(POD_IP):9292
            {{- end }}
            {{- if $webhook }}
            - --webhook-dir=/webhook
            - --webhook-format={{ $values.webhook.format }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            {{- range $values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9464}
            {{- if $receiver }}
            - {name: receiver, containerPort: 9292}
            {{- end }}
            {{- if eq $part "dashboard" }}
            - {name: http, containerPort: 8080}
            {{- end }}
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 1
            failureThreshold: 600
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 5
          {{- if eq $part "gateway" }}
          # Nodes go on sending it connections for a moment.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if eq $part "dashboard" }}
          volumeMounts:
            - {name: oidc, mountPath: /oidc, readOnly: true}
          {{- end }}
          {{- if eq $part "hub" }}
          volumeMounts:
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            - {name: builder, mountPath: /run/slipway, readOnly: true}
            {{- if $webhook }}
            - {name: webhook, mountPath: /webhook, readOnly: true}
            {{- end }}
        {{- $builder := required "hub.builder is missing: upgrade with --reset-then-reuse-values, in place of --reuse-values" $values.builder }}
        - name: builder
          image: {{ toJson $.Values.image }}
          imagePullPolicy: {{ $.Values.imagePullPolicy }}
          args:
            - builder
            - --log-format={{ $.Values.logFormat }}
            - --socket=/run/slipway/builder.sock
            - --jobs={{ $builder.jobs }}
            - --max-source-mib={{ $builder.maxSourceMiB }}
          resources: {{ toJson $builder.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: builder, mountPath: /run/slipway}
          {{- end }}
{{- if $receiver }}
---
# Every replica takes push webhooks, and passes them to the leader through the API server.
apiVersion: v1
kind: Service
metadata:
  name: slipway-receiver
  namespace: slipway-system
  labels: {{ $labels }}
spec:
  type: {{ $values.receiver.serviceType }}
  selector: {{ $labels }}
  ports:
    - {name: http, port: 80, targetPort: receiver}
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: slipway-{{ $part }}
  namespace: slipway-system
  labels: {{ $labels }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ $labels }}
{{- end }}
{{- end }}
