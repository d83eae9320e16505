# Apply this in the namespace of the sandboxes. A sandbox needs no network: its gateway is reached through the exec.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rivumi-sandbox
spec:
  podSelector:
    matchLabels: {rivumi.dev/role: sandbox}
  policyTypes: [Ingress, Egress]
---
# Canaries accept sandboxes too, so that only the policy above can be what stops one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rivumi-canary
spec:
  podSelector:
    matchLabels: {rivumi.dev/role: canary}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{key: rivumi.dev/role, operator: Exists}]
      ports: [{port: 7357}]
  egress:
    - to:
        - podSelector:
            matchLabels: {rivumi.dev/role: canary}
      ports: [{port: 7357}]
