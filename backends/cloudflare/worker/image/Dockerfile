# ../deploy pins this line to a digest, and puts guest, build-id and base-digest beside this file.
FROM node:24-trixie-slim

# The wrapper needs the first two. Add your own tools here.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap socat git python3 python3-pytest \
    && rm -rf /var/lib/apt/lists/*

# The Worker runs the wrapper as this user.
RUN userdel --remove node \
    && useradd --uid 1000 --create-home --home-dir /home/sandbox sandbox \
    && install -d -m 0755 /workspace /usr/local/lib/rivumi

COPY --chown=0:0 --chmod=0555 wrapper guest build-id base-digest /usr/local/lib/rivumi/

USER 1000:1000
ENTRYPOINT ["sleep", "infinity"]
