apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-8}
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
        metadata: {name: marker, namespace: r1b-8}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: x, namespace: r1b-8}
        rules:
        - apiGroups: ['']
          resources: [pods]
          verbs: []
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-8}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
