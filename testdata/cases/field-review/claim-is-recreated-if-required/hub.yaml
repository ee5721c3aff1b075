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
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata:
  name: till
  namespace: store
placementRef:
  apiGroup: cluster.open-cluster-management.io
  kind: Placement
  name: edge
subjects:
- apiGroup: policy.open-cluster-management.io
  kind: Policy
  name: till
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata:
  name: till
  namespace: store
spec:
  disabled: false
  policy-templates:
  - objectDefinition:
      apiVersion: policy.open-cluster-management.io/v1
      kind: ConfigurationPolicy
      metadata:
        name: till
      spec:
        object-templates:
        - complianceType: musthave
          objectDefinition:
            apiVersion: v1
            data:
              currency: EUR
            kind: ConfigMap
            metadata:
              name: till-settings
              namespace: till
        - complianceType: musthave
          objectDefinition:
            apiVersion: v1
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
          recreateOption: IfRequired
        pruneObjectBehavior: DeleteAll
        severity: low
  remediationAction: enforce
