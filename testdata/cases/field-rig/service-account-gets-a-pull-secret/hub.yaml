apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2027-01-02T07:48:05Z'
  generation: 1
  labels: {canary: 'true'}
  name: canary
  uid: 66d40b31-a3ab-4b14-a114-03331d135e4d
spec: {hubAcceptsClient: true, leaseDurationSeconds: 60}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T07:48:05Z', message: '', reason: ManagedClusterAvailable, status: 'True', type: ManagedClusterConditionAvailable}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {creationTimestamp: '2027-01-02T07:48:05Z', generation: 1, name: global, uid: c980070a-5a4d-425b-b7ce-4fa0406f4620}
spec:
  clusterSelector:
    labelSelector: {}
    selectorType: LabelSelector
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"clusterSet":{}}}'}
  creationTimestamp: '2027-01-02T08:25:47Z'
  generation: 1
  name: global
  namespace: r1b-5
  uid: 7bb8d6c6-c984-434d-bc19-c9cb37b5aa5e
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"predicates":{},"tolerations":{}}}'}
  creationTimestamp: '2027-01-02T08:25:47Z'
  generation: 1
  name: one
  namespace: r1b-5
  uid: eb0b186e-0066-4cc4-b481-d68f3660f5ab
spec:
  predicates:
  - requiredClusterSelector:
      labelSelector:
        matchLabels: {canary: 'true'}
  scoreRateLimit: 1m
  sortBy: ClusterName
  tolerations:
  - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
  - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: Placement configurations check pass, reason: Succeedconfigured, status: 'False', type: PlacementMisconfigured}
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: All cluster decisions scheduled, reason: AllDecisionsScheduled, status: 'True', type: PlacementSatisfied}
  decisionGroups:
  - clusterCount: 1
    decisionGroupIndex: 0
    decisionGroupName: ''
    decisions: [one-decision-1]
  numberOfSelectedClusters: 1
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: PlacementDecision
metadata:
  creationTimestamp: '2027-01-02T08:25:47Z'
  generation: 1
  labels: {cluster.open-cluster-management.io/decision-group-index: '0', cluster.open-cluster-management.io/decision-group-name: '', cluster.open-cluster-management.io/placement: one}
  name: one-decision-1
  namespace: r1b-5
  ownerReferences:
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: Placement, name: one, uid: eb0b186e-0066-4cc4-b481-d68f3660f5ab}
  uid: 6f8aa21d-a199-4e60-a416-daaca69a6e56
status:
  decisions:
  - {clusterName: canary, reason: ''}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2027-01-02T08:25:47Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generateName: app
  generation: 1
  labels: {work.open-cluster-management.io/manifestworkreplicaset: r1b-5.app, work.open-cluster-management.io/placementname: one}
  name: appnq7l4
  namespace: canary
  uid: 8ffcbd2f-975d-4985-8ca6-5d2b7b5fa2bd
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions: ['false']
      condition: Progressing
      message: ''
      messageExpression: ''
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier: {group: '', name: marker, namespace: r1b-5, resource: configmaps}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: marker, namespace: r1b-5}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: x, namespace: r1b-5}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: All resources are available, observedGeneration: 1, reason: ResourcesAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: Manifest is not Progressing, observedGeneration: 1, reason: ConditionRulesAggregated, status: 'False', type: Progressing}
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"cascadeDeletionPolicy":{},"manifestWorkTemplate":{"manifestConfigs":{},"workload":{"manifests":{}}},"placementRefs":{}}}'}
  creationTimestamp: '2027-01-02T08:25:47Z'
  finalizers: [work.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  name: app
  namespace: r1b-5
  uid: 3350f463-e674-40f0-9af3-fd1840fd62a7
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions: ['false']
        condition: Progressing
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier: {group: '', name: marker, namespace: r1b-5, resource: configmaps}
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r1b-5}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: x, namespace: r1b-5}
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:47Z', message: '', reason: AsExpected, status: 'True', type: PlacementVerified}
  - {lastTransitionTime: '2027-01-02T08:25:48Z', message: '', reason: Complete, status: 'True', type: PlacementRolledOut}
  - {lastTransitionTime: '2027-01-02T08:25:48Z', message: '', reason: AsExpected, status: 'True', type: ManifestworkApplied}
  placementSummary:
  - availableDecisionGroups: 1 (1 / 1 clusters applied)
    name: one
    summary: {applied: 1, available: 1, degraded: 0, desiredTotal: 0, progressing: 0, total: 1, updated: 0}
  summary: {applied: 1, available: 1, total: 1}
