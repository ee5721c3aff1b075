apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-25}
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
        metadata: {name: marker, namespace: r2-25}
      - apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: x, namespace: r2-25}
        spec:
          podSelector:
            matchLabels: {a: b}
          ingress:
          - from:
            - ipBlock: {cidr: 10.0.0.0/33}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-25}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
