# Airflow with Celery workers, PostgreSQL and Redis. docs/cluster.md says how to start it.
name: tcm

x-airflow: &airflow
  image: tcm-airflow
  build:
    context: ..
    dockerfile: docker/Dockerfile
  # The owner of the workspace on the host; the image needs group 0.
  user: "${TCM_UID:?run docker/make_env.py}:0"
  environment: &environment
    TCM_SLOTS: ${TCM_SLOTS:-2}
    AIRFLOW__API__BASE_URL: http://127.0.0.1:${TCM_PORT:-8080}
    AIRFLOW__API__ENABLE_SWAGGER_UI: "false"
    AIRFLOW__API__SECRET_KEY: ${API_SECRET:?run docker/make_env.py}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run docker/make_env.py}
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run docker/make_env.py}@redis:6379/0
    AIRFLOW__CELERY__WORKER_CONCURRENCY: ${TCM_SLOTS:-2}
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__DEFAULT_TASK_RETRY_DELAY: "30"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run docker/make_env.py}
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /opt/airflow/workspace/airflow/passwords.json
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?run docker/make_env.py}@postgres/airflow
    AIRFLOW__LOGGING__BASE_LOG_FOLDER: /opt/airflow/workspace/airflow/logs
    AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: "120"
  volumes:
    - ${TCM_WORKSPACE:?run docker/make_env.py}:/opt/airflow/workspace
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:16
    user: postgres
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/make_env.py}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, airflow]

  redis:
    image: redis:7.2
    user: redis
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?run docker/make_env.py}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run docker/make_env.py}
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  migrate:
    <<: *airflow
    command:
      - bash
      - -c
      - airflow db migrate && airflow pools set tcm $$((TCM_SLOTS * ${TCM_WORKERS:-2})) "A core and 8 GB a slot"
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api-server:
    <<: *airflow
    command: api-server
    ports:
      - 127.0.0.1:${TCM_PORT:-8080}:8080
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, http://127.0.0.1:8080/api/v2/monitor/health]

  scheduler:
    <<: *airflow
    command: scheduler --skip-serve-logs
    healthcheck:
      <<: *health
      test: [CMD, /entrypoint, airflow, jobs, check, --job-type, SchedulerJob, --local]

  dag-processor:
    <<: *airflow
    command: dag-processor
    healthcheck:
      <<: *health
      test: [CMD, /entrypoint, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  worker:
    <<: *airflow
    command: celery worker
    environment:
      <<: *environment
      # Lets a worker finish its task when it is told to stop.
      DUMB_INIT_SETSID: "0"
    deploy:
      replicas: ${TCM_WORKERS:-2}
    healthcheck:
      <<: *health
      test:
        - CMD-SHELL
        - celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --destination "celery@$${HOSTNAME}"

volumes:
  postgres:
