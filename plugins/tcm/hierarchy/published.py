"""What a release holds of the tree and of recommendation, under `model/`."""

from typing import NamedTuple

import numpy as np

from tcm.hierarchy.recommending import Blend
from tcm.hierarchy.relations import Relations
from tcm.hierarchy.rivals import Rivals
from tcm.hierarchy.tree import Tree
from tcm.hierarchy.vocabulary import Vocabulary
from tcm.rows import Rows


class Hierarchy(NamedTuple):
    vocabulary: Vocabulary
    ranks: np.ndarray  # 1 for the most general tag
    trees: dict[str, Tree]  # `default`, and `heymann` for the slides' study
    relations: Relations
    alike: Rows  # each tag's most similar tags, by the mean of W and the likeness


class Tuning(NamedTuple):
    blends: dict[str, dict[str, Blend]]  # by case, then for `default` and `tree`
    text_part: str
    rivals: Rivals
