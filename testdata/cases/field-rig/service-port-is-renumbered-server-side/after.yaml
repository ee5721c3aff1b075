apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-26}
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
        metadata: {name: marker, namespace: r3-26}
      - apiVersion: v1
        kind: Service
        metadata: {name: x, namespace: r3-26}
        spec:
          selector: {a: b}
          ports:
          - {name: http, port: 81}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-26}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: '', resource: services, name: x, namespace: r3-26}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: false, fieldManager: work-agent}
