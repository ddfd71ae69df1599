FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY migrations migrations
RUN python -m venv /opt/jurybox && /opt/jurybox/bin/pip install --no-cache-dir --constraint constraints.txt ".[tracing]"

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 jurybox
COPY --from=build /opt/jurybox /opt/jurybox
USER 10001
# A SQLite file inside a container vanishes with it, and the audit log with the file.
ENV PATH="/opt/jurybox/bin:$PATH" JURYBOX_REQUIRE_DATABASE_URL=true
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as http; http.urlopen('http://127.0.0.1:8000/readyz', timeout=4)"]
ENTRYPOINT ["jurybox"]
CMD ["serve", "--host", "0.0.0.0"]
