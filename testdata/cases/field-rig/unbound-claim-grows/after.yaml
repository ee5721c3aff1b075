apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-27}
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
        metadata: {name: marker, namespace: r1b-27}
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: x, namespace: r1b-27}
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: none
          resources:
            requests: {storage: 2Gi}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-27}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: '', resource: persistentvolumeclaims, name: x, namespace: r1b-27}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: false, fieldManager: work-agent}
