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
  creationTimestamp: '2027-01-02T08:25:49Z'
  generation: 1
  name: global
  namespace: r1b-29
  uid: dc1ade6a-2144-4ac0-86e0-558d8d510c64
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"predicates":{},"tolerations":{}}}'}
  creationTimestamp: '2027-01-02T08:25:49Z'
  generation: 1
  name: one
  namespace: r1b-29
  uid: 1910b658-6bba-415f-a8b8-185b2394978c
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
  - {lastTransitionTime: '2027-01-02T08:25:49Z', message: Placement configurations check pass, reason: Succeedconfigured, status: 'False', type: PlacementMisconfigured}
  - {lastTransitionTime: '2027-01-02T08:25:49Z', message: All cluster decisions scheduled, reason: AllDecisionsScheduled, status: 'True', type: PlacementSatisfied}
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
  creationTimestamp: '2027-01-02T08:25:49Z'
  generation: 1
  labels: {cluster.open-cluster-management.io/decision-group-index: '0', cluster.open-cluster-management.io/decision-group-name: '', cluster.open-cluster-management.io/placement: one}
  name: one-decision-1
  namespace: r1b-29
  ownerReferences:
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: Placement, name: one, uid: 1910b658-6bba-415f-a8b8-185b2394978c}
  uid: 08281b71-a968-42eb-8ded-7e1c01b7dfdd
status:
  decisions:
  - {clusterName: canary, reason: ''}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2027-01-02T08:25:50Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generateName: app
  generation: 1
  labels: {work.open-cluster-management.io/manifestworkreplicaset: r1b-29.app, work.open-cluster-management.io/placementname: one}
  name: appthtpn
  namespace: canary
  uid: 8a2290d7-be9d-419e-89a7-7cd359392a49
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions: ['false']
      condition: Progressing
      message: ''
      messageExpression: ''
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier: {group: '', name: marker, namespace: r1b-29, resource: configmaps}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: marker, namespace: r1b-29}
    - apiVersion: v1
      data: {a: YQ==, b: Yg==}
      kind: Secret
      metadata: {name: x, namespace: r1b-29}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: All resources are available, observedGeneration: 1, reason: ResourcesAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: Manifest is not Progressing, observedGeneration: 1, reason: ConditionRulesAggregated, status: 'False', type: Progressing}
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"cascadeDeletionPolicy":{},"manifestWorkTemplate":{"manifestConfigs":{},"workload":{"manifests":{}}},"placementRefs":{}}}'}
  creationTimestamp: '2027-01-02T08:25:49Z'
  finalizers: [work.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  name: app
  namespace: r1b-29
  uid: f0f00122-d9f6-483a-87c5-f7ea773222b3
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions: ['false']
        condition: Progressing
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier: {group: '', name: marker, namespace: r1b-29, resource: configmaps}
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r1b-29}
      - apiVersion: v1
        data: {a: YQ==, b: Yg==}
        kind: Secret
        metadata: {name: x, namespace: r1b-29}
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: '', reason: AsExpected, status: 'True', type: PlacementVerified}
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: '', reason: Complete, status: 'True', type: PlacementRolledOut}
  - {lastTransitionTime: '2027-01-02T08:25:50Z', message: '', reason: AsExpected, status: 'True', type: ManifestworkApplied}
  placementSummary:
  - availableDecisionGroups: 1 (1 / 1 clusters applied)
    name: one
    summary: {applied: 1, available: 1, degraded: 0, desiredTotal: 0, progressing: 0, total: 1, updated: 0}
  summary: {applied: 1, available: 1, total: 1}
