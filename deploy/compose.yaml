# PostgreSQL, two replicas that share their keys, and nginx. docs/operations.md says how to start them.
name: matchctl

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-matchctl: &matchctl
  <<: *confined
  image: matchctl
  pull_policy: never

x-replica: &replica
  <<: *matchctl
  restart: unless-stopped
  command:
    - serve
    - --listen=0.0.0.0:50051
    - --web=0.0.0.0:8443
    # What links and QR codes name. A container's own address is of no use to a phone.
    - --web-url=${WEB_URL:-https://localhost:8443}
    - --metrics=0.0.0.0:9090
    # nginx does the TLS, and a replica publishes no port.
    - --insecure
  environment:
    MATCHCTL_STORE: postgresql://matchctl@postgres:5432/matchctl
    # Outside the URL, it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
  volumes: ["keys:/var/lib/matchctl/keys:ro"]
  depends_on:
    postgres: {condition: service_healthy}
    keys: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: matchctl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first sets up the database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, matchctl]
      interval: 2s
      retries: 30

  # Makes the signing key if there is none, prints the public key, and exits. Nothing else may write to the keys.
  keys:
    <<: *matchctl
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [key]
    volumes: ["keys:/var/lib/matchctl/keys"]
    network_mode: none
    healthcheck: {disable: true}

  replica-1: *replica
  replica-2: *replica

  nginx:
    <<: *confined
    image: nginx:1.28-alpine
    restart: unless-stopped
    user: "10001:10001"
    entrypoint: [nginx, -e, stderr]
    ports: ["50051:50051", "8443:8443"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    tmpfs: [/tmp]
    secrets:
      - {source: tls-cert, target: /etc/matchctl/tls/tls.crt}
      - {source: tls-key, target: /etc/matchctl/tls/tls.key}
    # It looks up the replicas' addresses only as it starts.
    depends_on:
      replica-1: {condition: service_started, restart: true}
      replica-2: {condition: service_started, restart: true}

volumes:
  database:
  keys:

secrets:
  tls-cert: {file: tls/tls.crt}
  tls-key: {file: tls/tls.key}
