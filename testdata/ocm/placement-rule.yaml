# A PlacementRule decides where things land, and is not modelled. The Role has no bearing on any rollout.
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: older-shops, namespace: shop}
spec:
  clusterSelector:
    matchLabels: {region: eu}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: []
