apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-6}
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
        metadata: {name: marker, namespace: r2-6}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: r2-6-x
          labels: {a: b}
        rules:
        - apiGroups: ['']
          resources: [pods]
          verbs: [get]
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-6}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
