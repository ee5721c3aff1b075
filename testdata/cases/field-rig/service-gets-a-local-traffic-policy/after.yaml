apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-23}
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
        metadata: {name: marker, namespace: r2-23}
      - apiVersion: v1
        kind: Service
        metadata: {name: x, namespace: r2-23}
        spec:
          selector: {a: b}
          ports:
          - {name: http, port: 80}
          externalTrafficPolicy: Local
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-23}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
