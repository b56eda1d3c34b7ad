FROM python:3.14-slim-trixie AS build
WORKDIR /src
COPY . .
RUN python3 -m venv /opt/fitscope \
    && /opt/fitscope/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && FITSCOPE_DATA_DIR=/opt/fitscope /opt/fitscope/bin/fitscope compile

FROM python:3.14-slim-trixie
COPY --from=build /opt/fitscope /opt/fitscope
RUN install --directory --owner 10001 --group 10001 /data
# On a processor unlike the builder's, the first start compiles the solvers again, into /data.
ENV PATH=/opt/fitscope/bin:$PATH \
    FITSCOPE_HOST=0.0.0.0 \
    FITSCOPE_DATA_DIR=/data \
    FITSCOPE_PRECOMPILED_DIR=/opt/fitscope/compiled
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=180s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.getenv('FITSCOPE_PORT', 8000))); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["fitscope"]
