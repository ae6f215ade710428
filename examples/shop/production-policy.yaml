# No part of the release: a rule that the production clusters have, and staging lacks.
#   kubectl --context prod-eu apply -f examples/shop/production-policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: memory-limits
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
  validations:
    - expression: >-
        object.spec.template.spec.containers.all(c, c.?resources.?limits.?memory.hasValue())
      message: every container needs a memory limit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: memory-limits
spec:
  policyName: memory-limits
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: shop}
