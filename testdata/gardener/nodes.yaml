# The Nodes of hub.yaml, which live in the shoot cluster.
apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata: {name: node-a}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Node
  metadata: {name: node-b}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Node
  metadata: {name: node-c}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Node
  metadata: {name: node-d}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Node
  metadata: {name: node-e}
  status: {conditions: [{type: Ready, status: "True"}]}
kind: List
