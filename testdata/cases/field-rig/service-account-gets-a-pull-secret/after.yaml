apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-5}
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
        metadata: {name: marker, namespace: r1b-5}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: x, namespace: r1b-5}
        imagePullSecrets:
        - {name: pull}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-5}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
