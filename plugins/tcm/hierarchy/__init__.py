"""Tag ranking, the tree, and recommendation from it."""
