# A pull request against hub.yaml: it moves web from 1.4 to 1.5.
apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata:
  name: web
  namespace: shop
spec:
  placementRefs:
  - name: fleet
    rolloutStrategy:
      type: Progressive
      progressive:
        mandatoryDecisionGroups: [{groupName: canary}]
        maxConcurrency: 2
        minSuccessTime: 10m
        progressDeadline: 30m
  manifestWorkTemplate:
    workload:
      manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
              - {name: web, image: "registry.example.com/web:1.5"}
    # Without a Progressing rule no cluster ever counts as succeeded.
    manifestConfigs:
    - resourceIdentifier: {group: apps, resource: deployments, namespace: shop, name: web}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions:
        - >-
          object.?status.?observedGeneration.orValue(0) < object.metadata.generation
          || object.?status.?updatedReplicas.orValue(0) < object.spec.replicas
          || object.?status.?replicas.orValue(0) > object.?status.?updatedReplicas.orValue(0)
          || object.?status.?availableReplicas.orValue(0) < object.?status.?updatedReplicas.orValue(0)
      - condition: Degraded
        type: CEL
        celExpressions:
        - >-
          !(object.?status.?observedGeneration.orValue(0) < object.metadata.generation)
          && object.?status.?conditions.orValue([]).exists(c, c.type == 'Progressing' && c.?reason.orValue('') == 'ProgressDeadlineExceeded')
