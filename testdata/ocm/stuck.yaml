# A stuck rollout: one cluster lacks a CRD, another is offline, and they hold both slots.
# As `kubectl get -o yaml` gives it, with anchors for brevity. Read it with --now 2026-09-14T12:00:00Z.
apiVersion: v1
items:
- apiVersion: work.open-cluster-management.io/v1alpha1
  kind: ManifestWorkReplicaSet
  metadata: {name: web, namespace: shop, creationTimestamp: "2026-09-01T08:00:00Z"}
  spec:
    placementRefs:
    - name: fleet
      rolloutStrategy:
        type: Progressive
        progressive:
          mandatoryDecisionGroups: [{groupName: canary}]
          maxConcurrency: 2
          minSuccessTime: 10m
          progressDeadline: 30m
    manifestWorkTemplate: &current
      workload:
        manifests:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web, namespace: shop}
          spec:
            replicas: 3
            selector: {matchLabels: {app: web}}
            template:
              metadata: {labels: {app: web}}
              spec:
                containers:
                - {name: web, image: "registry.example.com/web:1.5"}
        - apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: web, namespace: shop}
          spec: {selector: {matchLabels: {app: web}}}
      # Without a Progressing rule no cluster ever counts as succeeded.
      manifestConfigs:
      - resourceIdentifier: {group: apps, resource: deployments, namespace: shop, name: web}
        conditionRules:
        - condition: Progressing
          type: CEL
          celExpressions:
          - >-
            object.?status.?observedGeneration.orValue(0) < object.metadata.generation
            || object.?status.?updatedReplicas.orValue(0) < object.spec.replicas
            || object.?status.?replicas.orValue(0) > object.?status.?updatedReplicas.orValue(0)
            || object.?status.?availableReplicas.orValue(0) < object.?status.?updatedReplicas.orValue(0)
        - condition: Degraded
          type: CEL
          celExpressions:
          - >-
            !(object.?status.?observedGeneration.orValue(0) < object.metadata.generation)
            && object.?status.?conditions.orValue([]).exists(c, c.type == 'Progressing' && c.?reason.orValue('') == 'ProgressDeadlineExceeded')

- apiVersion: cluster.open-cluster-management.io/v1beta1
  kind: Placement
  metadata: {name: fleet, namespace: shop}
  spec:
    predicates:
    - requiredClusterSelector: {labelSelector: {matchLabels: {env: prod}}}
    decisionStrategy:
      groupStrategy:
        decisionGroups:
        - groupName: canary
          groupClusterSelector: {labelSelector: {matchLabels: {canary: "true"}}}
    # Without these, a cluster that is briefly offline loses its workload.
    tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
    - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
  status: {numberOfSelectedClusters: 8}
- apiVersion: cluster.open-cluster-management.io/v1beta1
  kind: PlacementDecision
  metadata:
    name: fleet-decision-1
    namespace: shop
    labels:
      cluster.open-cluster-management.io/placement: fleet
      cluster.open-cluster-management.io/decision-group-index: "0"
      cluster.open-cluster-management.io/decision-group-name: canary
  status:
    decisions:
    - clusterName: canary-eu
    - clusterName: canary-us
- apiVersion: cluster.open-cluster-management.io/v1beta1
  kind: PlacementDecision
  metadata:
    name: fleet-decision-2
    namespace: shop
    labels:
      cluster.open-cluster-management.io/placement: fleet
      cluster.open-cluster-management.io/decision-group-index: "1"
      cluster.open-cluster-management.io/decision-group-name: ""
  status:
    decisions:
    - clusterName: prod-ap-1
    - clusterName: prod-eu-1
    - clusterName: prod-eu-2
    - clusterName: prod-eu-3
    - clusterName: prod-us-1
    - clusterName: prod-us-2

# One ManifestWork for each cluster, in that cluster's namespace.
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webx7k2p
    generateName: web
    namespace: canary-eu
    generation: 2
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: &owned
      work.open-cluster-management.io/manifestworkreplicaset: shop.web
      work.open-cluster-management.io/placementname: fleet
  spec: *current
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 2, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 2, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 2, lastTransitionTime: "2026-09-14T08:36:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: web9qzcn
    generateName: web
    namespace: canary-us
    generation: 2
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *current
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 2, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 2, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 2, lastTransitionTime: "2026-09-14T08:38:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webm4d8w
    generateName: web
    namespace: prod-ap-1
    generation: 2
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *current
  status:
    conditions:
    - {type: Applied, status: "False", observedGeneration: 2, lastTransitionTime: "2026-09-14T08:48:00Z", message: Failed to apply manifest work}
    resourceStatus:
      manifests:
      - resourceMeta: {kind: ServiceMonitor, namespace: shop, name: web}
        conditions:
        - {type: Applied, status: "False", message: the server doesn't have a resource type "ServiceMonitor"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webt6vhb
    generateName: web
    namespace: prod-eu-1
    generation: 2
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *current
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webf2r5j
    generateName: web
    namespace: prod-eu-2
    generation: 1
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: &previous
    workload:
      manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
              - {name: web, image: "registry.example.com/web:1.4"}
    manifestConfigs:
    - resourceIdentifier: {group: apps, resource: deployments, namespace: shop, name: web}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions:
        - >-
          object.?status.?observedGeneration.orValue(0) < object.metadata.generation
          || object.?status.?updatedReplicas.orValue(0) < object.spec.replicas
          || object.?status.?replicas.orValue(0) > object.?status.?updatedReplicas.orValue(0)
          || object.?status.?availableReplicas.orValue(0) < object.?status.?updatedReplicas.orValue(0)
      - condition: Degraded
        type: CEL
        celExpressions:
        - >-
          !(object.?status.?observedGeneration.orValue(0) < object.metadata.generation)
          && object.?status.?conditions.orValue([]).exists(c, c.type == 'Progressing' && c.?reason.orValue('') == 'ProgressDeadlineExceeded')
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webc8n3l
    generateName: web
    namespace: prod-eu-3
    generation: 1
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *previous
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webw5s9g
    generateName: web
    namespace: prod-us-1
    generation: 1
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *previous
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: webb7d4z
    generateName: web
    namespace: prod-us-2
    generation: 1
    creationTimestamp: "2026-09-01T08:00:00Z"
    finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
    labels: *owned
  spec: *previous
  status:
    conditions:
    - {type: Applied, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Available, status: "True", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}
    - {type: Progressing, status: "False", observedGeneration: 1, lastTransitionTime: "2026-09-01T08:05:00Z"}

# The rest is needed only to evaluate the Placement, and to see which clusters are available.
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: canary-eu, labels: {env: prod, region: eu, canary: "true"}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: canary-us, labels: {env: prod, region: us, canary: "true"}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-ap-1, labels: {env: prod, region: ap}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-eu-1, labels: {env: prod, region: eu}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "Unknown", message: Registration agent stopped updating its lease.}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-eu-2, labels: {env: prod, region: eu}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-eu-3, labels: {env: prod, region: eu}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-us-1, labels: {env: prod, region: us}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1
  kind: ManagedCluster
  metadata: {name: prod-us-2, labels: {env: prod, region: us}}
  status: {conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}
- apiVersion: cluster.open-cluster-management.io/v1beta2
  kind: ManagedClusterSet
  metadata: {name: global}
  spec: {clusterSelector: {selectorType: LabelSelector, labelSelector: {}}}
- apiVersion: cluster.open-cluster-management.io/v1beta2
  kind: ManagedClusterSetBinding
  metadata: {name: global, namespace: shop}
  spec: {clusterSet: global}
kind: List
