# The namespace "assigned" treats pods as a managed platform does. Like OpenShift's restricted constraints, it gives a
# uid to a pod that names none, and refuses any other. Like a monitoring webhook, it injects variables.
apiVersion: v1
kind: ConfigMap
metadata: {name: injected-settings, namespace: assigned}
data: {ENDPOINT: INJECTED}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: assign}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: assigned}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >
          has(object.spec.securityContext.runAsUser) ? [] : [
            JSONPatch{op: "add", path: "/spec/containers/0/securityContext/runAsUser", value: 1000680000},
            JSONPatch{op: "add", path: "/spec/containers/0/securityContext/capabilities/drop/-", value: "MKNOD"},
            JSONPatch{op: "add", path: "/spec/securityContext/fsGroup", value: 1000680000}]
    - patchType: JSONPatch
      jsonPatch:
        expression: >
          (has(object.spec.containers[0].env) ? [] : [JSONPatch{op: "add", path: "/spec/containers/0/env", value: []}]) + [
            JSONPatch{op: "add", path: "/spec/containers/0/env/-", value: {"name": "INJECTED_KEY", "value": "made-up"}},
            JSONPatch{op: "add", path: "/spec/containers/0/envFrom", value: [{"configMapRef": {"name": "injected-settings"}}]},
            JSONPatch{op: "add", path: "/spec/containers/0/envFrom/0/prefix", value: "APM_"}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: assign}
spec: {policyName: assign}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: assign}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: assigned}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
    - expression: "!has(object.spec.securityContext.runAsUser)"
      reason: Forbidden
      message: "runAsUser: Invalid value: must be in the ranges: [1000680000, 1000689999]"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: assign}
spec: {policyName: assign, validationActions: [Deny]}
