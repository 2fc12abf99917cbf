# docker compose up -d                      the bot, with SQLite on a volume
# docker compose --profile postgres up -d   with PostgreSQL too; docs/scaling.md has the settings
# Needs Compose 2.20 or later, for `required: false`.
services:
  bot:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      # The image's health check needs it, even where .env leaves it empty.
      METRICS_PORT: "9100"
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: snakes
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, snakes]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
