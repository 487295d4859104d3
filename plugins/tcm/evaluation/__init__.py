"""Metrics, cross-validation and comparisons."""
