# A Fleet hub: web runs on three clusters, and east has the newest snapshot and is ready.
# Read it with --now 2026-09-14T12:00:00Z.
apiVersion: v1
items:
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourcePlacement
  metadata: {name: web, creationTimestamp: "2026-09-01T08:00:00Z"}
  spec:
    resourceSelectors: [{group: "", version: v1, kind: Namespace, name: shop}]
    policy: {placementType: PickN, numberOfClusters: 3}
    strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 1}}
# It binds evictions, not the rollout.
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourcePlacementDisruptionBudget
  metadata: {name: web}
  spec: {minAvailable: 2}
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourceSnapshot
  metadata:
    name: web-1-snapshot
    labels: {kubernetes-fleet.io/parent-CRP: web, kubernetes-fleet.io/is-latest-snapshot: "true", kubernetes-fleet.io/resource-index: "1"}
    annotations: {kubernetes-fleet.io/resource-hash: 5f1c, kubernetes-fleet.io/number-of-resource-snapshots: "1"}
  spec:
    selectedResources: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourceBinding
  metadata:
    name: web-east-3266a00e
    generation: 1
    labels: {kubernetes-fleet.io/parent-CRP: web}
    finalizers: [kubernetes-fleet.io/work-cleanup]
  spec:
    state: Bound
    targetCluster: east
    resourceSnapshotName: web-1-snapshot
    applyStrategy: &strategy {type: ClientSideApply, comparisonOption: PartialComparison, whenToApply: Always, whenToTakeOver: Always}
  status:
    conditions:
    - {type: Available, status: "True", reason: AllWorkAreAvailable, observedGeneration: 1, lastTransitionTime: "2026-09-14T11:58:00Z"}
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourceBinding
  metadata:
    name: web-north-81bd47c2
    generation: 1
    labels: {kubernetes-fleet.io/parent-CRP: web}
    finalizers: [kubernetes-fleet.io/work-cleanup]
  spec:
    state: Bound
    targetCluster: north
    resourceSnapshotName: web-0-snapshot
    applyStrategy: *strategy
  status:
    conditions:
    - {type: Available, status: "True", reason: AllWorkAreAvailable, observedGeneration: 1, lastTransitionTime: "2026-09-14T11:58:00Z"}
- apiVersion: placement.kubernetes-fleet.io/v1beta1
  kind: ClusterResourceBinding
  metadata:
    name: web-west-e90f15aa
    generation: 1
    labels: {kubernetes-fleet.io/parent-CRP: web}
    finalizers: [kubernetes-fleet.io/work-cleanup]
  spec:
    state: Bound
    targetCluster: west
    resourceSnapshotName: web-0-snapshot
    applyStrategy: *strategy
  status:
    conditions:
    - {type: Available, status: "True", reason: AllWorkAreAvailable, observedGeneration: 1, lastTransitionTime: "2026-09-14T11:58:00Z"}
kind: List
