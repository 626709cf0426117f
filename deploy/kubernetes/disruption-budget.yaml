apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchctl
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: replica}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchctl-nginx
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: nginx}
