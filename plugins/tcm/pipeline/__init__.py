"""One plain function for each Airflow task."""
