items:
-
items:
- apiVersion: work.open-cluster-management.io/
  kind: ManifestWork
  metadata: {name: w}
kind: List