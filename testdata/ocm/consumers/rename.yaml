# The ApplicationSet of hub.yaml, with another name for its Applications.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: web, namespace: shop}
spec:
  generators:
    - clusterDecisionResource:
        configMapRef: acm-placement
        labelSelector:
          matchLabels: {cluster.open-cluster-management.io/placement: edge}
  template:
    metadata: {name: "shop-{{name}}"}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/shop.git", path: web}
      destination: {server: "{{server}}", namespace: shop}
