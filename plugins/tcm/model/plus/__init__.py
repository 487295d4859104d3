"""The default model: three views of the correspondences, combined for each user."""
