"""Crawl files to clean tables."""
