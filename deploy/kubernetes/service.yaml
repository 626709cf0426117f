apiVersion: v1
kind: Service
metadata:
  name: matchctl
spec:
  type: LoadBalancer
  # Keeps callers' addresses, by which nginx counts its limits.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/component: nginx}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: https, port: 443, targetPort: web}
