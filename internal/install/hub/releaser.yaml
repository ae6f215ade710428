# What a releaser may change. Each rule lists what is allowed, so a field that is added later is not.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slipway-releaser}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], operations: [UPDATE], resources: [placements, releases]}
  matchConditions:
    - name: by-a-releaser
      expression: >-
        [authorizer.group('slipway.dev').resource('placements').namespace(request.namespace)].all(placements,
          !placements.check('configure').allowed() && placements.check('release').allowed())
  variables:
    - name: allowed
      expression: "request.resource.resource == 'placements' ? ['content'] : ['attempt', 'attemptBy', 'abort', 'rollback', 'hold', 'holdBy', 'promote']"
    - {name: after, expression: dyn(object).spec}
    - {name: before, expression: dyn(oldObject).spec}
    - name: refused
      expression: >-
        (variables.after.filter(field, !(field in variables.before) || variables.before[field] != variables.after[field])
          + variables.before.filter(field, !(field in variables.after)))
        .map(field, string(field)).filter(field, !(field in variables.allowed))
  validations:
    - expression: size(variables.refused) == 0
      messageExpression: >-
        'a releaser may change only spec.' + variables.allowed.join(', spec.') + ', and not spec.' + variables.refused[0]
          + '; that takes the role slipway:owner'
      reason: Forbidden
    # An owner reference would have the garbage collector delete the object.
    - expression: >-
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(field, field in dyn(object).metadata
          ? field in dyn(oldObject).metadata && dyn(object).metadata[field] == dyn(oldObject).metadata[field]
          : !(field in dyn(oldObject).metadata))
      message: a releaser may not change labels, annotations, finalizers or owners; that takes the role slipway:owner
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slipway-releaser}
spec: {policyName: slipway-releaser, validationActions: [Deny]}
---
# A Secret of another type could be the token of any service account in the tenant's namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slipway-releaser-secrets}
spec:
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, slipway-system]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [secrets]}
  matchConditions:
    - name: by-a-releaser
      expression: >-
        [authorizer.group('slipway.dev').resource('placements').namespace(request.namespace)].all(placements,
          placements.check('release').allowed() && !placements.check('configure').allowed())
  validations:
    - expression: object.type == 'slipway.dev/content' && object.metadata.name.startsWith('slipway-content-')
      message: a releaser may write no Secret but content
      reason: Forbidden
    - expression: >-
        !has(object.metadata.ownerReferences) && !has(object.metadata.finalizers)
          && has(object.metadata.labels) && object.metadata.labels.all(label, label == 'slipway.dev/content')
          && (oldObject == null || object.metadata.labels == oldObject.metadata.labels)
      message: a releaser may not give content owners, finalizers or other labels
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slipway-releaser-secrets}
spec: {policyName: slipway-releaser-secrets, validationActions: [Deny]}
