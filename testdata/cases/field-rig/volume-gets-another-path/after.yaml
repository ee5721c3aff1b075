apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-10}
spec:
  cascadeDeletionPolicy: Background
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
  manifestWorkTemplate:
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r2-10}
      - apiVersion: v1
        kind: PersistentVolume
        metadata: {name: r2-10-x}
        spec:
          capacity: {storage: 1Gi}
          accessModes: [ReadOnlyMany]
          storageClassName: r2-10
          hostPath: {path: /b}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-10}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: '', resource: persistentvolumes, name: r2-10-x, namespace: ''}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: false, fieldManager: work-agent}
