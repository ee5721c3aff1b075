apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-26}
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
        metadata: {name: marker, namespace: r1b-26}
      - apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: x, namespace: r1b-26}
        spec:
          minAvailable: 2
          selector:
            matchLabels: {a: b}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-26}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
