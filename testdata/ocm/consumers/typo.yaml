# The selector has a typo.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: edge, namespace: shop}
spec:
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: {tier: egde}
  tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
    - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
