# docker build -t seenit .                          the default model, under ONNX Runtime
# docker build -t seenit --target models .          also sentence-transformers, on CPU PyTorch
#                        --build-arg MODEL=NAME     the model that this target bakes in

FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/seenit/bin:$PATH \
    HF_HOME=/opt/seenit-models


FROM base AS build
ENV UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    UV_PYTHON_DOWNLOADS=never \
    VIRTUAL_ENV=/opt/seenit
WORKDIR /src
RUN pip install --no-cache-dir uv==0.13.15 && uv venv /opt/seenit
# The dependencies come before the source, so that a change to the source does not install them again.
COPY pyproject.toml requirements-dev.txt ./
RUN uv pip install -r pyproject.toml --extra ocr --extra mcp -c requirements-dev.txt
COPY . .
# The question fetches the model, and fails the build if seenit cannot answer it or read a screenshot.
RUN uv pip install --no-deps . \
    && SEENIT_HOME=/src/trial seenit ask --file examples/link-error.log > answer \
    && grep -q -- -lm answer \
    && SEENIT_HOME=/src/trial seenit errors --file examples/link-error.png > errors \
    && grep -q sqrt errors


FROM build AS build-models
ARG MODEL=sentence-transformers/all-MiniLM-L6-v2
RUN uv pip install --torch-backend cpu -r pyproject.toml --extra models -c requirements-dev.txt \
    && python -c "import sys, sentence_transformers as st; st.SentenceTransformer(sys.argv[1])" "$MODEL"


FROM base AS runtime
# The port is fixed here because the health check cannot read the settings.
ENV SEENIT_HOME=/data \
    SEENIT_WEB_PORT=8377 \
    HF_HUB_OFFLINE=1
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data seenit \
    && install -d -o seenit -g seenit -m 700 /data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8377
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import http.client, os, sys; web = http.client.HTTPConnection('127.0.0.1', int(os.environ['SEENIT_WEB_PORT'])); web.request('GET', '/healthz'); sys.exit(web.getresponse().status != 200)"]
ENTRYPOINT ["seenit"]
CMD ["serve"]


FROM runtime AS models
# Or loading the model would write past the log's format.
ENV HF_HUB_DISABLE_PROGRESS_BARS=1 \
    HF_HUB_VERBOSITY=error
COPY --from=build-models /opt /opt


# Last, so that it is what a plain `docker build` makes.
FROM runtime AS standard
COPY --from=build /opt /opt
