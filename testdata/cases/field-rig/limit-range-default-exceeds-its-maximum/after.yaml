apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-9}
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
        metadata: {name: marker, namespace: r2-9}
      - apiVersion: v1
        kind: LimitRange
        metadata: {name: x, namespace: r2-9}
        spec:
          limits:
          - type: Container
            max: {cpu: '2'}
            default: {cpu: '4'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-9}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
