apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-3}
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
        metadata: {name: marker, namespace: r1b-3}
      - apiVersion: v1
        kind: Secret
        metadata: {name: tls, namespace: r1b-3}
        data: {a: YQ==, b: Yg==}
        type: kubernetes.io/tls
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-3}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
