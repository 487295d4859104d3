"""The stages of `tcm_compare`: every method on the same folds of a release's data."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm.baselines.knn import KNN
from tcm.baselines.netstm import NETSTM
from tcm.baselines.popular import POPULAR
from tcm.baselines.tag_lda import TAG_LDA
from tcm.baselines.tuning import Tuned
from tcm.corpus.corpus import Corpus
from tcm.corpus.sources import BY_NAME, SOURCES
from tcm.corpus.split import Split, fold
from tcm.evaluation.metrics import MOST_SUGGESTED, accuracy
from tcm.evaluation.significance import CONFIDENCE, all_pairs, fold_difference
from tcm.model.methods import TCM, TCM_PLUS, tcm_on
from tcm.pipeline.evaluation import metrics_table
from tcm.pipeline.run import Run, Summary

log = logging.getLogger(__name__)

_ONE_SOURCE = [tcm_on(source) for source in SOURCES if source.in_paper]
METHODS = {m.name: m for m in (TCM_PLUS, TCM, *_ONE_SOURCE, KNN, TAG_LDA, NETSTM, POPULAR)}


def plan_comparison(run: Run, out: Path) -> Summary:
    """List the methods that the release's sources allow, and why any other is left out."""
    present = {source.name for source in _whole_split(run).sources}
    methods, left_out = [], []
    for method in METHODS.values():
        if lacking := [BY_NAME[name].title for name in method.needs if name not in present]:
            left_out.append(
                {"name": method.name, "reason": f"the data has no {' or '.join(lacking)}"}
            )
        else:
            methods.append(method.name)
    return {"jobs": len(methods) * run.settings.folds, "methods": methods, "left_out": left_out}


def compare_method(run: Run, out: Path, index: int) -> Summary:
    """Train one method without one fold's tags, tuning included, and score it on that fold."""
    place, number = divmod(index, run.settings.folds)
    method = METHODS[run.summary("plan_comparison")["methods"][place]]
    split, tested = fold(_whole_split(run), number)

    started = time.perf_counter()
    suggester = method.fit(split)
    fitted = time.perf_counter()
    ranking = suggester.rank(split.profiles(tested), MOST_SUGGESTED)
    ranked = time.perf_counter()

    scores = accuracy(ranking.tags, split.answers(tested))
    log.info("%s, fold %d: F@10 %.4f", method.name, number, scores.f[:, -1].mean())
    pq.write_table(metrics_table(method.name, number, scores), out / "metrics.parquet")
    np.save(out / "user_f.npy", scores.f[:, -1])
    return {
        "method": method.name,
        "fold": number,
        **{name: float(values[:, -1].mean()) for name, values in scores._asdict().items()},
        "fit_seconds": fitted - started,
        "rank_seconds": ranked - fitted,
        "tuned": suggester.choice if isinstance(suggester, Tuned) else {},
    }


def summarise_comparison(run: Run, out: Path) -> Summary:
    """Gather the folds, and test each pair of methods for a difference in F@10."""
    plan = run.summary("plan_comparison")
    folders = [run.output("compare_method", job) for job in range(plan["jobs"])]
    (out / "release").mkdir()
    metrics = pa.concat_tables(pq.read_table(folder / "metrics.parquet") for folder in folders)
    pq.write_table(metrics, out / "release" / "metrics.parquet")

    folds: dict[str, list[Summary]] = {name: [] for name in plan["methods"]}
    for job, folder in enumerate(folders):
        result = run.summary("compare_method", job)
        folds[result["method"]].append({**result, "user_f": np.load(folder / "user_f.npy")})
    user_f = {name: np.concatenate(_each(results, "user_f")) for name, results in folds.items()}
    return {
        "users": len(user_f[POPULAR.name]),
        "folds": run.settings.folds,
        "methods": sorted(map(_over_folds, folds.values()), key=lambda method: -method["f"]),
        "left_out": plan["left_out"],
        "pairs": _pairs(user_f, {name: _each(results, "f") for name, results in folds.items()}),
        "notices": [f"{each['name']} is left out: {each['reason']}." for each in plan["left_out"]],
    }


def _whole_split(run: Run) -> Split:
    return Split(Corpus.of_release(run.output("release")), run.settings)


def _each(results: Sequence[Summary], key: str) -> list:
    return [result[key] for result in results]


def _over_folds(results: Sequence[Summary]) -> Summary:
    averaged = ("precision", "recall", "f", "fit_seconds", "rank_seconds")
    return {
        "name": results[0]["method"],
        **{key: float(np.mean(_each(results, key))) for key in averaged},
        "f_low": min(_each(results, "f")),
        "f_high": max(_each(results, "f")),
        "tuned": _each(results, "tuned"),
    }


def _pairs(user_f: dict[str, np.ndarray], fold_f: dict[str, list[float]]) -> list[Summary]:
    pairs = []
    for (better, worse), by_user in all_pairs(user_f).items():
        by_fold = fold_difference(fold_f[better], fold_f[worse])
        pairs.append(
            {
                "better": better,
                "worse": worse,
                "difference": by_user.mean,
                "low": by_user.low,
                "high": by_user.high,
                "p": by_user.p,
                "significant": by_user.p < 1 - CONFIDENCE,
                "fold_low": by_fold.low,
                "fold_high": by_fold.high,
            }
        )
    return pairs
