apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-3}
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
        metadata: {name: marker, namespace: r2-3}
      - apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: r2-3-x}
        provisioner: example.com/a
        parameters: {a: c}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-3}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
