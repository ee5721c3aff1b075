apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-2}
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
        metadata: {name: marker, namespace: r1b-2}
      - apiVersion: v1
        kind: Secret
        metadata: {name: x, namespace: r1b-2}
        data: {a: YQ==, b: Yg==}
        type: example.com/other
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-2}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
