apiVersion: w
kind: ControlPlane
metadata:
 name: L
items:
-