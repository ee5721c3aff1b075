apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-8}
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
        metadata: {name: marker, namespace: r2-8}
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {name: x, namespace: r2-8}
        spec:
          hard: {pods: '5'}
          scopes: [BestEffort]
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-8}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
