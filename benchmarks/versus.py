"""The default model beside its peers: speed on generated data, accuracy on real data."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from unittest.mock import patch

import numpy as np

from benchmarks.measuring import median_seconds, show, timed
from benchmarks.peers import PEERS, Features, Problem, Trial, napkinxc, parabel
from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split, deal, folds
from tcm.evaluation.metrics import MOST_SUGGESTED, accuracy, mean_f
from tcm.evaluation.significance import fold_difference
from tcm.model.methods import TCM_PLUS
from tcm.model.plus import learning, views

_BATCH_USERS = 4000


def speed(whole: Split) -> dict[str, float]:
    """Against Parabel, which is the quicker of Omikuji's two settings, and napkinXC."""
    users = np.random.default_rng(0).permutation(whole.users)[:_BATCH_USERS]
    profiles = whole.profiles(users).only("description", "messages", "follows", "followers")
    _ours(whole, profiles)  # Compiling is not timed.
    ours = _ours(whole, profiles)
    problem = Problem.of(whole, profiles, Features())
    trials = {
        TCM_PLUS.name: ours,
        "Omikuji Parabel": parabel(problem),
        "napkinXC": napkinxc(problem),
    }
    show(
        f"Training on {len(whole.users):,} users and {len(whole.tags):,} tags, then top 10s",
        [
            ("", "training, s", "suggesting, ms a user"),
            *(
                (name, trial.training_seconds, 1000 * trial.suggesting_seconds / len(users))
                for name, trial in trials.items()
            ),
        ],
    )
    _, omikuji, napkin = trials.values()
    quickest = min(omikuji.suggesting_seconds, napkin.suggesting_seconds)
    return {
        "train_vs_omikuji": omikuji.training_seconds / ours.training_seconds,
        "suggest_vs_omikuji": quickest / ours.suggesting_seconds,
    }


def compare_accuracy(name: str, whole: Split) -> None:
    features = _best_features(next(folds(whole))[0])
    results = defaultdict(list)
    for split, users in folds(whole):
        profiles, answers = split.profiles(users), split.answers(users)
        problem = Problem.of(split, profiles, features)
        trials = {peer: run(problem) for peer, run in PEERS.items()}
        trials = {TCM_PLUS.name: _ours(split, profiles), **trials}
        with _unpruned():
            trials["tcm-plus, unpruned"] = _ours(split, profiles)
        for method, trial in trials.items():
            measured = accuracy(trial.ranked, answers)
            figures = measured.f[:, -1].mean(), measured.precision[:, 0].mean()
            seconds = trial.training_seconds, 1000 * trial.suggesting_seconds / len(users)
            results[method].append((*figures, *seconds))

    ours = np.array(results[TCM_PLUS.name])
    rows: list[tuple] = [
        ("", "F@10", "P@1", "training, s", "ms a user", "our F@10 lead", "our P@1 lead")
    ]
    for method, by_fold in results.items():
        theirs = np.array(by_fold)
        leads = [fold_difference(ours[:, at], theirs[:, at]) for at in (0, 1) if method in PEERS]
        intervals = [f"{lead.mean:+.4f} ({lead.low:+.4f} to {lead.high:+.4f})" for lead in leads]
        means, medians = theirs[:, :2].mean(axis=0), np.median(theirs[:, 2:], axis=0)
        rows.append((method, *means.tolist(), *medians.tolist(), *(intervals or ["", ""])))
    show(f"{name}, five folds, 95% intervals; the peers chose {features}", rows)


def _ours(split: Split, profiles: Profiles) -> Trial:
    """The training users' weights are given, as they are to the peers. Suggesting weighs too."""
    for source in split.sources:
        split.weights(source)
    model, training_seconds = timed(lambda: TCM_PLUS.fit(split))
    ranked = model.rank(profiles, MOST_SUGGESTED).tags
    return Trial(
        ranked, training_seconds, median_seconds(lambda: model.rank(profiles, MOST_SUGGESTED))
    )


@contextmanager
def _unpruned() -> Iterator[None]:
    budgets = dict.fromkeys(("MOST_WEIGHTS", "_TABLE_ENTRIES", "_POSTING_ENTRIES"), 10**9)
    with patch.dict(vars(learning), budgets), patch.object(views, "MOST_WEIGHTS", 10**9):
        yield


def _best_features(split: Split) -> Features:
    """What suits Parabel best, on a fifth of one fold's training users."""
    users = deal(split.users, 5, split.settings.seed)[0]
    rest = split.without(users)
    scales = (0.25, 0.5, 1.0) if any(source.via for source in split.sources) else (1.0,)

    def f10(features: Features) -> float:
        ranked = parabel(Problem.of(rest, rest.profiles(users), features)).ranked
        return mean_f(ranked, rest.answers(users))

    return max(map(Features._make, product(scales, (1.0, 0.5))), key=f10)
