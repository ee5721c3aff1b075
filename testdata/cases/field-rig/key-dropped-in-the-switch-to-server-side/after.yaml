apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-16}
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
        metadata: {name: marker, namespace: r2-16}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: x, namespace: r2-16}
        data: {a: '1'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-16}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: '', resource: configmaps, name: x, namespace: r2-16}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: true}
