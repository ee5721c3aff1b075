apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-10}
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
        metadata: {name: marker, namespace: r3-10}
      - apiVersion: scheduling.k8s.io/v1
        kind: PriorityClass
        metadata: {name: r3-10-x}
        value: 10
        description: low
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-10}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
