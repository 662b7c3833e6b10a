FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY hilum /src/hilum
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && useradd --create-home hilum \
    && install --directory --owner hilum /workspace

USER hilum
WORKDIR /workspace
VOLUME /workspace
ENV HILUM_GRAPH=embedded
EXPOSE 8501
CMD ["sh", "-c", "{ [ -f hilum.toml ] || hilum init . --graph \"$HILUM_GRAPH\"; } && exec hilum ui --host 0.0.0.0 --behind-proxy"]
