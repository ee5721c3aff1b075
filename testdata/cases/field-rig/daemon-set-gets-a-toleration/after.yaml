apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-21}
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
        metadata: {name: marker, namespace: r1b-21}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: x, namespace: r1b-21}
        spec:
          selector:
            matchLabels: {a: b}
          template:
            metadata:
              labels: {a: b}
            spec:
              containers:
              - {name: c, image: 'i:1'}
              tolerations:
              - {key: a, operator: Exists, value: b}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-21}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
