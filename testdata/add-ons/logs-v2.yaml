# A new release, as a template with a new name.
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: AddOnTemplate
metadata: {name: logs-v2}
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
                  - {name: agent, image: 'registry.example.com/logs:2.0', args: ['--level={{LEVEL}}']}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ClusterManagementAddOn
metadata: {name: logs}
spec:
  supportedConfigs:
    - group: addon.open-cluster-management.io
      resource: addontemplates
      defaultConfig: {name: logs-v2}
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      defaultConfig: {namespace: platform, name: logs}
  installStrategy:
    type: Placements
    placements:
      - namespace: platform
        name: fleet
        rolloutStrategy:
          type: Progressive
          progressive: {maxConcurrency: 1, progressDeadline: 30m}
