# Build from the repository's root: docker build --file docker/Dockerfile .
FROM apache/airflow:3.4.1-python3.12

COPY --chown=airflow:0 pyproject.toml README.md requirements.txt /tmp/tcm/
COPY --chown=airflow:0 dags /tmp/tcm/dags
COPY --chown=airflow:0 plugins /tmp/tcm/plugins
COPY --chown=airflow:0 sql /tmp/tcm/sql

# The package carries its DAGs and its plugin; Airflow finds them through these links.
RUN pip install --no-cache-dir --constraint /tmp/tcm/requirements.txt "/tmp/tcm[cluster]" \
    && rm -r /tmp/tcm \
    && package="$(python -c 'import tcm; print(tcm.__path__[0])')" \
    && mkdir -p /opt/airflow/dags /opt/airflow/plugins /opt/airflow/workspace \
    && ln -s "${package}/dags" /opt/airflow/dags/tcm_dags \
    && ln -s "${package}/plugins/tcm_plugin.py" /opt/airflow/plugins/

ENV TCM_WORKSPACE=/opt/airflow/workspace \
    NUMBA_CACHE_DIR=/tmp/numba \
    GX_ANALYTICS_ENABLED=false

# The image's own `airflow` user.
USER 50000
