"""Checks of what is published: the suggestions, the tree and the accuracy figures."""

import pandas as pd

from tcm.database import Connection, query
from tcm.dumps.text import fold_tag
from tcm.evaluation.metrics import MOST_SUGGESTED
from tcm.evaluation.significance import fold_difference
from tcm.quality.checks import Check, none_found, within
from tcm.settings import Settings

# A loss below this share of the commonest tags' F@10 is not worth refusing, however certain.
_NEGLIGIBLE_LOSS = 0.02


def suggestion_checks(connection: Connection, settings: Settings) -> list[Check]:
    """`connection` has `suggestions`, `kept_tags`, and the merged `users` and `tags`."""
    count = connection.table("suggestions").aggregate("count(*) as suggestions").df()
    return [
        within(
            "Somebody gets a suggestion",
            count,
            "suggestions",
            low=1,
            remedy="Lower tag_count_over, block fewer tags, or add users' text or follows.",
        ),
        none_found("Each list is for a known user, once", connection, "suggestion_users"),
        none_found(
            f"Ranks count from 1 to at most {settings.top}, and scores never rise",
            connection,
            "suggestion_order",
            top=settings.top,
        ),
        none_found("Each score is from 0 to 1", connection, "suggestion_scores"),
        none_found(
            "Each suggested tag is kept and not blocked",
            connection,
            "suggestion_tags",
            blocked=[fold_tag(tag) for tag in settings.blocked_tags],
        ),
        none_found(
            "No user is offered a tag twice, or one they have", connection, "suggestion_repeats"
        ),
    ]


def tree_checks(connection: Connection) -> list[Check]:
    """`connection` has `hierarchy` and `kept_tags`."""
    tags, depths = (connection.sql(query(f"quality/tree_{q}")).df() for q in ("tags", "depths"))
    return [
        within(
            "The tree holds each kept tag once, and no other",
            tags,
            "times_kept",
            "times_in_tree",
            low=1,
            high=1,
        ),
        within("Each tag lies one level under a parent in the tree", depths, "gap", low=1, high=1),
    ]


def metric_checks(metrics: pd.DataFrame, settings: Settings) -> list[Check]:
    methods = sorted({*metrics.method, settings.model, "popular"})
    cells = pd.MultiIndex.from_product(
        [methods, range(settings.folds), range(1, MOST_SUGGESTED + 1)],
        names=["method", "fold", "m"],
    )
    times = metrics.value_counts(cells.names).reindex(cells, fill_value=0).reset_index(name="times")
    return [
        within("Each method has one figure for each fold and M", times, "times", low=1, high=1),
        within(
            "Precision, recall and F are from 0 to 1",
            metrics,
            "precision",
            "recall",
            "f",
            low=0,
            high=1,
        ),
    ]


def against_popular(answered: pd.DataFrame, settings: Settings) -> tuple[list[Check], list[str]]:
    """The check and any notice, from the metrics on the users whom the model answers."""
    f = answered[answered.m == MOST_SUGGESTED].pivot(index="fold", columns="method", values="f")
    model, popular = f[settings.model], f["popular"]
    checks = [] if settings.model == "tcm" else [_not_clearly_worse(model, popular)]
    if model.mean() >= popular.mean():
        return checks, []
    advice = (
        "The default, model=tcm-plus, usually does better."
        if settings.model == "tcm"
        else "The gap is too small or too uncertain to refuse it."
    )
    return checks, [
        f"{settings.model} has F@10 {model.mean():.3f}, below the {popular.mean():.3f} of "
        f"suggesting the commonest tags to the same users. {advice}"
    ]


def _not_clearly_worse(model: pd.Series, popular: pd.Series) -> Check:
    """Clearly worse is worse, and not negligibly, even at the best end of the 95% interval."""
    figures = {
        "model_f10": model.mean(),
        "commonest_tags_f10": popular.mean(),
        "difference_at_best": fold_difference(model, popular).high,
    }
    return within(
        "The model is not clearly worse than suggesting the commonest tags",
        pd.DataFrame([figures]),
        "difference_at_best",
        low=-_NEGLIGIBLE_LOSS * popular.mean(),
        remedy="The descriptions, messages and follows say too little of the tags. Check that the "
        "tables' ids match, or add data. With --set model=tcm, this is only a notice.",
    )
