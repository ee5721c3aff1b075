# A hub on which the add-on `logs` is installed on four clusters.
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ClusterManagementAddOn
metadata: {name: logs, creationTimestamp: '2026-09-01T09:00:00Z'}
spec:
  defaultConfigs:
    - {group: addon.open-cluster-management.io, resource: addontemplates, name: logs-v1}
    - {group: addon.open-cluster-management.io, resource: addondeploymentconfigs, namespace: platform, name: logs}
  installStrategy:
    type: Placements
    placements:
      - namespace: platform
        name: fleet
        rolloutStrategy:
          type: Progressive
          progressive: {maxConcurrency: 1, progressDeadline: 30m}
status:
  defaultConfigReferences:
    - group: addon.open-cluster-management.io
      resource: addontemplates
      desiredConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      desiredConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
  installProgressions:
    - namespace: platform
      name: fleet
      conditions:
        - {type: Progressing, status: 'False', reason: Completed, lastTransitionTime: '2026-09-01T09:00:00Z'}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: AddOnTemplate
metadata: {name: logs-v1, creationTimestamp: '2026-09-01T09:00:00Z'}
spec:
  addonName: logs
  agentSpec:
    workload:
      manifests:
        - apiVersion: apps/v1
          kind: DaemonSet
          metadata: {name: logs, namespace: open-cluster-management-agent-addon}
          spec:
            selector: {matchLabels: {app: logs}}
            template:
              metadata: {labels: {app: logs}}
              spec:
                containers:
                  - {name: agent, image: 'registry.example.com/logs:1.0', args: ['--level={{LEVEL}}']}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: AddOnDeploymentConfig
metadata: {name: logs, namespace: platform, creationTimestamp: '2026-09-01T09:00:00Z'}
spec:
  agentInstallNamespace: open-cluster-management-agent-addon
  customizedVariables:
    - {name: LEVEL, value: info}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: fleet, namespace: platform, creationTimestamp: '2026-09-01T09:00:00Z'}
spec:
  tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
    - {key: cluster.open-cluster-management.io/unavailable, operator: Exists}
status: {numberOfSelectedClusters: 4}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: PlacementDecision
metadata:
  name: fleet-decision-1
  namespace: platform
  labels:
    cluster.open-cluster-management.io/placement: fleet
    cluster.open-cluster-management.io/decision-group-index: '0'
status:
  decisions: [{clusterName: edge-1}, {clusterName: edge-2}, {clusterName: edge-3}, {clusterName: edge-4}]
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: global, creationTimestamp: '2026-09-01T09:00:00Z'}
spec:
  clusterSelector: {selectorType: LabelSelector, labelSelector: {}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: platform, creationTimestamp: '2026-09-01T09:00:00Z'}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: edge-1, labels: {region: eu}}
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: 'True'}]
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: edge-2, labels: {region: eu}}
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: 'True'}]
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: edge-3, labels: {region: us}}
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: 'True'}]
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: edge-4, labels: {region: us}}
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: 'True'}]
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata: {name: logs, namespace: edge-1, creationTimestamp: '2026-09-01T09:00:00Z'}
spec: {}
status:
  conditions:
    - {type: Progressing, status: 'False', reason: Completed, lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: ManifestApplied, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: Available, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
  configReferences:
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      desiredConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
      lastAppliedConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
    - group: addon.open-cluster-management.io
      resource: addontemplates
      desiredConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
      lastAppliedConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: addon-logs-deploy-0
  namespace: edge-1
  generation: 1
  labels: {open-cluster-management.io/addon-name: logs}
  annotations:
    open-cluster-management.io/config-spec-hash: '{"addondeploymentconfigs.addon.open-cluster-management.io/platform/logs":"18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64","addontemplates.addon.open-cluster-management.io//logs-v1":"45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6"}'
spec: {}
status:
  conditions:
    - {type: Applied, status: 'True', observedGeneration: 1}
    - {type: Available, status: 'True', observedGeneration: 1}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata: {name: logs, namespace: edge-2, creationTimestamp: '2026-09-01T09:00:00Z'}
spec: {}
status:
  conditions:
    - {type: Progressing, status: 'False', reason: Completed, lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: ManifestApplied, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: Available, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
  configReferences:
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      desiredConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
      lastAppliedConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
    - group: addon.open-cluster-management.io
      resource: addontemplates
      desiredConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
      lastAppliedConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: addon-logs-deploy-0
  namespace: edge-2
  generation: 1
  labels: {open-cluster-management.io/addon-name: logs}
  annotations:
    open-cluster-management.io/config-spec-hash: '{"addondeploymentconfigs.addon.open-cluster-management.io/platform/logs":"18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64","addontemplates.addon.open-cluster-management.io//logs-v1":"45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6"}'
spec: {}
status:
  conditions:
    - {type: Applied, status: 'True', observedGeneration: 1}
    - {type: Available, status: 'True', observedGeneration: 1}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata: {name: logs, namespace: edge-3, creationTimestamp: '2026-09-01T09:00:00Z'}
spec: {}
status:
  conditions:
    - {type: Progressing, status: 'False', reason: Completed, lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: ManifestApplied, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: Available, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
  configReferences:
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      desiredConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
      lastAppliedConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
    - group: addon.open-cluster-management.io
      resource: addontemplates
      desiredConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
      lastAppliedConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: addon-logs-deploy-0
  namespace: edge-3
  generation: 1
  labels: {open-cluster-management.io/addon-name: logs}
  annotations:
    open-cluster-management.io/config-spec-hash: '{"addondeploymentconfigs.addon.open-cluster-management.io/platform/logs":"18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64","addontemplates.addon.open-cluster-management.io//logs-v1":"45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6"}'
spec: {}
status:
  conditions:
    - {type: Applied, status: 'True', observedGeneration: 1}
    - {type: Available, status: 'True', observedGeneration: 1}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata: {name: logs, namespace: edge-4, creationTimestamp: '2026-09-01T09:00:00Z'}
spec: {}
status:
  conditions:
    - {type: Progressing, status: 'False', reason: Completed, lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: ManifestApplied, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
    - {type: Available, status: 'True', lastTransitionTime: '2026-09-01T09:00:00Z'}
  configReferences:
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      desiredConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
      lastAppliedConfig: {namespace: platform, name: logs, specHash: 18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64}
    - group: addon.open-cluster-management.io
      resource: addontemplates
      desiredConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
      lastAppliedConfig: {name: logs-v1, specHash: 45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: addon-logs-deploy-0
  namespace: edge-4
  generation: 1
  labels: {open-cluster-management.io/addon-name: logs}
  annotations:
    open-cluster-management.io/config-spec-hash: '{"addondeploymentconfigs.addon.open-cluster-management.io/platform/logs":"18024825bc34d5fae4f6cd9817c7ab009e01f1ed2b911b481f65c9d383cf6b64","addontemplates.addon.open-cluster-management.io//logs-v1":"45b8a5f8dfadbeded3605d24c92b651f81e470d6f022ba1ef5cac32096112ef6"}'
spec: {}
status:
  conditions:
    - {type: Applied, status: 'True', observedGeneration: 1}
    - {type: Available, status: 'True', observedGeneration: 1}
