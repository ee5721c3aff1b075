# Three mistakes that the API server accepts, or that a lenient client hides.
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
        maxConcurrency: "2"
        timeout: 30m
  manifestWorkTemplate:
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: web, namespace: shop}
        data: {release: "1.5"}
