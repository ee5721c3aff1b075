apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourcePlacement
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  name: web
spec:
  policy:
    placementType: PickAll
  resourceSelectors:
  - group: ''
    kind: Namespace
    name: shop
    version: v1
  strategy:
    type: RollingUpdate
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementScheduled
    status: 'True'
    type: ClusterResourcePlacementScheduled
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementRolloutStarted
    status: 'True'
    type: ClusterResourcePlacementRolloutStarted
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementOverridden
    status: 'True'
    type: ClusterResourcePlacementOverridden
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementWorkSynchronized
    status: 'True'
    type: ClusterResourcePlacementWorkSynchronized
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementApplied
    status: 'True'
    type: ClusterResourcePlacementApplied
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ClusterResourcePlacementAvailable
    status: 'True'
    type: ClusterResourcePlacementAvailable
  observedResourceIndex: '0'
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceSnapshot
metadata:
  annotations:
    kubernetes-fleet.io/number-of-resource-snapshots: '1'
    kubernetes-fleet.io/resource-hash: 5f1c00
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    kubernetes-fleet.io/is-latest-snapshot: 'true'
    kubernetes-fleet.io/parent-CRP: web
    kubernetes-fleet.io/resource-index: '0'
  name: web-0-snapshot
spec:
  selectedResources:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
  - apiVersion: v1
    data:
      level: info
    kind: ConfigMap
    metadata:
      name: settings
      namespace: shop
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - image: registry.example.com/web:1.4
            name: web
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceBinding
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  finalizers:
  - kubernetes-fleet.io/work-cleanup
  generation: 1
  labels:
    kubernetes-fleet.io/parent-CRP: web
  name: web-stage-1-0a1b2c3d
spec:
  applyStrategy:
    comparisonOption: PartialComparison
    type: ClientSideApply
    whenToApply: Always
    whenToTakeOver: Always
  clusterDecision:
    clusterName: stage-1
    clusterScore:
      affinityScore: 0
      priorityScore: 0
    reason: picked by scheduling policy
    selected: true
  resourceSnapshotName: web-0-snapshot
  schedulingPolicySnapshotName: web-0
  state: Bound
  targetCluster: stage-1
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: RolloutStarted
    status: 'True'
    type: RolloutStarted
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkHaveBeenApplied
    status: 'True'
    type: Applied
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkAreAvailable
    status: 'True'
    type: Available
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceBinding
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  finalizers:
  - kubernetes-fleet.io/work-cleanup
  generation: 1
  labels:
    kubernetes-fleet.io/parent-CRP: web
  name: web-canary-1-0a1b2c3d
spec:
  applyStrategy:
    comparisonOption: PartialComparison
    type: ClientSideApply
    whenToApply: Always
    whenToTakeOver: Always
  clusterDecision:
    clusterName: canary-1
    clusterScore:
      affinityScore: 0
      priorityScore: 0
    reason: picked by scheduling policy
    selected: true
  resourceSnapshotName: web-0-snapshot
  schedulingPolicySnapshotName: web-0
  state: Bound
  targetCluster: canary-1
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: RolloutStarted
    status: 'True'
    type: RolloutStarted
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkHaveBeenApplied
    status: 'True'
    type: Applied
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkAreAvailable
    status: 'True'
    type: Available
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceBinding
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  finalizers:
  - kubernetes-fleet.io/work-cleanup
  generation: 1
  labels:
    kubernetes-fleet.io/parent-CRP: web
  name: web-prod-1-0a1b2c3d
spec:
  applyStrategy:
    comparisonOption: PartialComparison
    type: ClientSideApply
    whenToApply: Always
    whenToTakeOver: Always
  clusterDecision:
    clusterName: prod-1
    clusterScore:
      affinityScore: 0
      priorityScore: 0
    reason: picked by scheduling policy
    selected: true
  resourceSnapshotName: web-0-snapshot
  schedulingPolicySnapshotName: web-0
  state: Bound
  targetCluster: prod-1
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: RolloutStarted
    status: 'True'
    type: RolloutStarted
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkHaveBeenApplied
    status: 'True'
    type: Applied
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkAreAvailable
    status: 'True'
    type: Available
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceBinding
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  finalizers:
  - kubernetes-fleet.io/work-cleanup
  generation: 1
  labels:
    kubernetes-fleet.io/parent-CRP: web
  name: web-prod-2-0a1b2c3d
spec:
  applyStrategy:
    comparisonOption: PartialComparison
    type: ClientSideApply
    whenToApply: Always
    whenToTakeOver: Always
  clusterDecision:
    clusterName: prod-2
    clusterScore:
      affinityScore: 0
      priorityScore: 0
    reason: picked by scheduling policy
    selected: true
  resourceSnapshotName: web-0-snapshot
  schedulingPolicySnapshotName: web-0
  state: Bound
  targetCluster: prod-2
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: RolloutStarted
    status: 'True'
    type: RolloutStarted
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkHaveBeenApplied
    status: 'True'
    type: Applied
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: AllWorkAreAvailable
    status: 'True'
    type: Available
---
apiVersion: cluster.kubernetes-fleet.io/v1beta1
kind: MemberCluster
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    env: staging
    region: eu
  name: stage-1
spec:
  identity:
    kind: ServiceAccount
    name: stage-1
    namespace: fleet-system
status:
  agentStatus:
  - conditions:
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentJoined
      status: 'True'
      type: Joined
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentHealthy
      status: 'True'
      type: Healthy
    lastReceivedHeartbeat: '2026-09-14T11:59:30Z'
    type: MemberAgent
  properties:
    kubernetes-fleet.io/node-count:
      observationTime: '2026-09-14T11:59:30Z'
      value: '10'
---
apiVersion: cluster.kubernetes-fleet.io/v1beta1
kind: MemberCluster
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    env: canary
    region: eu
  name: canary-1
spec:
  identity:
    kind: ServiceAccount
    name: canary-1
    namespace: fleet-system
status:
  agentStatus:
  - conditions:
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentJoined
      status: 'True'
      type: Joined
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentHealthy
      status: 'True'
      type: Healthy
    lastReceivedHeartbeat: '2026-09-14T11:59:30Z'
    type: MemberAgent
  properties:
    kubernetes-fleet.io/node-count:
      observationTime: '2026-09-14T11:59:30Z'
      value: '11'
---
apiVersion: cluster.kubernetes-fleet.io/v1beta1
kind: MemberCluster
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    env: prod
    region: eu
  name: prod-1
spec:
  identity:
    kind: ServiceAccount
    name: prod-1
    namespace: fleet-system
status:
  agentStatus:
  - conditions:
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentJoined
      status: 'True'
      type: Joined
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentHealthy
      status: 'True'
      type: Healthy
    lastReceivedHeartbeat: '2026-09-14T11:59:30Z'
    type: MemberAgent
  properties:
    kubernetes-fleet.io/node-count:
      observationTime: '2026-09-14T11:59:30Z'
      value: '9'
---
apiVersion: cluster.kubernetes-fleet.io/v1beta1
kind: MemberCluster
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    env: prod
    region: eu
  name: prod-2
spec:
  identity:
    kind: ServiceAccount
    name: prod-2
    namespace: fleet-system
status:
  agentStatus:
  - conditions:
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentJoined
      status: 'True'
      type: Joined
    - lastTransitionTime: '2026-09-01T08:00:00Z'
      observedGeneration: 1
      reason: AgentHealthy
      status: 'True'
      type: Healthy
    lastReceivedHeartbeat: '2026-09-14T11:59:30Z'
    type: MemberAgent
  properties:
    kubernetes-fleet.io/node-count:
      observationTime: '2026-09-14T11:59:30Z'
      value: '10'
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ResourceOverride
metadata:
  name: o
  namespace: shop
spec:
  placement:
    name: web
  policy:
    overrideRules:
    - clusterSelector:
        clusterSelectorTerms:
        - labelSelector:
            matchLabels:
              env: prod
      overrideType: Delete
  resourceSelectors:
  - group: apps
    kind: Deployment
    name: web
    version: v1
