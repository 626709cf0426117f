apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchctl
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: matchctl}
  template:
    metadata:
      labels: {app.kubernetes.io/name: matchctl}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: matchctl}
      containers:
        - name: matchctl
          image: matchctl
          args:
            - serve
            - --listen=0.0.0.0:50051
            - --web=0.0.0.0:8443
            # The balancer's name, which links and QR codes use.
            - --web-url=https://games.example.org
            - --metrics=0.0.0.0:9090
            - --tls-cert=/etc/matchctl/tls/tls.crt
            - --tls-key=/etc/matchctl/tls/tls.key
          env:
            - name: MATCHCTL_STORE
              valueFrom:
                secretKeyRef: {name: matchctl-database, key: url}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: web, containerPort: 8443}
            - {name: metrics, containerPort: 9090}
          # The pages' port opens last, after any rebuilding of the index.
          startupProbe:
            tcpSocket: {port: web}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /health, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          # Not /health, which follows the database: a restart would not bring that back.
          livenessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 10
          lifecycle:
            # So that the load balancer has dropped this pod before its clients reconnect.
            preStop:
              sleep: {seconds: 5}
          resources:
            # A replica is one Python process, with little use for a second core.
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: keys, mountPath: /var/lib/matchctl/keys, readOnly: true}
            - {name: tls, mountPath: /etc/matchctl/tls, readOnly: true}
      volumes:
        # 288 is 0440. The server refuses a key that everyone can read, as the default mode allows.
        - name: keys
          secret: {secretName: matchctl-keys, defaultMode: 288}
        - name: tls
          secret: {secretName: matchctl-tls, defaultMode: 288}
