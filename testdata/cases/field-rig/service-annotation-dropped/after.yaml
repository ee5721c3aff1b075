apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-12}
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
        metadata: {name: marker, namespace: r1b-12}
      - apiVersion: v1
        kind: Service
        metadata: {name: x, namespace: r1b-12}
        spec:
          selector: {a: b}
          ports:
          - {name: http, port: 80}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-12}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
