apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-11}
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
        metadata: {name: marker, namespace: r1b-11}
      - apiVersion: v1
        kind: Service
        metadata: {name: x, namespace: r1b-11}
        spec:
          selector: {a: b}
          ports:
          - {name: http, port: 80}
          type: NodePort
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-11}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
