"""Training the default model. The combiner learns only from users whom the views have not seen."""

from typing import NamedTuple

import numpy as np

from tcm.baselines import popular
from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import BY_NAME
from tcm.corpus.split import Split, deal
from tcm.evaluation.metrics import MOST_SUGGESTED, hits, mean_f
from tcm.model.plus.candidates import CANDIDATES
from tcm.model.plus.expected import Choice
from tcm.model.plus.learning import Learner
from tcm.model.plus.model import Parameters, PlusModel
from tcm.model.plus.network import Network, fit_network
from tcm.model.plus.views import Describer, Views, trimmed_batch
from tcm.parallel import in_threads, together

_PARTS = 5
_SMALL_PARTS = 10
_MOST_HELD_OUT = 10_000
_ENOUGH_HELD_OUT = 3_000
_TUNING_USERS = 1_000
_MOST_USERS_AT_ONCE = 100_000  # With more, two learners side by side take too much memory.
_SHARE_WITH_TAGS = 0.4
_NEIGHBOR_SCALE = 0.6  # Several sources describe the same neighbours.
_LEAST_SCALE = 0.1


class _Examples(NamedTuple):
    features: np.ndarray
    chosen: np.ndarray


def train(split: Split) -> PlusModel:
    settings, sources = split.settings, split.sources
    parts = _held_out_parts(split)
    waiting = {0: Learner(split.without(parts[0]), sources)}
    tuning = _tune(waiting[0], parts[0][:_TUNING_USERS])
    choices = {name: choice for name, (choice, _) in tuning.items()}
    source_f = {name: f10 for name, (_, f10) in tuning.items()}
    trust, scales = _trust(source_f), _scales(source_f, waiting[0].split, parts[0][:_TUNING_USERS])

    def held_out(index: int) -> _Examples:
        learner = waiting.pop(index, None) or Learner(split.without(parts[index]), sources)
        return _examples(learner.split, learner.views(choices, trust, scales), parts[index])

    def combiner() -> Network:
        examples = in_threads(held_out, range(len(parts)), settings.thread_count)
        features, chosen = map(np.concatenate, zip(*examples, strict=True))
        return fit_network(features, chosen, sum(map(len, parts)), settings.seed)

    def final() -> tuple[Views, np.ndarray]:
        learner = Learner(split, sources)
        return learner.views(choices, trust, scales), learner.assigned(choices)

    at_once = 1 if len(split.users) > _MOST_USERS_AT_ONCE else settings.thread_count
    network, (views, assigned) = together([combiner, final], at_once)
    tuned = {
        name: {"passes": choice.passes, "beta": choice.smoothing / len(split.tags), "f10": f10}
        for name, (choice, f10) in tuning.items()
    }
    parameters = Parameters(views, network, tuned, assigned)
    return PlusModel(parameters, split.everyone, settings.thread_count)


def _held_out_parts(split: Split) -> list[np.ndarray]:
    """A small corpus takes several turns to give the combiner enough users; a large one, one."""
    users = len(split.users)
    # Smaller parts leave the views more like the final ones, which keeps scores calibrated.
    count = _SMALL_PARTS if users < _ENOUGH_HELD_OUT else max(_PARTS, users // _MOST_HELD_OUT)
    parts = deal(split.users, count, split.settings.seed)
    return parts[: -(-_ENOUGH_HELD_OUT // max(len(parts[0]), 1))]


def _tune(learner: Learner, users: np.ndarray) -> dict[str, tuple[Choice, float]]:
    split = learner.split
    profiles, answers = split.profiles(users), split.answers(users)
    is_known = np.random.default_rng(split.settings.seed).random(len(answers.columns)) < 0.5
    untagged = trimmed_batch(learner.scope, profiles, split.everyone), answers
    known, unknown = split.reveal(profiles.only(), answers, is_known)
    tagged = trimmed_batch(learner.scope, known, split.everyone), unknown
    return {
        name: learner.tune(name, *(tagged if BY_NAME[name].part == "tags" else untagged))
        for name in learner.scope.lexicons
    }


def _trust(source_f: dict[str, float]) -> dict[str, float]:
    squares = {name: (f10 + 1e-3) ** 2 for name, f10 in source_f.items()}
    return {name: square / sum(squares.values()) for name, square in squares.items()}


def _scales(source_f: dict[str, float], split: Split, users: np.ndarray) -> dict[str, float]:
    """How loud each source is where they are mixed. One that says nothing would add only noise."""
    commonest = popular.fit(split).rank(split.profiles(users), MOST_SUGGESTED)
    blind = mean_f(commonest.tags, split.answers(users))
    gains = {n: max(f - blind, 1e-6) for n, f in source_f.items() if BY_NAME[n].part != "tags"}
    scales = dict.fromkeys(source_f, 1.0)
    for name, gain in gains.items():
        loudest = _NEIGHBOR_SCALE if BY_NAME[name].via else 1
        scales[name] = max(loudest * (gain / max(gains.values())) ** 0.5, _LEAST_SCALE)
    return scales


def _examples(split: Split, views: Views, users: np.ndarray) -> _Examples:
    """Each user as they are, and again with parts of their profile gone or some tags known."""
    random = np.random.default_rng([split.settings.seed, len(users)])
    profiles, answers = split.profiles(users), split.answers(users)
    partial = Profiles(*(part.only(random.random(len(users)) < 0.5) for part in profiles))
    known_share = random.random(len(users)) * (random.random(len(users)) < _SHARE_WITH_TAGS)
    is_known = random.random(len(answers.columns)) < known_share[answers.owners]
    describe = Describer(views)
    examples = []
    for shown, wanted in ((profiles, answers), split.reveal(partial, answers, is_known)):
        tags, features = describe(trimmed_batch(views.scope, shown, split.everyone), CANDIDATES)
        is_example = (tags >= 0) & (wanted.lengths > 0)[:, None]
        examples.append((features[is_example], hits(tags, wanted)[is_example].astype("f4")))
    return _Examples(*map(np.concatenate, zip(*examples, strict=True)))
