# A Gate is not ready until a test writes its status, so it holds a release on
# one cluster for exactly as long as the test wants.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gates.test.slipway.dev}
spec:
  group: test.slipway.dev
  names: {kind: Gate, plural: gates}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default: {observedGeneration: -1}
