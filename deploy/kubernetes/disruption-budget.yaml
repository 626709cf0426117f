apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchctl
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: matchctl}
