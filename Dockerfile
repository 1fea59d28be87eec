ARG BASE=python:3.11-slim
FROM ${BASE}

ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1 NUMBA_CACHE_DIR=/var/cache/svm-lab

COPY requirements.txt /src/
RUN python3 -m venv /opt/venv && pip install -r /src/requirements.txt

COPY . /src/
RUN pip install --no-deps /src && useradd --uid 10001 lab && install -d -o lab "$NUMBA_CACHE_DIR"

USER 10001
# Compile for each level of x86-64 that the builder runs, or on Arm for its own CPU: see start.sh.
# The pinned Numba keys its cache on the sources' contents, so a layer's rounded times do no harm.
RUN for level in x86-64-v2 x86-64-v3; do \
      if ld.so --help | grep -q "$level (supported"; then mkdir "$NUMBA_CACHE_DIR/$level"; fi; \
      sh /src/deploy/start.sh python -c "from svm_core.server.startup import warm_up; warm_up()" \
        || exit 1; \
    done

ENV SVM_LAB_ADDRESS=0.0.0.0
EXPOSE 5006
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s CMD ["python", "/src/deploy/health.py"]
ENTRYPOINT ["sh", "/src/deploy/start.sh", "svm-lab"]
CMD ["serve", "--no-browser"]
