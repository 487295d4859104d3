"""The report, the explorer and the REST API."""
