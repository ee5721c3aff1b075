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
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: till
  namespace: oslo
spec:
  workload:
    manifests:
    - apiVersion: v1
      data:
        currency: EUR
      kind: ConfigMap
      metadata:
        name: till-settings
        namespace: till
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: receipts
        namespace: till
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
