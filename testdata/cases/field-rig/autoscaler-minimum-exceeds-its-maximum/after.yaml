apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r2-26}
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
        metadata: {name: marker, namespace: r2-26}
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: x, namespace: r2-26}
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: other}
          minReplicas: 9
          maxReplicas: 4
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r2-26}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
