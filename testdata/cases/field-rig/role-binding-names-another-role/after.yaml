apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-6}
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
        metadata: {name: marker, namespace: r1b-6}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: x, namespace: r1b-6}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: other}
        subjects:
        - {kind: ServiceAccount, name: x, namespace: r1b-6}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-6}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
