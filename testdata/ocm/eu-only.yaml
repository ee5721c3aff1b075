# A pull request against hub.yaml: it narrows the Placement to one region, which deletes works.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: fleet
  namespace: shop
spec:
  predicates:
  - requiredClusterSelector: {labelSelector: {matchLabels: {env: prod, region: eu}}}
  decisionStrategy:
    groupStrategy:
      decisionGroups:
      - groupName: canary
        groupClusterSelector: {labelSelector: {matchLabels: {canary: "true"}}}
  # Without these, a cluster that is briefly offline loses its workload.
  tolerations:
  - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
  - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
