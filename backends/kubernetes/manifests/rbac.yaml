# All that the backend needs. Apply it in the namespace of the sandboxes, which should hold nothing else: whoever may
# create pods in a namespace can read its secrets. To use your application's own service account, name it, with its
# namespace, as the subject.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rivumi
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rivumi
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  # An exec over WebSocket is a GET, for which newer clusters ask for create as well.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # The guest program.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, get]
  # To see that no policy lets a sandbox out.
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rivumi
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rivumi
subjects:
  - kind: ServiceAccount
    name: rivumi
