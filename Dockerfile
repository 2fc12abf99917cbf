# Any image with Python 3.11 or later, and its venv module.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY engine engine
COPY storage storage
COPY bot bot
RUN python3 -m venv /app && /app/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM ${BASE}
COPY --from=build /app /app
RUN useradd --uid 10001 --no-create-home snakes && install -d -o snakes /data
# SNAKES_VOLUME lets the bot notice a database that version 1 kept elsewhere in the volume.
ENV PATH=/app/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DATABASE_URL=sqlite:////data/snakes.db \
    SNAKES_VOLUME=/data \
    METRICS_PORT=9100
USER 10001
# In the volume, so that a relative DATABASE_URL from a .env file lands there too.
WORKDIR /data
VOLUME /data
# The check reads METRICS_PORT as the bot does, and always passes if it is empty.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import sys, http.client as h; from bot.operating.settings import load_settings; c = h.HTTPConnection('127.0.0.1', load_settings().metrics_port or sys.exit(), timeout=5); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["snakes"]
CMD ["run"]
