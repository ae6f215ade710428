# The image that `make image` builds, as your clusters can pull it. Required.
image: ""
imagePullPolicy: IfNotPresent
# Names of Secrets in slipway-system.
imagePullSecrets: []
# json or text.
logFormat: json

hub:
  enabled: false
  # Makes the Tenant slipway, which may do everything, whenever it is missing.
  defaultTenant: true
  webhook:
    # A Secret in slipway-system with the keys url and key.
    secret: ""
    # json or slack.
    format: json
  # The second container of the hub's pod, which fetches and builds Sources.
  builder:
    # How many polls and fetches run at once. Each may use 256 MiB, plus twice maxSourceMiB.
    jobs: 4
    # The largest revision, unpacked.
    maxSourceMiB: 128
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {memory: 3Gi}
  # Takes push webhooks over plain HTTP, behind the Service slipway-receiver.
  receiver:
    enabled: false
    # ClusterIP, NodePort or LoadBalancer.
    serviceType: ClusterIP
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}
  # These five go into the pod as they are.
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# The dashboard that people sign in to, over plain HTTP behind the Service slipway-dashboard. It needs hub.enabled.
dashboard:
  enabled: false
  # Where people open it, such as https://slipway.example.com. Events, the webhook and commit statuses link to it.
  url: ""
  oidc:
    issuer: ""
    clientID: ""
    # A Secret in slipway-system with the key clientSecret, and ca.crt if the provider has a private certificate authority.
    secretName: ""
    # Asked for beside openid. Many providers list a user's groups only with the scope groups.
    scopes: [email, profile]
  # Passthrough sends each user's token to the hub, whose API server must trust the issuer. Otherwise use Impersonate.
  access: Passthrough
  impersonate:
    # It goes before the name of each user and group.
    prefix: "oidc:"
    # The only groups that are passed on, without the prefix.
    groups: []
    usernameClaim: email
    groupsClaim: groups
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 2Gi}
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# It runs Rollouts at once, and pulls releases once `slipway join` has given it a credential.
agent:
  enabled: false
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 1Gi}
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

gateway:
  enabled: false
  # The type of each Gateway's Service: LoadBalancer or ClusterIP.
  serviceType: LoadBalancer
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 96Mi}
    limits: {memory: 512Mi}
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

gatewayAPI:
  # Installs the five CRDs of Gateway API that the gateway needs. Leave it off where something else does.
  install: false
