# jurybox with PostgreSQL, Redis, a worker, Prometheus and Grafana. See docs/compose.md.
# The default keys and passwords are public, so every port is published on loopback only.
name: jurybox

x-jurybox: &jurybox
  build: .
  init: true
  restart: unless-stopped
  environment:
    JURYBOX_DATABASE_URL: postgresql://jurybox:${POSTGRES_PASSWORD:-local-password}@postgres/jurybox
    JURYBOX_REDIS_URL: redis://redis
    JURYBOX_API_KEYS: ${JURYBOX_API_KEYS:-local-key},prometheus:${SCRAPE_KEY:-local-scrape-key}:read
    JURYBOX_KEY_BUDGETS: ${JURYBOX_KEY_BUDGETS:-}
    JURYBOX_TEXT_RETENTION_DAYS: ${JURYBOX_TEXT_RETENTION_DAYS:-}
    JURYBOX_ALLOWED_HOSTS: api,worker,${JURYBOX_ALLOWED_HOSTS:-}
    JURYBOX_ENSEMBLES: /etc/jurybox/ensembles.yaml
    OPENROUTER_API_KEY: ${OPENROUTER_API_KEY:-}
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
    OTEL_EXPORTER_OTLP_PROTOCOL: ${OTEL_EXPORTER_OTLP_PROTOCOL:-grpc}
    OTEL_EXPORTER_OTLP_HEADERS: ${OTEL_EXPORTER_OTLP_HEADERS:-}
  volumes:
    - ${ENSEMBLES_FILE:-./bench/ensemble.yaml}:/etc/jurybox/ensembles.yaml:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  api:
    <<: *jurybox
    command: [serve, --host, 0.0.0.0]
    stop_grace_period: 70s
    ports:
      - 127.0.0.1:${API_PORT:-8000}:8000

  worker:
    <<: *jurybox
    # The port that the image's health check asks.
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "8000"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: jurybox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-local-password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that the image starts to create the database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, jurybox]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    configs:
      # Since 2.34 Compose's own default is 0440, and Prometheus does not run as root.
      - {source: scrape-key, target: /etc/prometheus/scrape-key, mode: 0444}
    volumes:
      - ./ops/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./ops/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-local-password}
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/judge-agreement.json
    volumes:
      - ./ops/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./ops/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./ops/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]

configs:
  scrape-key:
    content: ${SCRAPE_KEY:-local-scrape-key}

volumes:
  postgres:
  redis:
  prometheus:
  grafana:
