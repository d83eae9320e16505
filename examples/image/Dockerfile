# A sandbox image: Python, pytest, git and a JRE. It holds nothing of Rivumi's. README.md says how to pin it.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

COPY packages.txt add-user /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs apt-get install --yes --no-install-recommends </tmp/packages.txt \
    && sh /tmp/add-user \
    && rm -rf /var/lib/apt/lists/* /tmp/*

USER 1000:1000
