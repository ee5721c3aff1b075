apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: till
  namespace: oslo
spec:
  deleteOption:
    propagationPolicy: Foreground
    ttlSecondsAfterFinished: 0
  manifestConfigs:
  - conditionRules:
    - celExpressions:
      - 'true'
      condition: Complete
      type: CEL
    resourceIdentifier:
      name: till-settings
      namespace: till
      resource: configmaps
  workload:
    manifests:
    - apiVersion: v1
      data:
        currency: EUR
      kind: ConfigMap
      metadata:
        name: till-settings
        namespace: till
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: receipts
        namespace: till
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
