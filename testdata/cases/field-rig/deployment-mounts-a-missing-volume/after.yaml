apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-12}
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
        metadata: {name: marker, namespace: r3-12}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: x, namespace: r3-12}
        spec:
          replicas: 1
          selector:
            matchLabels: {a: b}
          template:
            metadata:
              labels: {a: b}
            spec:
              containers:
              - name: c
                image: i:1
                volumeMounts:
                - {name: v, mountPath: /v}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-12}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
