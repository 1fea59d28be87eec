ARG BASE=python:3.11-slim
FROM ${BASE}

ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1 NUMBA_CACHE_DIR=/var/cache/svm-lab

COPY requirements.txt /src/
RUN python3 -m venv /opt/venv && pip install -r /src/requirements.txt

COPY . /src/
RUN pip install --no-deps /src && useradd --uid 10001 lab && install -d -o lab "$NUMBA_CACHE_DIR"

USER 10001
# The pinned Numba keys its cache on the sources' contents, so a layer's rounded times do no harm.
RUN python -c "from svm_core.server.startup import warm_up; warm_up()"

ENV SVM_LAB_ADDRESS=0.0.0.0 SVM_LAB_PORT=5006
EXPOSE 5006
# On another CPU model than the builder's, the start includes compiling.
HEALTHCHECK --interval=15s --timeout=10s --start-period=3m CMD ["python", "/src/deploy/health.py"]
ENTRYPOINT ["svm-lab"]
CMD ["serve", "--no-browser"]
