"""The stages of cross-validation."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm import storage
from tcm.baselines.popular import POPULAR
from tcm.corpus.split import fold
from tcm.evaluation.calibration import calibration
from tcm.evaluation.cases import EVERYTHING, ONE_SOURCE, Band, Outcome, tag_bands, user_cases
from tcm.evaluation.metrics import MOST_SUGGESTED, Accuracy, accuracy, mean_f
from tcm.model.methods import TCM, TCM_PLUS
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.run import Run, Summary

log = logging.getLogger(__name__)

_FILE = "metrics.parquet"
# The same figures on the users whom the model answered: it is not wrong where it is silent.
_ANSWERED_FILE = "answered.parquet"
_CONFIDENT = 0.5
_NOTABLE_SILENCE = 0.05


class _Details(NamedTuple):
    """One fold's results for the model that is published."""

    cases: dict[str, Outcome]
    bands: dict[str, Band]


def evaluate(run: Run, out: Path, index: int) -> Summary:
    """Hide one fold's tags, train on the rest, and measure P, R and F for M = 1..10.

    The default model, the paper's and the commonest tags meet the same users.
    """
    split, users = fold(whole_split(run), index)
    profiles, answers = split.profiles(users), split.answers(users)
    ranked = {}
    for method in (TCM_PLUS, TCM, POPULAR):
        model = method.fit(split)
        ranking = model.rank(profiles, MOST_SUGGESTED)
        ranked[method.name] = ranking.tags
        log.info("Fold %d, %s: F@10 %.4f", index, method.name, mean_f(ranking.tags, answers))
        if method.name == run.settings.model:
            cases = {EVERYTHING: Outcome.of(ranking, answers), **user_cases(model, split, users)}
            bands = tag_bands(ranking, answers, split.tag_counts)
            storage.save(out / "details", _Details(cases, bands))
        del model  # before the next is trained

    is_answered = ranked[run.settings.model][:, 0] >= 0
    answered = answers.only(is_answered)
    for file, wanted in {_FILE: answers, _ANSWERED_FILE: answered}.items():
        tables = [
            metrics_table(name, index, accuracy(tags, wanted)) for name, tags in ranked.items()
        ]
        pq.write_table(pa.concat_tables(tables), out / file)
    return {
        "users": int((answers.lengths > 0).sum()),
        "answered": int((answered.lengths > 0).sum()),
        "tags": len(split.tags),
    }


def summarise(run: Run, out: Path) -> Summary:
    """Join the folds into `metrics.parquet`, and measure calibration and each kind of user."""
    folders = [run.output("evaluate", index) for index in range(run.settings.folds)]
    metrics, answered = (
        pa.concat_tables(pq.ParquetFile(folder / file).read() for folder in folders)
        for file in (_FILE, _ANSWERED_FILE)
    )
    pq.write_table(answered, out / _ANSWERED_FILE)
    (out / "release").mkdir()
    pq.write_table(metrics, out / "release" / _FILE)

    details = [storage.load(folder / "details", _Details) for folder in folders]
    cases = {
        name: _joined([part.cases[name] for part in details if name in part.cases])
        for name in dict.fromkeys(name for part in details for name in part.cases)
    }
    return {
        "f10": _fold_means(metrics, "f", MOST_SUGGESTED),
        "p1": _fold_means(metrics, "precision", 1),
        "cases": {name: _case(outcome) for name, outcome in cases.items() if len(outcome.f)},
        "tag_bands": {
            name: _band(Band(*np.sum([part.bands[name] for part in details], axis=0).tolist()))
            for name in details[0].bands
        },
        # The paper's scores sum to 1 over all tags: they are not the chance of choosing one.
        "calibration": _calibrations(cases) if run.settings.model == TCM_PLUS.name else {},
        "notices": _silence(run),
    }


def metrics_table(method: str, fold: int, measured: Accuracy) -> pa.Table:
    """The rows of `metrics.parquet` for one method on one fold."""
    users, most = measured.f.shape
    means = {name: part.sum(axis=0) / max(users, 1) for name, part in measured._asdict().items()}
    keys = {"fold": np.full(most, fold, np.int32), "m": np.arange(1, most + 1, dtype=np.int32)}
    return pa.table({"method": [method] * most, **keys, **means})


def _silence(run: Run) -> list[str]:
    folds = [run.summary("evaluate", index) for index in range(run.settings.folds)]
    users, answered = (sum(fold[key] for fold in folds) for key in ("users", "answered"))
    if users - answered <= _NOTABLE_SILENCE * users:
        return []
    return [
        f"{1 - answered / users:.0%} of the held-out users have no usable context once their tags "
        "are hidden. They get no suggestion, and score zero in the model's figures."
    ]


def _fold_means(metrics: pa.Table, measure: str, m: int) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for row in metrics.to_pylist():
        if row["m"] == m:
            values.setdefault(row["method"], []).append(row[measure])
    return {method: float(np.mean(folds)) for method, folds in values.items()}


def _joined(outcomes: list[Outcome]) -> Outcome:
    return Outcome(*map(np.concatenate, zip(*outcomes, strict=True)))


def _case(outcome: Outcome) -> Summary:
    return {
        "users": len(outcome.f),
        "p1": float(outcome.precision_at_1.mean()),
        "recall": float(outcome.recall.mean()),
        "f10": float(outcome.f.mean()),
    }


def _band(band: Band) -> Summary:
    return band._asdict() | {
        "precision": band.correct / max(band.suggested, 1),
        "recall": band.correct / max(band.wanted, 1),
        "f10": 2 * band.correct / max(band.suggested + band.wanted, 1),
    }


def _calibrations(cases: dict[str, Outcome]) -> Summary:
    whole = cases[EVERYTHING]
    is_confident = whole.scores > _CONFIDENT
    groups = {
        "all": (whole.scores, whole.hits),
        "above 0.5": (whole.scores[is_confident], whole.hits[is_confident]),
    } | {name: (cases[name].scores, cases[name].hits) for name in ONE_SOURCE if name in cases}
    return {name: found for name, group in groups.items() if (found := calibration(*group))}
