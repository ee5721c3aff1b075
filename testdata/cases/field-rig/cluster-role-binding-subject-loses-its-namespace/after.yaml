apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-5}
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
        metadata: {name: marker, namespace: r3-5}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: r3-5-x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: r3-5-none}
        subjects:
        - {kind: ServiceAccount, name: x}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-5}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
