# SVM_LAB_PASSWORD=… docker compose -f deploy/compose.yaml up --build
name: svm-lab

services:
  lab:
    build: ..
    deploy:
      replicas: ${REPLICAS:-3}
    environment:
      SVM_LAB_PASSWORD: ${SVM_LAB_PASSWORD:-}
      SVM_LAB_PREFIX: ${SVM_LAB_PREFIX:-}
      SVM_LAB_ALLOWED_ORIGINS: ${SVM_LAB_ALLOWED_ORIGINS:-}
      SVM_LAB_MAX_VISITORS: ${SVM_LAB_MAX_VISITORS:-}
      SVM_LAB_MEMORY: ${SVM_LAB_MEMORY:-}
      SVM_LAB_WORKERS: ${SVM_LAB_WORKERS:-}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    restart: unless-stopped

  proxy:
    image: haproxy:2.6-alpine
    depends_on: [lab]
    ports: ["${PORT:-8080}:8080"]
    environment:
      PROXY_BIND: ":8080"
      PROXY_DNS: 127.0.0.11:53 # Docker's, which gives every replica's address for "lab"
      PROXY_REPLICAS: lab:5006
      SVM_LAB_PREFIX: ${SVM_LAB_PREFIX:-}
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    stop_signal: SIGTERM # the image's own waits for every socket to close
    restart: unless-stopped
