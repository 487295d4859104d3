"""The filter, the sources and their weights, and splits of the users."""
