# A request may write no name but its sender's. An absent name means that nobody knows who it was.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slipway-records}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [placements, releases, approvals, freezes]}
  variables:
    # after and before hold the fields that have a `by`. For an Approval or a Freeze, that field is the spec itself.
    - {name: isWhole, expression: "request.resource.resource in ['approvals', 'freezes']"}
    - {name: after, expression: "variables.isWhole ? dyn(object) : dyn(object).spec"}
    - {name: before, expression: "oldObject == null ? dyn({}) : variables.isWhole ? dyn(oldObject) : dyn(oldObject).spec"}
    # Each has the path of a name, the name after and before the request, and whether what the name belongs to is unchanged.
    - name: names
      expression: >-
        ['spec', 'content', 'abort', 'rollback', 'promote'].filter(field, field in variables.after).map(field, {
          'path': dyn((variables.isWhole ? '' : 'spec.') + field + '.by'),
          'after': dyn(variables.after[field].?by.orValue('')),
          'before': dyn(field in variables.before ? variables.before[field].?by.orValue('') : ''),
          'unchanged': dyn(field in variables.before
            && variables.before[field].all(key, key == 'by' || key in variables.after[field])
            && variables.after[field].all(key, key == 'by' || key in variables.before[field] && variables.before[field][key] == variables.after[field][key]))
        }) + ['attempt', 'hold'].map(field, {
          'path': dyn('spec.' + field + 'By'),
          'after': dyn(variables.after[?(field + 'By')].orValue('')),
          'before': dyn(variables.before[?(field + 'By')].orValue('')),
          'unchanged': dyn(variables.after[?field].orValue(false) == variables.before[?field].orValue(false))
        })
    - name: forged
      expression: >-
        variables.names.filter(name, name.after != '' && name.after != request.userInfo.username && !(name.unchanged && name.after == name.before))
    - name: removed
      expression: variables.names.filter(name, name.after == '' && name.before != '' && name.unchanged)
    # A client that does not know `by` drops it whenever it replaces a Placement's spec. The Release keeps its copy.
    - name: reconfigures
      expression: >-
        request.resource.resource == 'placements' && (size(variables.after) != size(variables.before)
          || variables.after.exists(field, field != 'content' && !(field in variables.before && variables.before[field] == variables.after[field])))
    # A cluster administrator has restore only by having every verb. That exempts the objects that a
    # restore creates, but not the edits in which an administrator leaves someone else's name by mistake.
    - name: isExempt
      expression: >-
        authorizer.requestResource.check('restore').allowed() && (oldObject == null || !authorizer.requestResource.check('*').allowed())
  validations:
    - expression: size(variables.forged) == 0 || variables.isExempt
      messageExpression: >-
        string(variables.forged[0].path) + ' would name ' + string(variables.forged[0].after) + ' for a change that ' + request.userInfo.username
          + ' makes. With kubectl, set it to your own name or to null in the same request. With slipway, upgrade the command'
      reason: Forbidden
    - expression: size(variables.removed) == 0 || variables.reconfigures || variables.isExempt
      messageExpression: >-
        string(variables.removed[0].path) + ' cannot be removed by itself. With kubectl, keep it as ' + string(variables.removed[0].before)
          + '. With slipway, upgrade the command'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slipway-records}
spec: {policyName: slipway-records, validationActions: [Deny]}
