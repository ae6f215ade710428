apiVersion: slipway.dev/v1alpha1
kind: Placement
spec:
  canaries:
    - target: {kind: Deployment, name: podinfo}
      trafficRouting: {gatewayAPI: {httpRoutes: [{name: podinfo}]}}
      scaleDownDelaySeconds: 4
      abortScaleDownDelaySeconds: 4
      steps:
        - setWeight: 20
        - pause: {duration: 5s}
        - analysis: {templates: [{templateName: errors}]}
