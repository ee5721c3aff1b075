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
  creationTimestamp: '2027-01-02T08:27:54Z'
  generation: 1
  name: global
  namespace: r2-5
  uid: 551ee945-c52f-41a9-8569-368bbb4761ed
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"predicates":{},"tolerations":{}}}'}
  creationTimestamp: '2027-01-02T08:27:54Z'
  generation: 1
  name: one
  namespace: r2-5
  uid: 56ce5854-4946-4f38-bf91-c837272d0c91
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
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: Placement configurations check pass, reason: Succeedconfigured, status: 'False', type: PlacementMisconfigured}
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: All cluster decisions scheduled, reason: AllDecisionsScheduled, status: 'True', type: PlacementSatisfied}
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
  creationTimestamp: '2027-01-02T08:27:54Z'
  generation: 1
  labels: {cluster.open-cluster-management.io/decision-group-index: '0', cluster.open-cluster-management.io/decision-group-name: '', cluster.open-cluster-management.io/placement: one}
  name: one-decision-1
  namespace: r2-5
  ownerReferences:
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: Placement, name: one, uid: 56ce5854-4946-4f38-bf91-c837272d0c91}
  uid: 229cb5d9-f4ed-42f0-aabe-58a16962938e
status:
  decisions:
  - {clusterName: canary, reason: ''}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2027-01-02T08:27:54Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generateName: app
  generation: 1
  labels: {work.open-cluster-management.io/manifestworkreplicaset: r2-5.app, work.open-cluster-management.io/placementname: one}
  name: applll8v
  namespace: canary
  uid: 270805d4-e74a-4db6-8c7b-5d6acc0328f7
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions: ['false']
      condition: Progressing
      message: ''
      messageExpression: ''
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier: {group: '', name: marker, namespace: r2-5, resource: configmaps}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: marker, namespace: r2-5}
    - apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata: {name: r2-5-x}
      value: 10
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: All resources are available, observedGeneration: 1, reason: ResourcesAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: Manifest is not Progressing, observedGeneration: 1, reason: ConditionRulesAggregated, status: 'False', type: Progressing}
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"cascadeDeletionPolicy":{},"manifestWorkTemplate":{"manifestConfigs":{},"workload":{"manifests":{}}},"placementRefs":{}}}'}
  creationTimestamp: '2027-01-02T08:27:54Z'
  finalizers: [work.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  name: app
  namespace: r2-5
  uid: 3c1144f2-aca3-4e42-a976-28ea0ad5f7ea
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions: ['false']
        condition: Progressing
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier: {group: '', name: marker, namespace: r2-5, resource: configmaps}
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r2-5}
      - apiVersion: scheduling.k8s.io/v1
        kind: PriorityClass
        metadata: {name: r2-5-x}
        value: 10
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: '', reason: AsExpected, status: 'True', type: PlacementVerified}
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: '', reason: Complete, status: 'True', type: PlacementRolledOut}
  - {lastTransitionTime: '2027-01-02T08:27:54Z', message: '', reason: AsExpected, status: 'True', type: ManifestworkApplied}
  placementSummary:
  - availableDecisionGroups: 1 (1 / 1 clusters applied)
    name: one
    summary: {applied: 1, available: 1, degraded: 0, desiredTotal: 0, progressing: 0, total: 1, updated: 0}
  summary: {applied: 1, available: 1, total: 1}
