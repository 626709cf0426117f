# From the repository's root: docker build -f deploy/Dockerfile -t matchctl .
FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/matchctl UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /src
# The dependencies first, so that a change to the source does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.13-slim
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN groupadd --gid 10001 matchctl \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /var/lib/matchctl matchctl \
    && install -d -o 10001 -g 10001 -m 0700 /var/lib/matchctl /var/lib/matchctl/keys
COPY --from=build /opt/matchctl /opt/matchctl
ENV PATH=/opt/matchctl/bin:$PATH MATCHCTL_HOME=/var/lib/matchctl
USER 10001:10001
WORKDIR /var/lib/matchctl
EXPOSE 50051 8443 9090
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:9090/health', timeout=3)"]
ENTRYPOINT ["matchctl"]
CMD ["serve", "--listen", "0.0.0.0:50051", "--web", "0.0.0.0:8443", "--metrics", "0.0.0.0:9090", \
     "--tls-cert", "/etc/matchctl/tls/tls.crt", "--tls-key", "/etc/matchctl/tls/tls.key"]
