apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-13}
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
        metadata: {name: marker, namespace: r2-13}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: x, namespace: r2-13}
        data: {a: '9', b: '2'}
        immutable: true
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-13}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
