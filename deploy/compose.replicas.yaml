# Two replicas behind nginx, with uploads in PostgreSQL:
#   POSTGRES_PASSWORD=lettersanddigits docker compose --file deploy/compose.replicas.yaml up --build
name: fitscope-replicas

x-replica: &replica
  build: ..
  environment:
    FITSCOPE_DATABASE_URL: postgresql://fitscope:${POSTGRES_PASSWORD:?Choose a password}@postgres/fitscope
    # The replicas share this host's cores.
    FITSCOPE_WORKERS: ${WORKERS:-1}
  depends_on:
    postgres: {condition: service_healthy}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  fitscope-1: *replica
  fitscope-2: *replica

  nginx:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    ports: ["${PUBLISH:-127.0.0.1:8000}:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      fitscope-1: {condition: service_healthy, restart: true}
      fitscope-2: {condition: service_healthy, restart: true}
    read_only: true
    tmpfs: [/tmp]
    restart: unless-stopped

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: fitscope
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password}
    volumes: ["uploads:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fitscope]
      interval: 5s
    restart: unless-stopped

volumes:
  uploads:
