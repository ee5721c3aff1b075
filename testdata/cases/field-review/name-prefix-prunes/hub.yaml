apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    tier: edge
    zone: west
  name: lyon
spec:
  hubAcceptsClient: true
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    tier: edge
    zone: north
  name: oslo
spec:
  hubAcceptsClient: true
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    tier: edge
    zone: west
  name: porto
spec:
  hubAcceptsClient: true
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    tier: core
    zone: south
  name: turin
spec:
  hubAcceptsClient: true
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata:
  name: global
spec:
  clusterSelector:
    labelSelector: {}
    selectorType: LabelSelector
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata:
  name: global
  namespace: store
spec:
  clusterSet: global
---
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
