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
  creationTimestamp: '2027-01-02T08:27:58Z'
  generation: 1
  name: global
  namespace: r2-29
  uid: 85f3a431-f198-44cd-ae3c-0626b0b33bca
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"predicates":{},"tolerations":{}}}'}
  creationTimestamp: '2027-01-02T08:27:58Z'
  generation: 1
  name: one
  namespace: r2-29
  uid: ce66dcec-d09d-4656-a579-4d4f9bf429e1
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
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: Placement configurations check pass, reason: Succeedconfigured, status: 'False', type: PlacementMisconfigured}
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: All cluster decisions scheduled, reason: AllDecisionsScheduled, status: 'True', type: PlacementSatisfied}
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
  creationTimestamp: '2027-01-02T08:27:58Z'
  generation: 1
  labels: {cluster.open-cluster-management.io/decision-group-index: '0', cluster.open-cluster-management.io/decision-group-name: '', cluster.open-cluster-management.io/placement: one}
  name: one-decision-1
  namespace: r2-29
  ownerReferences:
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: Placement, name: one, uid: ce66dcec-d09d-4656-a579-4d4f9bf429e1}
  uid: f35c36fa-7fdb-4828-ade5-ceed715e5944
status:
  decisions:
  - {clusterName: canary, reason: ''}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2027-01-02T08:27:58Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generateName: app
  generation: 1
  labels: {work.open-cluster-management.io/manifestworkreplicaset: r2-29.app, work.open-cluster-management.io/placementname: one}
  name: app8qnfj
  namespace: canary
  uid: e801215c-35e0-463f-a981-776e2733e5f3
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions: ['false']
      condition: Progressing
      message: ''
      messageExpression: ''
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier: {group: '', name: marker, namespace: r2-29, resource: configmaps}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: marker, namespace: r2-29}
    - apiVersion: v1
      data: {a: YQ==, b: Yg==}
      kind: Secret
      metadata: {name: x, namespace: r2-29}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: All resources are available, observedGeneration: 1, reason: ResourcesAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: Manifest is not Progressing, observedGeneration: 1, reason: ConditionRulesAggregated, status: 'False', type: Progressing}
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"cascadeDeletionPolicy":{},"manifestWorkTemplate":{"manifestConfigs":{},"workload":{"manifests":{}}},"placementRefs":{}}}'}
  creationTimestamp: '2027-01-02T08:27:58Z'
  finalizers: [work.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  name: app
  namespace: r2-29
  uid: 805244bc-23be-4f62-bf47-a3886848d3ec
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions: ['false']
        condition: Progressing
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier: {group: '', name: marker, namespace: r2-29, resource: configmaps}
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r2-29}
      - apiVersion: v1
        data: {a: YQ==, b: Yg==}
        kind: Secret
        metadata: {name: x, namespace: r2-29}
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: '', reason: AsExpected, status: 'True', type: PlacementVerified}
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: '', reason: Complete, status: 'True', type: PlacementRolledOut}
  - {lastTransitionTime: '2027-01-02T08:27:58Z', message: '', reason: AsExpected, status: 'True', type: ManifestworkApplied}
  placementSummary:
  - availableDecisionGroups: 1 (1 / 1 clusters applied)
    name: one
    summary: {applied: 1, available: 1, degraded: 0, desiredTotal: 0, progressing: 0, total: 1, updated: 0}
  summary: {applied: 1, available: 1, total: 1}
