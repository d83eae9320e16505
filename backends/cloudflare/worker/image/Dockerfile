# ../deploy pins this line to a digest, and puts guest, build-id and base-digest beside this file.
FROM cloudflare/sandbox:0.12.10

# The wrapper needs the first three. Add your own tools here.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap netbase socat git python3 python3-pytest \
    && rm -rf /var/lib/apt/lists/*

RUN useradd --create-home --home-dir /home/sandbox sandbox \
    && chown sandbox:sandbox /workspace \
    && install -d -m 0755 /usr/local/lib/rivumi

COPY --chown=0:0 --chmod=0555 wrapper guest build-id base-digest /usr/local/lib/rivumi/

# The server would keep interpreters waiting that Rivumi never uses.
ENV JAVASCRIPT_POOL_MIN_SIZE=0 TYPESCRIPT_POOL_MIN_SIZE=0

# Nothing in the container runs as root, not even its command server.
USER sandbox
WORKDIR /workspace
