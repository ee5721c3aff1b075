apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: till
  namespace: oslo
spec:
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
