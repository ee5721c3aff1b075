apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {}
  labels:
    app: web
    tier: front
  name: web
  namespace: chat7
spec:
  replicas: 6
  selector:
    matchLabels:
      app: w2
  template:
    metadata:
      labels:
        app: w2
    spec:
      containers:
      - image: registry.example.com/web:1.4
        name: app
        resources:
          requests:
            cpu: '1'
