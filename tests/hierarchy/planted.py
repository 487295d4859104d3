"""Documents tagged from a known tree, by several kinds of tagger.

`python -m tests.hierarchy.planted` prints the table in docs/hierarchy.md.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from tcm.hierarchy import known
from tcm.hierarchy.builders import BUILDERS, build
from tcm.rows import Rows
from tcm.settings import Settings
from tests.hierarchy.documents import study_of


class Planted(NamedTuple):
    parents: np.ndarray
    documents: Rows
    tags: int  # the tree's, then any that cut across it


def random_tree(random, tags, top_level=8, deepest=4):
    """Tags with children attract more, so that branches differ in size as real ones do."""
    parents, depths, pull = np.full(tags, -1), np.ones(tags, int), np.zeros(tags)
    pull[:top_level] = 3
    for tag in range(top_level, tags):
        parent = parents[tag] = random.choice(tags, p=pull / pull.sum())
        depths[tag] = depths[parent] + 1
        pull[parent] += 0.5
        pull[tag] = depths[tag] < deepest
    return parents, depths


def walk(random, parents, starts, steps):
    """Where random walks along the tree's edges end."""
    below = np.flatnonzero(parents >= 0)
    alone = np.setdiff1d(np.arange(len(parents)), [*below, *parents])
    sources = np.concatenate([below, parents[below], alone])
    targets = np.concatenate([parents[below], below, alone])
    edges = Rows.of(np.bincount(sources), targets[np.argsort(sources, kind="stable")])
    for step in range(steps.max(initial=0)):
        moved = edges.columns[edges.starts[starts] + random.integers(edges.lengths[starts])]
        starts = np.where(step < steps, moved, starts)
    return starts


def draw(random, weights, count):
    return random.choice(len(weights), count, p=weights / weights.sum())


def zipf(random, count, exponent=1.0):
    return random.permutation(np.arange(1.0, count + 1) ** -exponent)


def by_paths(
    random, parents, documents, *, uneven=0, near=0, facets=0, scenes=1, crowd=1, fading=0.55
):
    """A document has topics, and gets each one's tag and some of the tags above it.

    `uneven` makes some tags little used, whatever their depth. `near` is the share of further
    topics that lie close to the first. `facets` are tags like "favourite", which fit anything.
    Each of the `scenes` has its own taste in topics and facets, which links unrelated branches.
    A `crowd` tags a few documents over and over, and some of it adds facets five at a time.
    """
    tags = len(parents)
    popularity, usage = zipf(random, tags, 0.7), np.exp(-uneven * random.random(tags))
    attention = crowd * random.lognormal(0, 1.2 if facets else 0.1, documents)
    scene = random.integers(scenes, size=documents)
    taste = random.lognormal(0, 1.0 * (scenes > 1), (scenes, tags + facets))
    for tag in np.flatnonzero(parents >= 0):
        taste[:, tag] = np.sqrt(taste[:, tag]) * taste[:, parents[tag]]

    def repeated(rate, least=0):
        return np.repeat(np.arange(documents), least + random.poisson(attention * rate))

    def choose(owners, weights, first=0):
        chosen = np.zeros(len(owners), int)
        for index, liking in enumerate(taste[:, first : first + len(weights)]):
            members = scene[owners] == index
            chosen[members] = first + draw(random, weights * liking, members.sum())
        return chosen

    owners = repeated(1, least=1)
    home = choose(np.arange(documents), popularity)[owners]
    close = walk(random, parents, home, random.integers(0, 4, len(owners)))
    topics = np.where(random.random(len(owners)) < near, close, choose(owners, popularity))
    pairs, chance = [], 0.9
    while len(topics):
        used = random.random(len(topics)) < chance * usage[topics]
        pairs.append((owners[used], topics[used]))
        owners, topics = owners[parents[topics] >= 0], parents[topics][parents[topics] >= 0]
        chance *= fading

    owners = repeated(0.2)
    pairs.append((owners, draw(random, popularity * usage, len(owners))))
    if facets:
        owners = repeated(1)
        pairs.append((owners, choose(owners, zipf(random, facets), first=tags)))
    if crowd > 1:
        owners = repeated(0.05)
        habits = random.integers(tags, tags + facets, (20, 5))
        pairs.append((owners.repeat(5), habits[random.integers(20, size=len(owners))].ravel()))
    return pairs


def by_walks(random, parents, documents, frequency):
    """A first tag by `frequency`; each further one a short walk from it, or any tag at all."""
    first = draw(random, frequency, documents)
    owners = np.repeat(np.arange(documents), random.poisson(3, documents))
    close = walk(random, parents, first[owners], random.integers(1, 4, len(owners)))
    further = np.where(random.random(len(owners)) < 0.5, close, draw(random, frequency, len(close)))
    return [(np.arange(documents), first), (owners, further)]


PATHS = {
    "paths": {},
    "siblings": {"near": 0.9, "uneven": 1},
    "facets": {"near": 0.7, "uneven": 1, "facets": 60},
    "scenes": {"near": 0.5, "facets": 60, "scenes": 12},
    "crowd": {"near": 0.8, "facets": 60, "scenes": 12, "crowd": 3},
    "broad": {"near": 0.3, "facets": 60, "scenes": 12, "crowd": 8},
    "one-root": {"near": 0.5, "fading": 0.9},
    "uneven": {"near": 0.5, "uneven": 3},
}
KINDS = (*PATHS, "walks", "uneven-walks")
METHODS = [method for method in BUILDERS if method != "correspondences"]  # there is no text
SIZES = {"crowd": 1 / 2, "broad": 1 / 8, "uneven": 3}  # make up for long or short documents


def plant(kind, seed, tags=300, documents=20_000):
    random = np.random.default_rng(seed)
    parents, depths = random_tree(random, tags, top_level=1 if kind == "one-root" else 8)
    if kind in PATHS:
        pairs = by_paths(random, parents, int(documents * SIZES.get(kind, 1)), **PATHS[kind])
        tags += PATHS[kind].get("facets", 0)
    else:
        frequency = 2.0**-depths if kind == "walks" else zipf(random, tags)
        pairs = by_walks(random, parents, documents, frequency)
    owners, columns = np.concatenate(pairs, axis=1)
    counts = coo_array((np.ones(len(owners)), (owners, columns))).tocsr()
    return Planted(parents, Rows.from_scipy(counts), tags)


def scores_on(kind, seeds):
    """Each builder's mean ancestor F1. Tags are named by number, so names say nothing."""
    scores = dict.fromkeys(METHODS, 0.0)
    for seed in seeds:
        parents, documents, tags = plant(kind, seed)
        names = [str(tag) for tag in range(tags)]
        truth = {names[tag]: [names[up]] if up >= 0 else [] for tag, up in enumerate(parents)}
        study = study_of(names, documents)
        for method in METHODS:
            tree = build(method, study, Settings())
            scores[method] += known.score(tree, names, truth)["ancestor_f1"] / len(seeds)
    return scores


if __name__ == "__main__":
    print("kind", *METHODS, sep=" | ")
    for kind in KINDS:
        print(kind, *(f"{f1:.2f}" for f1 in scores_on(kind, range(20, 30)).values()), sep=" | ")
