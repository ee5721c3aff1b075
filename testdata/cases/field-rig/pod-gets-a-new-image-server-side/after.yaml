apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-11}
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
        metadata: {name: marker, namespace: r2-11}
      - apiVersion: v1
        kind: Pod
        metadata: {name: x, namespace: r2-11}
        spec:
          containers:
          - {name: c, image: 'i:2'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-11}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: '', resource: pods, name: x, namespace: r2-11}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: false, fieldManager: work-agent}
