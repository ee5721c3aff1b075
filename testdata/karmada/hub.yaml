# A Karmada control plane with a new MultiClusterService. The consumer north is tainted, so it is skipped.
# Read it with --now 2026-09-14T12:00:00Z.
apiVersion: v1
items:
- apiVersion: networking.karmada.io/v1alpha1
  kind: MultiClusterService
  metadata:
    name: web
    namespace: shop
    labels: {multiclusterservice.karmada.io/permanent-id: 7d1e5c52}
    finalizers: [karmada.io/multiclusterservice-controller]
  spec:
    types: [CrossCluster]
    providerClusters: [{name: east}]
    consumerClusters: [{name: north}, {name: west}]
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: shop}
  spec:
    selector: {app: web}
    ports: [{name: http, port: 80, targetPort: 8080}]
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: east}
  status: &healthy
    conditions:
    - {type: Ready, status: "True"}
    - {type: CompleteAPIEnablements, status: "True"}
    apiEnablements:
    - {groupVersion: v1, resources: [{kind: Service, name: services}]}
    - {groupVersion: discovery.k8s.io/v1, resources: [{kind: EndpointSlice, name: endpointslices}]}
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: north}
  spec: {taints: [{key: maintenance, effect: NoSchedule}]}
  status: *healthy
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: west}
  status: *healthy
kind: List
