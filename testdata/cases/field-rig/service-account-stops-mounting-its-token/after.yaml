apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-28}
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
        metadata: {name: marker, namespace: r3-28}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: x, namespace: r3-28}
        automountServiceAccountToken: false
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-28}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
