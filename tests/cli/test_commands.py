import re

import pytest

from jiyi import __version__
from jiyi.cli import jiyi as command_group
from jiyi.cli.calls import call
from jiyi.errors import InvalidInputError
from jiyi.mind.failures import note_failure
from jiyi.mind.states import MOST_FAILURES


def test_every_command_has_help(jiyi):
    assert jiyi("--version").out == f"{__version__}\n"
    for name, command in command_group.commands.items():
        assert command.help, name
        assert jiyi(name, "--help").code == 0
        for inner, subcommand in getattr(command, "commands", {}).items():
            assert subcommand.help, (name, inner)
            assert jiyi(name, inner, "--help").code == 0


def test_an_option_before_a_subcommand_is_refused_rather_than_ignored(jiyi):
    assert jiyi("review", "--user", "ann", "reject", "--all").code == 2


def test_an_operation_may_have_an_argument_called_operation():
    with pytest.raises(InvalidInputError, match="operation"):
        call("facts", operation="list")


@pytest.mark.usefixtures("either_way")
def test_a_message_is_stored_recalled_found_listed_and_forgotten(jiyi):
    said = jiyi("turn", "the", "demo", "is in room 5B", "--json").json
    assert "user: the demo is in room 5B" in jiyi("turn", "which room is the demo in?").out
    assert jiyi("search", "5B", "--json").json["hits"][0]["id"] == said["id"]
    assert said["id"] in jiyi("search", "5B", "--explain", "-n", "1").out
    assert "1 of 2" in jiyi("list", "-n", "1").out
    assert jiyi("forget", said["id"]) == (0, "Erased 1 of 1.\n", "")
    assert jiyi("forget", said["id"]) == (1, "Erased 0 of 1.\n", "")
    assert jiyi("list", "--json").json["total"] == 1
    assert jiyi("search", "5B") == (0, "Nothing found.\n", "")


@pytest.mark.usefixtures("either_way")
def test_mistakes_exit_with_two_and_missing_records_with_one(jiyi):
    for arguments, code, cause in [
        (["search", "a", "--limit", "0"], 2, "limit"),
        (["facts", "--as-of", "2024"], 2, "as_of"),
        (["facts", "--kind", "colour"], 2, "kind"),
        (["remember", " "], 2, "blank"),
        (["turn"], 2, "TEXT"),
        (["curve", "nothing"], 1, "no message or fact"),
        (["answer", "nothing", "dismiss"], 1, "no open question"),
    ]:
        outcome = jiyi(*arguments)
        assert (outcome.code, outcome.out) == (code, "")
        assert cause in outcome.err


@pytest.mark.usefixtures("either_way")
def test_an_oversized_paste_is_stored_in_part(jiyi):
    assert jiyi("turn", "-", stdin=('仓库 "a"\n' * 40_000).encode()).code == 0
    (hit,) = jiyi("list", "--json").json["hits"]
    assert hit["partial"]
    assert len(hit["text"]) > 100_000


def test_a_turn_belongs_to_the_current_folder_and_a_note_to_none(jiyi, tmp_path):
    jiyi("turn", "the orders table is sharded by tenant")
    assert "Remembered." in jiyi("remember", "the orders key is under the pot", "--tag", "home").out

    def hits(*options):
        return len(jiyi("search", "orders", "--json", *options).json["hits"])

    elsewhere = str(tmp_path.parent / "elsewhere")
    assert (hits(), hits("-w", "docs"), hits("-w", elsewhere)) == (2, 2, 1)
    assert (hits("--tag", "home"), hits("--user", "ann")) == (1, 0)


def test_a_ref_is_stored_once(jiyi):
    ids = [jiyi("turn", "hello", "--ref", "1", "--json").json["id"] for _ in range(2)]
    assert [key is None for key in ids] == [False, True]


def test_stored_text_cannot_drive_the_terminal(jiyi):
    jiyi("turn", "title \x1b]0;changed\x07 \x9b2J\nnext")
    assert "  title  ]0;changed   2J next\n" in jiyi("list").out


def test_facts_are_listed_for_now_and_for_the_past(jiyi):
    assert "Noted:" in jiyi("turn", "I live in Leeds", "--at", "2025-01-10").out
    jiyi("turn", "I moved to Oslo", "--at", "2025-03-10")
    assert "Leeds" not in jiyi("facts").out
    assert "2025-01-10 ~ 2025-03-10" in jiyi("facts", "--history").out
    assert jiyi("facts", "--as-of", "2025-02-01", "--json").json["facts"][0]["value"] == "Leeds"
    assert jiyi("rebuild").out == "Rebuilt: 1 facts from 2 messages.\n"
    assert jiyi("rebuild", "--json").json == {"messages": 2, "facts": 1}


def test_an_open_question_is_listed_and_answered(jiyi):
    jiyi("turn", "I owe Rafa 200")
    jiyi("turn", "I paid Rafa back 300")
    assert "you → Rafa: 200 owed" in jiyi("ledger").out
    (question,) = jiyi("questions", "--json").json["questions"]
    assert f"jiyi answer {question['id']} settled" in jiyi("questions").out
    assert jiyi("answer", question["id"], "settled").out == "No open questions.\n"
    assert jiyi("ledger").out == "Nobody owes anything.\n"
    assert jiyi("ledger", "--settled", "--json").json["balances"][0]["amount"] == 0


def test_a_fact_is_marked_unmarked_and_charted(jiyi):
    key = jiyi("turn", "I love oolong tea", "--json").json["captured"][0]["id"]
    assert "importance 5, weight 5.00" in jiyi("mark", key).out
    assert jiyi("mark", key, "3", "--json").json["importance"] == 3
    assert jiyi("unmark", key, "--json").json["importance"] == 2
    assert len(jiyi("curve", key, "--points", "3").out.splitlines()) == 4
    assert len(jiyi("curve", key, "--json").json["points"]) == 12


def test_a_folder_is_set_to_work_only(jiyi):
    jiyi("turn", "I'm allergic to cashews")
    assert "receives work only" in jiyi("workspace", ".", "work_only").out
    assert jiyi("turn", "am I allergic to cashews?").out == "(nothing to recall)\n"
    assert jiyi("workspace", ".", "open", "--json").json["mode"] == "open"


def test_status_names_the_kernel_and_stop_waits_for_the_store_to_close(jiyi, start_kernel, home):
    assert jiyi("status", "--json").json["kernel"] is None
    assert "not running" in jiyi("stop").out
    kernel = start_kernel()
    jiyi("turn", "I live in Leeds")
    status = jiyi("status").out
    assert "1 messages, 1 facts" in status
    assert kernel.address["url"] in status
    assert kernel.address["token"] not in jiyi("status", "--json").out
    assert jiyi("stop") == (0, "Stopped.\n", "")
    assert not (home / "memory.db-wal").exists()


def test_settings_are_shown_with_their_source_changed_and_restored(jiyi):
    assert jiyi("config", "set", "recall_items", "3").code == 0
    assert "recall_items = 3  (settings.json)" in jiyi("config").out
    assert "outranks the file" in jiyi("config", "set", "encoder", "minilm").out
    assert 'encoder = "none"  (JIYI_ENCODER)' in jiyi("config").out
    assert jiyi("config", "set", "recall_items", "99").code == 2
    assert jiyi("config", "unset", "colour").code == 2
    jiyi("config", "unset", "recall_items")
    assert jiyi("config", "--json").json["recall_items"] == 8


def test_a_table_is_set_whole_or_by_entry(jiyi):
    def quotas():
        return jiyi("config", "--json").json["recall_quotas"]

    default = quotas()
    jiyi("config", "set", "recall_quotas.digest", "1")
    jiyi("config", "set", "recall_quotas.note", "0")
    assert quotas() == {**default, "digest": 1, "note": 0}
    for name, value in [("recall_quotas.colour", "1"), ("recall_quotas", "{"), ("scope.a", "1")]:
        assert jiyi("config", "set", name, value).code == 2
    jiyi("config", "unset", "recall_quotas.digest")
    jiyi("config", "unset", "recall_quotas.note")
    assert quotas() == default
    jiyi("config", "set", "recall_quotas", '{"rule": 2}')
    assert quotas() == {"rule": 2}


def test_a_list_is_set_from_values_or_from_json(jiyi):
    first, second = "http://127.0.0.1/a", "http://127.0.0.1/b"
    for typed, saved in [([first], [first]), ([first, second], [first, second]), (["[]"], [])]:
        assert jiyi("config", "set", "feeds", *typed).code == 0
        assert jiyi("config", "--json").json["feeds"] == saved
    assert jiyi("config", "set", "recall_items", "1", "2").code == 2


def test_a_switch_takes_effect_in_a_running_kernel_and_shows_in_the_status(jiyi, start_kernel):
    start_kernel()
    jiyi("turn", "I live in Leeds")
    jiyi("turn", "where do I live?")
    tokens = jiyi("status", "--json").json["tokens_added"]
    assert tokens > 0
    jiyi("config", "set", "context", "off")
    assert jiyi("turn", "where do I live?").out == "(nothing to recall)\n"
    status = jiyi("status").out
    assert f"about {tokens} tokens" in status
    assert "Switched off: context" in status


def test_what_was_set_aside_shows_in_the_status_until_it_is_retried(jiyi, memory):
    key = memory.turn("the demo is in room 5B").id
    for _ in range(MOST_FAILURES):
        note_failure(memory._minds, "owner", key, "reading", ValueError())
    assert re.search(f"set aside.*\n{key} .* reading  ValueError", jiyi("status").out)
    assert jiyi("retry").out == "Items that will be tried again: 1.\n"
    assert "set aside" not in jiyi("status").out


@pytest.mark.parametrize("name", ["encoder_source", "exports_folder"])
def test_a_folder_is_saved_by_its_full_path(jiyi, tmp_path, name):
    jiyi("config", "set", name, "model")
    assert jiyi("config", "--json").json[name] == str(tmp_path / "model")


def test_dsh_is_wired_and_unwired(jiyi):
    assert "installed for every DSH profile" in jiyi("install", "dsh").out
    assert jiyi("doctor", "--json").json["dsh"]["level"] == "ok"
    assert "removed from DSH" in jiyi("uninstall", "dsh").out
    assert "was not installed" in jiyi("uninstall", "dsh").out


@pytest.mark.usefixtures("real_encoder")
def test_the_demo_recalls_across_languages_and_touches_no_real_memory(jiyi, home, monkeypatch):
    monkeypatch.setenv("JIYI_SCOPE", "session")
    demo = jiyi("demo")
    after_restart = demo.out.partition("Jiyi restarts")[2]
    assert demo.code == 0
    assert all(word in after_restart for word in ("cashews", "200", "nas-02", "5B"))
    assert "Zx9-demo-41" not in after_restart
    assert not home.exists()
