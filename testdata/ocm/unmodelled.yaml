# No model reads a MultiClusterHub. The Role has no bearing on any rollout.
apiVersion: operator.open-cluster-management.io/v1
kind: MultiClusterHub
metadata: {name: hub, namespace: shop}
spec:
  availabilityConfig: Basic
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: []
