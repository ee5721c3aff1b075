apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-4}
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
        metadata: {name: marker, namespace: r3-4}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: r3-4-x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: r3-4-none}
        subjects:
        - {kind: ServiceAccount, name: x, namespace: r3-4}
        - {kind: Group, name: ops}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-4}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
