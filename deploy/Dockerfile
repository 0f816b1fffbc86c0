# From the repository's root: docker build -f deploy/Dockerfile -t keepwell .
# For a GPU, add --build-arg GPU=1.
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/keepwell && /opt/keepwell/bin/pip install --no-cache-dir '.[speech]'
ARG GPU=""
RUN if [ -n "$GPU" ]; then \
        /opt/keepwell/bin/pip uninstall --yes -r deploy/gpu/replaced.txt \
        && /opt/keepwell/bin/pip install --no-cache-dir -r deploy/gpu/wheels.txt; \
    fi

FROM python:3.11-slim-bookworm
# A new named volume takes its owner from the folder that it covers.
RUN groupadd --gid 10001 keepwell \
    && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home keepwell \
    && install -d -o 10001 -g 10001 /data/state /data/uploads /data/models
COPY --from=build /opt/keepwell /opt/keepwell
# An upload waits in TMPDIR until it is whole, and a film does not fit a /tmp that is in memory.
ENV PATH=/opt/keepwell/bin:$PATH \
    TMPDIR=/data/state \
    HF_HOME=/data/models/downloads \
    KEEPWELL_CACHE=/data/models/graphs \
    KEEPWELL_HOME=/data/state/home \
    KEEPWELL_UPLOADS=/data/uploads \
    KEEPWELL_PORT=8477
USER 10001:10001
WORKDIR /tmp
EXPOSE 8477
# The first start downloads the model.
HEALTHCHECK --start-period=15m --timeout=10s \
    CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.environ['KEEPWELL_PORT'])); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["keepwell"]
CMD ["--help"]
