apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-21}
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
        metadata: {name: marker, namespace: r3-21}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: x, namespace: r3-21}
        spec:
          replicas: 1
          selector:
            matchLabels: {a: b}
          template:
            metadata:
              labels: {a: b}
            spec:
              containers:
              - {name: c, image: 'i:1'}
          serviceName: x
          updateStrategy:
            type: RollingUpdate
            rollingUpdate: {partition: 1}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-21}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
