# A hub with no ManifestWorkReplicaSet: an ApplicationSet and a Policy share one Placement.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: edge, namespace: shop}
spec:
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: {tier: edge}
  tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
    - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
status: {numberOfSelectedClusters: 3}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: PlacementDecision
metadata:
  name: edge-decision-1
  namespace: shop
  labels:
    cluster.open-cluster-management.io/placement: edge
    cluster.open-cluster-management.io/decision-group-index: "0"
    cluster.open-cluster-management.io/decision-group-name: ""
status:
  decisions:
    - {clusterName: lyon, reason: ""}
    - {clusterName: oslo, reason: ""}
    - {clusterName: porto, reason: ""}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: web, namespace: shop}
spec:
  generators:
    - clusterDecisionResource:
        configMapRef: acm-placement
        labelSelector:
          matchLabels: {cluster.open-cluster-management.io/placement: edge}
  template:
    metadata: {name: "web-{{name}}"}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/shop.git", path: web}
      destination: {server: "{{server}}", namespace: shop}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: baseline, namespace: shop}
placementRef: {apiGroup: cluster.open-cluster-management.io, kind: Placement, name: edge}
subjects:
  - {apiGroup: policy.open-cluster-management.io, kind: Policy, name: audit}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: audit, namespace: shop}
spec:
  disabled: false
  remediationAction: enforce
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: audit}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition:
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: audit, namespace: shop}
                data: {level: Metadata}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: global}
spec:
  clusterSelector: {selectorType: LabelSelector, labelSelector: {}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: shop}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: lyon
  labels: {tier: edge, city: lyon}
spec: {hubAcceptsClient: true}
status:
  conditions:
    - {type: ManagedClusterConditionAvailable, status: "True", reason: ManagedClusterAvailable, lastTransitionTime: "2026-09-01T08:00:00Z"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: oslo
  labels: {tier: edge, city: oslo}
spec: {hubAcceptsClient: true}
status:
  conditions:
    - {type: ManagedClusterConditionAvailable, status: "True", reason: ManagedClusterAvailable, lastTransitionTime: "2026-09-01T08:00:00Z"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: porto
  labels: {tier: edge, city: porto}
spec: {hubAcceptsClient: true}
status:
  conditions:
    - {type: ManagedClusterConditionAvailable, status: "True", reason: ManagedClusterAvailable, lastTransitionTime: "2026-09-01T08:00:00Z"}
