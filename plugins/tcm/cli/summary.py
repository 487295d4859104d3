"""What `tcm run` and `tcm compare` end with."""

from tcm.cli.printing import print_columns, printable
from tcm.corpus.sources import BY_NAME
from tcm.pipeline.manifest import describe, notices
from tcm.pipeline.run import Run

_EXAMPLES = 3
_TAGS_AN_EXAMPLE = 5


def print_release(run: Run) -> None:
    manifest = describe(run)
    stages, settings = manifest["stages"], run.settings
    filtered = stages["filter_users"]
    funnel = filtered["funnel"]
    _print_section("Counts", [
        *((f"users {condition}", f"{users:,}") for condition, users in filtered["steps"]),
        (
            f"tags that over {settings.tag_count_over:,} users have",
            f"{funnel['kept_tags']:,} of {funnel['tags']:,}, covering {funnel['coverage']:.1%}",
        ),
        ("users with suggestions", f"{stages['collect_suggestions']['users']:,}"),
    ])  # fmt: skip
    weights = stages["validate_sources"]["source_weights"]
    _print_section(
        "Pr(s), each source's weight in the paper's model",
        [(name, BY_NAME[name].title, f"{weight:.3f}") for name, weight in weights.items()],
    )
    scores = stages["summarise"]["f10"]
    _print_section(
        f"F@10, the mean of {settings.folds} folds",
        [(method, f"{score:.3f}") for method, score in scores.items()],
    )
    _print_section("Suggestions", [
        (user["user_id"], ", ".join(s["tag"] for s in user["suggestions"][:_TAGS_AN_EXAMPLE]))
        for user in stages["collect_suggestions"]["examples"][:_EXAMPLES]
    ])  # fmt: skip
    _print_notices([*notices(manifest), *run.summary("publish")["notices"]])
    current = run.workspace.current
    print(f"\nThe release is in {current}\nIts report is {current / 'report.html'}")


def print_comparison(run: Run) -> None:
    summary = run.summary("summarise_comparison")
    rows = [
        (method["name"], *(f"{method[key]:.3f}" for key in ("precision", "recall", "f")))
        for method in summary["methods"]
    ]
    _print_section(
        f"The mean of {summary['folds']} folds", [("method", "P@10", "R@10", "F@10"), *rows]
    )
    _print_section("Left out", [(item["name"], item["reason"]) for item in summary["left_out"]])
    folder = run.workspace.comparison
    print(f"\nThe metrics are in {folder}\nSignificance tests are in {folder / 'report.html'}")


def _print_section(title: str, rows: list[tuple[str, ...]]) -> None:
    if rows:
        print(f"\n{title}")
        print_columns(rows, indent="  ")


def _print_notices(texts: list[str]) -> None:
    if texts:
        print("\nNotes", *(f"  - {printable(text)}" for text in texts), sep="\n")
