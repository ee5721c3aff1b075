apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-29}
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
        metadata: {name: marker, namespace: r3-29}
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          name: x
          namespace: r3-29
          labels: {chart: web-1.0+build}
        data: {a: '1', b: '2'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-29}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
