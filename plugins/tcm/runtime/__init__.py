"""Where the pipeline meets Airflow: tasks, forms and notices, and starting Airflow itself."""
