"""Tuning and scoring recommendation: hide part of a document's tags, and try to get them back."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tcm.corpus.split import Split
from tcm.evaluation.interface import Method
from tcm.evaluation.metrics import accuracy, hits
from tcm.hierarchy.builders import Study, build
from tcm.hierarchy.ndcg import ndcg
from tcm.hierarchy.recommending import MODEL_CANDIDATES, Blend, Candidates, Recommender, best
from tcm.hierarchy.relations import falling
from tcm.hierarchy.rivals import RIVALS, Rivals, text_part, texts_of
from tcm.hierarchy.vocabulary import Mentions
from tcm.rows import Rows

TOP = 5  # as in the slides' study
MOST_DOCUMENTS = 1_000  # for validation, and as many for testing
_MOST_ENTERED = 5
_STEPS = 8  # a blend's weights are eighths

# The most tags that each case enters, and whether it has the text.
CASES = {
    "one": (1, True),
    "several": (_MOST_ENTERED, True),
    "none": (0, True),
    "one-no-text": (1, False),
    "several-no-text": (_MOST_ENTERED, False),
}
BLENDS = [
    Blend(*(step / _STEPS for step in steps))
    for steps in product(range(_STEPS + 1), repeat=len(Blend._fields))
    if sum(steps) == _STEPS
]

_FEWEST_TO_TUNE = 30  # validation documents; with fewer, luck would choose the blend
UNTUNED = {
    "default": Blend(text=0.125, together=0.25, model=0.5, cf=0.125),
    "tree": Blend(0.5, 0.5),
}


class Questions(NamedTuple):
    """One case, on some documents."""

    texts: Rows
    entered: Rows
    hidden: Rows
    candidates: list[Candidates]


class Outcome(NamedTuple):
    blends: dict[str, Blend]  # for `default` and `tree`
    documents: int
    figures: dict[str, dict[str, float]]  # by method


def run_trial(whole: Split, model: Method) -> dict[str, Outcome]:
    """Each case's outcome. All is learned again, without the validation and test users' tags."""
    held = min(MOST_DOCUMENTS, len(whole.users) // 10)
    shuffled = np.random.default_rng(whole.settings.seed).permutation(whole.users)
    validation, test = shuffled[:held], shuffled[held : 2 * held]
    split = whole.without(shuffled[: 2 * held])
    if not held or not len(split.users):
        return dict.fromkeys(CASES, Outcome(UNTUNED, 0, {}))

    examiner = Examiner(split, model)
    outcomes = {}
    for case in CASES:
        blends = tune(examiner.ask(case, validation))
        questions = examiner.ask(case, test)
        outcomes[case] = Outcome(
            blends, len(questions.candidates), examiner.compare(questions, blends)
        )
    return outcomes


class Examiner:
    def __init__(self, split: Split, model: Method) -> None:
        study = Study.of_split(split)
        tree = build(split.settings.tree_method, study, split.settings)
        self._split = split
        self._recommender = Recommender(tree, study.relations)
        self._mentions = Mentions(study.vocabulary)
        self._rivals = Rivals.fit(split)
        self._model = model.fit(split)

    def ask(self, case: str, users: np.ndarray) -> Questions:
        """The documents that suit the case, with a random part of their tags entered."""
        split, (most_entered, has_text) = self._split, CASES[case]
        is_usable = split.answers(users).lengths > min(most_entered, 2)
        if has_text:
            is_usable &= texts_of(split, users).lengths > 0
        users = users[is_usable]
        texts = texts_of(split, users) if has_text else Rows.empty(len(users))
        entered, hidden = divide(split.answers(users), most_entered, split.settings.seed)

        typed = Rows.of(entered.lengths, split.tags[entered.columns])
        given: dict[str, Any] = {"tags": typed, text_part(split): texts}
        ranking = self._model.rank(split.profiles(users).only()._replace(**given), MODEL_CANDIDATES)
        candidates = []
        for row, (tags, scores) in enumerate(zip(*ranking, strict=True)):
            words, counts = texts.row(row)
            text = dict(zip(split.corpus.words.take(words), counts.tolist(), strict=True))
            candidates.append(
                self._recommender.candidates(
                    entered.row(row)[0].tolist(),
                    self._mentions.count(text),
                    model=(tags[tags >= 0], scores[tags >= 0]),
                    cf=self._rivals.score("cf", words, counts),
                )
            )
        return Questions(texts, entered, hidden, candidates)

    def compare(self, questions: Questions, tuned: dict[str, Blend]) -> dict[str, dict[str, float]]:
        texts, entered, hidden, candidates = questions
        blends = {**tuned, "model": Blend(model=1), "together": Blend(together=1)}
        rankings = dict(zip(blends, ranked_by([*blends.values()], candidates), strict=True))
        for rival in RIVALS:
            rankings[rival] = np.full((texts.height, TOP), -1)
            for row, ranked in enumerate(rankings[rival]):
                scores = self._rivals.score(rival, *texts.row(row))
                places = best(scores, TOP, without=entered.row(row)[0].tolist())
                ranked[: len(places)] = scores[0][places]
        return {
            method: figures_of(ranked, hidden)
            for method, ranked in rankings.items()
            if (ranked >= 0).any()
        }


def divide(tags: Rows, most_entered: int, seed: int) -> tuple[Rows, Rows]:
    """Entered and hidden tags. Half are entered, but at least 2 and at most `most_entered`."""
    order = np.lexsort((np.random.default_rng(seed).random(len(tags.columns)), tags.owners))
    turn = np.argsort(order) - tags.starts[tags.owners]
    is_entered = turn < np.minimum(np.maximum(tags.lengths // 2, 2), most_entered)[tags.owners]
    return tags.where(is_entered), tags.where(~is_entered)


def tune(questions: Questions) -> dict[str, Blend]:
    """The blend with the highest NDCG, and the best of those that the slides' score allows."""
    if len(questions.candidates) < _FEWEST_TO_TUNE:
        return UNTUNED
    is_silent = ~np.any([each.signals.any(axis=0) for each in questions.candidates], axis=0)
    blends = [blend for blend in BLENDS if not (is_silent * blend).any()]
    if not blends:
        return UNTUNED
    gains = mean_ndcg(ranked_by(blends, questions.candidates), questions.hidden)
    ranked = [blends[place] for place in falling(gains)]
    slides = (blend for blend in ranked if blend.tree and blend.tree + blend.text == 1)
    return {"default": ranked[0], "tree": next(slides, UNTUNED["tree"])}


def ranked_by(blends: Sequence[Blend], questions: Sequence[Candidates]) -> np.ndarray:
    """The best tags: blends x documents x `TOP`, with -1 where there are no more."""
    weights, each = np.array(blends, float), np.arange(len(blends))
    ranked = np.full((len(blends), len(questions), TOP), -1, np.int32)
    for row, candidates in enumerate(questions):
        scores = np.einsum("bs,sc->bc", weights, candidates.signals.T.copy())
        for place in range(min(TOP, len(candidates.tags))):
            first = scores.argmax(axis=1)
            ranked[:, row, place] = np.where(scores[each, first] > 0, candidates.tags[first], -1)
            scores[each, first] = 0
    return ranked


def mean_ndcg(rankings: np.ndarray, hidden: Rows) -> np.ndarray:
    """The mean of each of `rankings`. A hidden tag has relevance 1, and any other 0."""
    side_by_side = hits(np.concatenate(rankings, axis=1), hidden).reshape(hidden.height, -1, TOP)
    return ndcg(side_by_side, np.arange(TOP) < hidden.lengths[:, None, None]).mean(axis=0)


def figures_of(ranked: np.ndarray, hidden: Rows) -> dict[str, float]:
    at_top = accuracy(ranked, hidden)._asdict().items()
    means = {name: float(values[:, -1].mean()) for name, values in at_top}
    return {"ndcg": float(mean_ndcg(ranked[None], hidden)[0]), **means}
