apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-21}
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
        metadata: {name: marker, namespace: r2-21}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: x, namespace: r2-21}
        spec:
          replicas: 2
          selector:
            matchLabels: {a: b}
          template:
            metadata:
              labels: {a: b}
            spec:
              containers:
              - {name: c, image: 'i:2'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-21}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: apps, resource: deployments, name: x, namespace: r2-21}
      updateStrategy:
        type: ServerSideApply
        serverSideApply:
          force: true
          ignoreFields:
          - condition: OnSpokeChange
            jsonPaths: [.spec.replicas]
