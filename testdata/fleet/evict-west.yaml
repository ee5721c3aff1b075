# Laid over hub.yaml, this asks: may I evict west, and what follows?
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourcePlacementEviction
metadata:
  name: evict-west
spec:
  placementName: web
  clusterName: west
