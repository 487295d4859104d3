import pytest

from tcm.errors import TcmError
from tcm.settings import Settings, parse_assignments, read_settings


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        ("top=5", 5),
        ("beta = 1", 1.0),
        ("tree_level_rule=True", True),
        ("blocked_tags=c++, 80后，2012", ("c++", "80后", "2012")),
        ('blocked_tags=["a,b"]', ("a,b",)),
        ("required_sources=", ()),
        ('columns={users.user_id = "uid"}', {"users.user_id": "uid"}),
    ],
)
def test_set_is_read_by_the_settings_type(assignment, value):
    assert list(parse_assignments([assignment]).values()) == [value]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("tag_count=5", "Did you mean 'tag_count_over'"),
        ("top", "KEY=VALUE"),
        ("top=0", "top must be a whole number from 1 to 100, not 0"),
        ("top=1.5", "whole number"),
        ("top=true", "whole number"),
        ("beta=nan", "a number from"),
        ("model=lda", "one of tcm-plus, tcm"),
        ("required_sources=posts", "one of auto, description"),
    ],
)
def test_a_mistake_is_named(assignment, message):
    with pytest.raises(TcmError, match=message):
        parse_assignments([assignment])


def test_a_file_saved_on_windows_is_read_and_survives_json(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_bytes(
        'blocked_tags = ["宅"]\r\n[columns.users]\r\nuser_id = "uid"'.encode("utf-8-sig")
    )
    settings = read_settings(file)
    assert settings == Settings(blocked_tags=("宅",), columns={"users.user_id": "uid"})
    assert Settings().updated(settings.as_json()) == settings


def test_a_mistake_in_the_file_names_the_file(tmp_path):
    (tmp_path / "settings.toml").write_text("top = ")
    with pytest.raises(TcmError, match=r"settings\.toml"):
        read_settings(tmp_path / "settings.toml")
