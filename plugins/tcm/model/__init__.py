"""The Tag Correspondence Model and the default model built on it."""
