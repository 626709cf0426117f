# nginx looks up a name only as it starts, so each replica has an address that outlasts its pod.
apiVersion: v1
kind: Service
metadata:
  name: replica-1
spec:
  selector: {statefulset.kubernetes.io/pod-name: replica-1}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: web, port: 8443, targetPort: web}
---
apiVersion: v1
kind: Service
metadata:
  name: replica-2
spec:
  selector: {statefulset.kubernetes.io/pod-name: replica-2}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: web, port: 8443, targetPort: web}
