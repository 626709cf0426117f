# PostgreSQL and two replicas that share their keys. docs/operations.md says how to start them.
name: matchctl

x-matchctl: &matchctl
  image: matchctl
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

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
    - --tls-cert=/etc/matchctl/tls/tls.crt
    - --tls-key=/etc/matchctl/tls/tls.key
  environment:
    MATCHCTL_STORE: postgresql://matchctl@postgres:5432/matchctl
    # Outside the URL, it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
  volumes: ["keys:/var/lib/matchctl/keys:ro"]
  secrets:
    - {source: tls-cert, target: /etc/matchctl/tls/tls.crt}
    - {source: tls-key, target: /etc/matchctl/tls/tls.key}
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

  replica-1:
    <<: *replica
    ports: ["50051:50051", "8443:8443"]

  replica-2:
    <<: *replica
    ports: ["50052:50051", "8444:8443"]

volumes:
  database:
  keys:

secrets:
  tls-cert: {file: tls/tls.crt}
  tls-key: {file: tls/tls.key}
