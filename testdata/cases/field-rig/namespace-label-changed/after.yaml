apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-7}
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
        metadata: {name: marker, namespace: r3-7}
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: r3-7-x
          labels: {a: b, c: e}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-7}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
