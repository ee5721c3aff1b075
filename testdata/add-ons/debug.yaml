# An edit of the config that the add-on already uses.
apiVersion: addon.open-cluster-management.io/v1beta1
kind: AddOnDeploymentConfig
metadata: {name: logs, namespace: platform}
spec:
  customizedVariables:
    - {name: LEVEL, value: debug}
