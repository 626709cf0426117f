apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchctl
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: replica}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: nginx}
    - ports: [{port: metrics}]
