"""A generated dump, with planted correspondences and a planted tree."""

from tcm.dumps.sample.shape import DEFAULT_USERS, tag_count_for
from tcm.dumps.sample.writing import TREE_FILE, write_sample

__all__ = ["DEFAULT_USERS", "TREE_FILE", "tag_count_for", "write_sample"]
