apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: edge
  namespace: store
spec:
  predicates:
  - requiredClusterSelector:
      labelSelector:
        matchLabels:
          tier: edge
  tolerations:
  - key: cluster.open-cluster-management.io/unreachable
    operator: Exists
  - key: cluster.open-cluster-management.io/unavailable
    operator: Exists
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: till
  namespace: store
spec:
  generators:
  - clusterDecisionResource:
      configMapRef: acm-placement
      labelSelector:
        matchLabels:
          cluster.open-cluster-management.io/placement: edge
  template:
    metadata:
      name: till-{{name}}
    spec:
      destination:
        namespace: till
        server: '{{server}}'
      project: default
      source:
        path: till
        repoURL: https://git.example.com/store/apps.git
        targetRevision: v1.0
      syncPolicy:
        automated:
          prune: true
