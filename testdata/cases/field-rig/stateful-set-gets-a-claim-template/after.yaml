apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-19}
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
        metadata: {name: marker, namespace: r1b-19}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: x, namespace: r1b-19}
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
          volumeClaimTemplates:
          - metadata: {name: d}
            spec:
              accessModes: [ReadWriteOnce]
              storageClassName: none
              resources:
                requests: {storage: 1Gi}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-19}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
