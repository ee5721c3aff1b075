apiVersion: mwrs/v1
kind: Snapshot
formatVersion: 3
capturedAt: "2026-09-14T12:00:00Z"
coverage: {}
releases:
  ocm:
    controller: OCM
    reason: the work edge-a/missing-crdt8tb5 has a generated name
    source: detected
    version: "1.3"
rounds: 100000
salt: cdd2a806e354ade2b3dac8f1d29db772
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: "2026-09-14T11:58:06Z"
  generation: 1
  name: edge-a
  uid: c79a0e20-879d-4c21-9a4f-79326b41c641
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints: []
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:06Z"
    message: ""
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: "2026-09-14T11:58:06Z"
  generation: 1
  name: edge-b
  uid: "0f97069e-3b65-43fb-a837-c34ba64e2de4"
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints: []
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:06Z"
    message: ""
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: "2026-09-14T11:58:06Z"
  generation: 1
  name: edge-c
  uid: "6b6333a4-87aa-4a55-83f9-e1880b57dea3"
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints:
  - effect: NoSelect
    key: cluster.open-cluster-management.io/unreachable
    timeAdded: "2026-09-14T11:58:06Z"
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:06Z"
    message: ""
    reason: ManagedClusterLeaseUpdateStopped
    status: Unknown
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: "2026-09-14T11:58:06Z"
  generation: 1
  name: edge-d
  uid: "5e585e48-b47d-4d0e-a64c-a09c9d5f5704"
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints: []
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:06Z"
    message: ""
    reason: ManagedClusterAvailable
    status: "True"
    type: ManagedClusterConditionAvailable
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata:
  creationTimestamp: "2026-09-14T11:58:06Z"
  generation: 1
  name: global
  uid: "25a8c688-3a73-4803-aaab-cd8acc5e9883"
spec:
  clusterSelector:
    labelSelector: {}
    selectorType: LabelSelector
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata:
  creationTimestamp: "2026-09-14T11:58:10Z"
  generation: 1
  name: global
  namespace: missing-crd-on-cluster
  uid: b6827bc8-fd3d-420f-a672-d6f111b5c764
spec:
  clusterSet: global
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  creationTimestamp: "2026-09-14T11:58:11Z"
  generation: 1
  name: edge
  namespace: missing-crd-on-cluster
  uid: "74f6da99-c815-43a4-8375-3acd970e9ba9"
spec:
  scoreRateLimit: "1m"
  sortBy: ClusterName
  tolerations:
  - key: cluster.open-cluster-management.io/unreachable
    operator: Exists
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:32Z"
    message: Placement configurations check pass
    reason: Succeedconfigured
    status: "False"
    type: PlacementMisconfigured
  - lastTransitionTime: "2026-09-14T11:58:32Z"
    message: All cluster decisions scheduled
    reason: AllDecisionsScheduled
    status: "True"
    type: PlacementSatisfied
  decisionGroups:
  - clusterCount: 4
    decisionGroupIndex: 0
    decisionGroupName: ""
    decisions:
    - edge-decision-1
  numberOfSelectedClusters: 4
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: PlacementDecision
metadata:
  creationTimestamp: "2026-09-14T11:58:32Z"
  generation: 1
  labels:
    cluster.open-cluster-management.io/decision-group-index: "0"
    cluster.open-cluster-management.io/decision-group-name: ""
    cluster.open-cluster-management.io/placement: edge
  name: edge-decision-1
  namespace: missing-crd-on-cluster
  ownerReferences:
  - apiVersion: cluster.open-cluster-management.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Placement
    name: edge
    uid: "74f6da99-c815-43a4-8375-3acd970e9ba9"
  uid: "89a40967-3321-4e29-837d-338ceece0c46"
status:
  decisions:
  - clusterName: edge-a
    reason: ""
  - clusterName: edge-b
    reason: ""
  - clusterName: edge-c
    reason: ""
  - clusterName: edge-d
    reason: ""
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: "2026-09-14T11:58:35Z"
  finalizers:
  - cluster.open-cluster-management.io/manifest-work-cleanup
  generateName: missing-crd
  generation: 1
  labels:
    work.open-cluster-management.io/manifestworkreplicaset: missing-crd-on-cluster.missing-crd
    work.open-cluster-management.io/placementname: edge
  name: missing-crdt8tb5
  namespace: edge-a
  uid: b14cae7e-ca7b-409f-b3f1-65199bd55c68
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions:
      - "!has(object.status.readyReplicas) || object.status.readyReplicas < object.spec.replicas"
      condition: Progressing
      message: ""
      messageExpression: ""
      type: CEL
    - celExpressions:
      - "has(object.status.unavailableReplicas) && object.status.unavailableReplicas > 0"
      condition: Degraded
      message: pods do not become ready
      messageExpression: ""
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier:
      group: apps
      name: web
      namespace: missing-crd-on-cluster
      resource: deployments
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: missing-crd-on-cluster
      spec:
        replicas: 2
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: "nginx:1.27"
              name: web
    - apiVersion: v1
      kind: Secret
      metadata:
        name: web
        namespace: missing-crd-on-cluster
      stringData:
        password: "mwrs-sha256:mwrs-hidden-9e126d11bfd4ed5b98bf38cf2f78be52"
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: web
        namespace: default
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:36Z"
    message: Failed to apply manifest work
    observedGeneration: 1
    reason: AppliedManifestWorkFailed
    status: "False"
    type: Applied
  - lastTransitionTime: "2026-09-14T11:58:37Z"
    message: "1 of 3 resources have unknown status"
    observedGeneration: 1
    reason: ResourcesStatusUnknown
    status: Unknown
    type: Available
  - lastTransitionTime: "2026-09-14T11:58:37Z"
    message: pods do not become ready
    observedGeneration: 1
    reason: ConditionRulesAggregated
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-09-14T11:59:01Z"
    message: Manifest is not Progressing
    observedGeneration: 1
    reason: ConditionRulesAggregated
    status: "False"
    type: Progressing
  resourceStatus:
    manifests:
    - conditions:
      - lastTransitionTime: "2026-09-14T11:58:36Z"
        message: "Failed to apply manifest: the server doesn't have a resource type \"ServiceMonitor\""
        observedGeneration: 1
        reason: AppliedManifestFailed
        status: "False"
        type: Applied
      - lastTransitionTime: "2026-09-14T11:58:37Z"
        message: Resource meta is incomplete
        reason: IncompleteResourceMeta
        status: Unknown
        type: Available
      resourceMeta:
        group: monitoring.coreos.com
        kind: ServiceMonitor
        name: web
        namespace: default
        ordinal: 2
        resource: ""
        version: v1
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations:
    mwrs/applied-fields: "{\"apiVersion\":{},\"kind\":{},\"metadata\":{\"annotations\":{},\"name\":{},\"namespace\":{}},\"spec\":{\"manifestWorkTemplate\":{\"manifestConfigs\":{},\"workload\":{\"manifests\":{}}},\"placementRefs\":{}}}"
  creationTimestamp: "2026-09-14T11:58:12Z"
  finalizers:
  - work.open-cluster-management.io/manifest-work-cleanup
  generation: 1
  name: missing-crd
  namespace: missing-crd-on-cluster
  uid: "8473739d-495f-499d-b6cf-5e619a6ff2fe"
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions:
        - "!has(object.status.readyReplicas) || object.status.readyReplicas < object.spec.replicas"
        condition: Progressing
        type: CEL
      - celExpressions:
        - "has(object.status.unavailableReplicas) && object.status.unavailableReplicas > 0"
        condition: Degraded
        message: pods do not become ready
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier:
        group: apps
        name: web
        namespace: missing-crd-on-cluster
        resource: deployments
    workload:
      manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          namespace: missing-crd-on-cluster
        spec:
          replicas: 2
          selector:
            matchLabels:
              app: web
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
              - image: "nginx:1.27"
                name: web
      - apiVersion: v1
        kind: Secret
        metadata:
          name: web
          namespace: missing-crd-on-cluster
        stringData:
          password: "mwrs-sha256:mwrs-hidden-9e126d11bfd4ed5b98bf38cf2f78be52"
      - apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata:
          name: web
          namespace: default
  placementRefs:
  - name: edge
    rolloutStrategy:
      progressive:
        maxConcurrency: 1
        maxFailures: 0
        minSuccessTime: "0"
        progressDeadline: "30m"
      type: Progressive
status:
  conditions:
  - lastTransitionTime: "2026-09-14T11:58:35Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: PlacementVerified
  - lastTransitionTime: "2026-09-14T11:58:35Z"
    message: ""
    reason: Progressing
    status: "False"
    type: PlacementRolledOut
  - lastTransitionTime: "2026-09-14T11:58:35Z"
    message: ""
    reason: NotAsExpected
    status: "False"
    type: ManifestworkApplied
  placementSummary:
  - availableDecisionGroups: "1 (1 / 4 clusters applied)"
    name: edge
    summary:
      applied: 0
      available: 0
      degraded: 0
      desiredTotal: 0
      progressing: 0
      total: 1
      updated: 0
  summary:
    progressing: 0
    total: 1
---
apiVersion: mwrs/v1
kind: SnapshotEnd
objects: 10
