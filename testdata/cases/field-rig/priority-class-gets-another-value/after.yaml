apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-5}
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
        metadata: {name: marker, namespace: r2-5}
      - apiVersion: scheduling.k8s.io/v1
        kind: PriorityClass
        metadata: {name: r2-5-x}
        value: 20
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-5}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
