# The name of the Placement is misspelt.
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ClusterManagementAddOn
metadata: {name: logs}
spec:
  supportedConfigs:
    - group: addon.open-cluster-management.io
      resource: addontemplates
      defaultConfig: {name: logs-v1}
    - group: addon.open-cluster-management.io
      resource: addondeploymentconfigs
      defaultConfig: {namespace: platform, name: logs}
  installStrategy:
    type: Placements
    placements:
      - namespace: platform
        name: flet
        rolloutStrategy:
          type: Progressive
          progressive: {maxConcurrency: 1, progressDeadline: 30m}
