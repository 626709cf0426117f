apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: replica
spec:
  # Each needs a service in replica-services.yaml, and its lines in nginx.conf.
  replicas: 2
  ordinals: {start: 1}
  # Required, but no such service is needed.
  serviceName: replica
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/component: replica}
  template:
    metadata:
      labels: {app.kubernetes.io/component: replica}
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
            matchLabels: {app.kubernetes.io/component: replica}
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
            # nginx does the TLS, and network-policy.yaml keeps everyone else out.
            - --insecure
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
            # So that its service has dropped this pod before its clients reconnect.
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
      volumes:
        # 288 is 0440. The server refuses a key that everyone can read, as the default mode allows.
        - name: keys
          secret: {secretName: matchctl-keys, defaultMode: 288}
