apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-9}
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
        metadata: {name: marker, namespace: r3-9}
      - apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: r3-9-x}
        provisioner: example.com/a
        parameters: {a: b}
        allowVolumeExpansion: true
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-9}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
