# In place of ../../image/Dockerfile, whose base image and packages a private engine cannot fetch.
FROM localhost/rivumi-sandbox:test
COPY packages/usr /usr
COPY wrapper guest build-id base-digest /usr/local/lib/rivumi/
COPY packages/*bin/umount packages/usr/bin/umoun[t] boot sidecar.py /stand-in/
RUN chmod -R a+rX /usr/local/lib/rivumi && mkdir -p /workspace /home/sandbox && rm /usr/bin/java \
    && echo 'while [ -e /stand-in/booting ]; do sleep 0.01; done' >/stand-in/wait && touch /stand-in/booting
ENV BASH_ENV=/stand-in/wait
ENTRYPOINT ["/stand-in/boot"]
