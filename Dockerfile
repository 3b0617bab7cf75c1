ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY scripts/common.sh scripts/packages.txt scripts/
RUN bash -c 'source scripts/common.sh && install_packages build' scripts/common.sh
COPY . .
RUN scripts/build && cpack --config build/CPackConfig.cmake

FROM ${BASE}
LABEL org.opencontainers.image.title="reconciler" org.opencontainers.image.licenses="MIT"
# The package names the libraries that it needs.
COPY --from=build /source/build/*.deb /tmp/
# The user comes first, or the package would make one with another number.
RUN groupadd --gid 10001 reconciler \
    && useradd --uid 10001 --gid reconciler --no-log-init --shell /usr/sbin/nologin reconciler \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
       /tmp/*.deb ca-certificates curl tini tzdata \
    && apt-get clean && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && install --directory --owner reconciler --group reconciler --mode 700 /data \
    && mkdir /config
# It comes before the program on PATH, so `docker exec` gives up root as well.
COPY docker/entrypoint /usr/local/bin/reconciler

ENV HOST=0.0.0.0 \
    PORT=80 \
    MU_SPARQL_ENDPOINT=http://database:8890/sparql \
    RECONCILIATION_CRON_PATTERN="0 0 1 * * *" \
    RECONCILER_DATA=/data \
    RECONCILER_CONFIG=/config
VOLUME /data
EXPOSE 80
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${PORT}/health" || exit 1
ENTRYPOINT ["reconciler"]
CMD ["serve"]
