from argparse import ArgumentParser

import pytest

from tcm.cli import check
from tcm.errors import TcmError

USERS = "user_id,description,tags\n" + "".join(f"{n},hello,a;b;c\n" for n in range(40))
WORDLESS = "40,<b>http://a.b/c</b>,a;b;c\n"


@pytest.fixture
def run(bench, tmp_path, capsys):
    def run(files, *options):
        parser = ArgumentParser()
        check.add_arguments(parser)
        parser.set_defaults(workspace=tmp_path / "workspace")
        check.main(parser.parse_args([str(bench.write(files)), *options]))
        assert not (tmp_path / "workspace").exists()
        return " ".join(capsys.readouterr().out.split())

    return run


def test_it_says_what_is_recognised_rejected_and_kept(run):
    files = {"users.csv": USERS + WORDLESS + ",nobody,a\n", "notes\x1b[2J.md": ""}
    said = run(files, "--set", "tag_count_over=5")
    assert "users: 42 rows in users.csv" in said
    assert r"notes\x1b[2J.md" in said
    assert "users 42 41 0 1" in said
    assert "users.csv line 43: no user_id" in said
    assert "40 users with a complete profile (description)" in said
    assert "3 of 3 tags" in said


def test_it_fails_where_a_run_would(run):
    with pytest.raises(TcmError, match="--set tag_count_over="):
        run({"users.csv": USERS})
    with pytest.raises(TcmError, match="max_rejected_share"):
        run({"users.csv": USERS + ",nobody,a\n" * 9})
