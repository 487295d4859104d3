"""docs/settings.md is derived from `Settings`. Run this file with Python to write it anew."""

import json
from dataclasses import fields
from itertools import groupby
from pathlib import Path

from tcm.schema import expectation
from tcm.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
INTRODUCTION = """\
# Settings

A setting comes from its default, then from the workspace's `settings.toml`, then from
`--set KEY=VALUE` or Airflow's trigger form. Those under Schedule count in `settings.toml` alone.

```toml
tag_count_over = 20
blocked_tags = ["spam", "广告"]
columns.users.user_id = "uid"
```

With `--set`, a list is joined by commas: `--set blocked_tags=spam,广告`, and
`--set columns.users.user_id=uid` adds to the file's `columns`. An unknown key is an error that
names the nearest one. A relative `known_tree` starts from the workspace, or with `--set` from the
current folder.
"""


def page():
    defaults, lines = Settings().as_json(), [INTRODUCTION]
    for section, members in groupby(fields(Settings), lambda field: field.metadata["section"]):
        lines += [f"## {section}\n", "| Setting | Default | Takes | Meaning |", "|---|---|---|---|"]
        for field in members:
            schema = field.metadata["schema"]
            takes = expectation(schema)
            if choices := schema.get("items", {}).get("enum"):
                takes += f" of {', '.join(choices)}"
            cells = f"`{field.name}`", f"`{json.dumps(defaults[field.name])}`", takes
            lines.append(f"| {' | '.join(cells)} | {field.metadata['description']} |")
        lines.append("")
    return "\n".join(lines)


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), f"run: python {__file__}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
