# A common health rule that lets every bad update through.
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: web, namespace: shop}
spec:
  placementRefs:
  - name: fleet
    rolloutStrategy:
      type: Progressive
      progressive: {maxConcurrency: 2, progressDeadline: 30m}
  manifestWorkTemplate:
    workload:
      manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec:
          replicas: 3
          selector:
            matchLabels: {app: web}
          template:
            metadata:
              labels: {app: web}
            spec:
              containers:
              - {name: web, image: "registry.example.com/web:1.5"}
    manifestConfigs:
    - resourceIdentifier: {group: apps, resource: deployments, namespace: shop, name: web}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions:
        - object.status.readyReplicas < object.spec.replicas
