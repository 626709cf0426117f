apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchctl-nginx
spec:
  # They share nothing, and each sends a match to the same replica.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: nginx}
  template:
    metadata:
      labels: {app.kubernetes.io/component: nginx}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nginx
          image: nginx:1.28-alpine
          command: [nginx, -e, stderr]
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: web, containerPort: 8443}
          readinessProbe:
            tcpSocket: {port: web}
            periodSeconds: 2
          lifecycle:
            # So that the load balancer has dropped this pod before its clients reconnect.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/nginx, readOnly: true}
            - {name: tls, mountPath: /etc/matchctl/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: configuration
          configMap: {name: matchctl-nginx}
        # 288 is 0440.
        - name: tls
          secret: {secretName: matchctl-tls, defaultMode: 288}
        - name: tmp
          emptyDir: {}
