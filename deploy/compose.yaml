# One container, with uploads in SQLite on a volume:
#   docker compose --file deploy/compose.yaml up --build
name: fitscope

services:
  fitscope:
    build: ..
    ports: ["${PUBLISH:-127.0.0.1:8000}:8000"]
    volumes: ["data:/data"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
