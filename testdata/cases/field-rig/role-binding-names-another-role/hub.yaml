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
  namespace: r1b-6
  uid: c8640ac9-bc07-45fd-a7e4-91e604e46f65
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"predicates":{},"tolerations":{}}}'}
  creationTimestamp: '2027-01-02T08:25:47Z'
  generation: 1
  name: one
  namespace: r1b-6
  uid: d3a91255-5a77-408b-b796-ccacc27668dc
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
  namespace: r1b-6
  ownerReferences:
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: Placement, name: one, uid: d3a91255-5a77-408b-b796-ccacc27668dc}
  uid: 68355801-b98a-4030-852f-e0139da83678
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
  labels: {work.open-cluster-management.io/manifestworkreplicaset: r1b-6.app, work.open-cluster-management.io/placementname: one}
  name: app9r2gj
  namespace: canary
  uid: 2a21c1ec-b7c5-4587-b8f4-fca50721080e
spec:
  manifestConfigs:
  - conditionRules:
    - celExpressions: ['false']
      condition: Progressing
      message: ''
      messageExpression: ''
      type: CEL
    feedbackScrapeType: Poll
    resourceIdentifier: {group: '', name: marker, namespace: r1b-6, resource: configmaps}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: marker, namespace: r1b-6}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: x, namespace: r1b-6}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: x}
      subjects:
      - {kind: ServiceAccount, name: x, namespace: r1b-6}
status:
  conditions:
  - {lastTransitionTime: '2027-01-02T08:25:48Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2027-01-02T08:25:48Z', message: All resources are available, observedGeneration: 1, reason: ResourcesAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2027-01-02T08:25:48Z', message: Manifest is not Progressing, observedGeneration: 1, reason: ConditionRulesAggregated, status: 'False', type: Progressing}
---
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  annotations: {mwrs/applied-fields: '{"apiVersion":{},"kind":{},"metadata":{"annotations":{},"name":{},"namespace":{}},"spec":{"cascadeDeletionPolicy":{},"manifestWorkTemplate":{"manifestConfigs":{},"workload":{"manifests":{}}},"placementRefs":{}}}'}
  creationTimestamp: '2027-01-02T08:25:47Z'
  finalizers: [work.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  name: app
  namespace: r1b-6
  uid: 2d628f07-8f1d-4b2b-afa6-99a61608130f
spec:
  cascadeDeletionPolicy: Background
  manifestWorkTemplate:
    manifestConfigs:
    - conditionRules:
      - celExpressions: ['false']
        condition: Progressing
        type: CEL
      feedbackScrapeType: Poll
      resourceIdentifier: {group: '', name: marker, namespace: r1b-6, resource: configmaps}
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r1b-6}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: x, namespace: r1b-6}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: x}
        subjects:
        - {kind: ServiceAccount, name: x, namespace: r1b-6}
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
