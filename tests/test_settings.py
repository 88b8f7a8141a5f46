import json

import pytest

from jiyi import Memory
from jiyi.errors import InvalidInputError
from jiyi.settings import load_settings, save_settings


def test_the_environment_outranks_the_host_which_outranks_the_file(home, monkeypatch):
    def items(**host):
        return load_settings(home).for_host(host).recall_items

    assert items() == 8
    save_settings(home, {"recall_items": "7"})
    assert (items(), items(recall_items=6)) == (7, 6)
    monkeypatch.setenv("JIYI_RECALL_ITEMS", "5")
    assert (items(), items(recall_items=6)) == (5, 5)
    assert load_settings(home, recall_items=4).recall_items == 4


def test_an_empty_variable_counts_as_unset(home, monkeypatch):
    monkeypatch.setenv("JIYI_RECALL_ITEMS", "")
    assert load_settings(home).for_host({"recall_items": 6}).recall_items == 6


def test_a_hosts_bad_value_is_ignored_and_its_good_ones_are_kept(home):
    settings = load_settings(home).for_host({"recall_items": -1, "colour": 1, "recall_chars": 500})
    assert (settings.recall_items, settings.recall_chars) == (8, 500)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_windows_editors_save_it(home, encoding):
    home.mkdir()
    text = '{\r\n"encoder_source": "D:/模型"\r\n}'
    (home / "settings.json").write_bytes(text.encode(encoding))
    assert load_settings(home).encoder_source == "D:/模型"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"recall_items": 51}', "recall_items"),
        (b'{"recal_items": 5}', "recal_items"),
        (b'{"scope": "user",\n}', "line"),
        (b"[]", "JSON object"),
        ('{"encoder_source": "模型"}'.encode("gbk"), "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_path_and_the_cause(home, content, cause):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause) as refused:
        Memory(home)
    assert "settings.json" in str(refused.value)


def test_saving_checks_the_value_and_keeps_the_other_settings(home):
    save_settings(home, {"auto_start": "false"})
    save_settings(home, {"deadline_ms": "250"})
    with pytest.raises(InvalidInputError, match="deadline_ms"):
        save_settings(home, {"deadline_ms": "1"})
    saved = json.loads((home / "settings.json").read_bytes())
    assert saved == {"auto_start": False, "deadline_ms": 250}
