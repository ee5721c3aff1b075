apiVersion: mwrs/v1
kind: Snapshot
formatVersion: 1
capturedAt: "2026-09-14T12:00:00Z"
coverage: {}
releases: {}
salt: aaf01100ede56b79f13dc55394427f0e
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: web
  namespace: shop
spec:
  generators:
  - clusterDecisionResource:
      configMapRef: acm-placement
      labelSelector:
        matchLabels:
          cluster.open-cluster-management.io/placement: edge
  template:
    metadata: {}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    city: lyon
    tier: edge
  name: lyon
spec:
  hubAcceptsClient: true
status:
  conditions:
  - lastTransitionTime: "2026-09-01T08:00:00Z"
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    city: oslo
    tier: edge
  name: oslo
spec:
  hubAcceptsClient: true
status:
  conditions:
  - lastTransitionTime: "2026-09-01T08:00:00Z"
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  labels:
    city: porto
    tier: edge
  name: porto
spec:
  hubAcceptsClient: true
status:
  conditions:
  - lastTransitionTime: "2026-09-01T08:00:00Z"
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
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
  namespace: shop
spec:
  clusterSet: global
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: edge
  namespace: shop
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
status:
  numberOfSelectedClusters: 3
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: PlacementDecision
metadata:
  labels:
    cluster.open-cluster-management.io/decision-group-index: "0"
    cluster.open-cluster-management.io/decision-group-name: ""
    cluster.open-cluster-management.io/placement: edge
  name: edge-decision-1
  namespace: shop
status:
  decisions:
  - clusterName: lyon
    reason: ""
  - clusterName: oslo
    reason: ""
  - clusterName: porto
    reason: ""
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata:
  name: baseline
  namespace: shop
placementRef:
  apiGroup: cluster.open-cluster-management.io
  kind: Placement
  name: edge
subjects:
- apiGroup: policy.open-cluster-management.io
  kind: Policy
  name: audit
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata:
  name: audit
  namespace: shop
spec:
  disabled: false
  policy-templates:
  - objectDefinition:
      apiVersion: policy.open-cluster-management.io/v1
      kind: ConfigurationPolicy
      spec: {}
  remediationAction: enforce
---
apiVersion: mwrs/v1
kind: SnapshotEnd
objects: 10
