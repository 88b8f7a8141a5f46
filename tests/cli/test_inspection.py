import re

import pytest


@pytest.mark.usefixtures("either_way")
def test_a_record_is_shown_whole(jiyi, memory):
    key = memory.turn("first \x1b[2J line\r\n" + "word " * 100 + "end").id
    shown = jiyi("show", key, "nothing")
    assert "\n  first  [2J line\n  word " in shown.out
    assert shown.out.endswith("end\n")
    assert (shown.code, "nothing" in shown.err) == (1, True)
    assert jiyi("show", key, "--json").json["hits"][0]["id"] == key


@pytest.mark.usefixtures("either_way")
def test_an_edit_is_a_new_version_that_leads_to_the_original_words(jiyi, memory):
    said = memory.turn("Hello. I live in Leeds")
    old = said.captured[0].id
    assert "I live in York" in jiyi("edit", old, "I live", "in York").out
    (new,) = jiyi("records", "--json").json["hits"]
    lineage = jiyi("lineage", new["id"]).out
    assert re.search(f"{said.id} .* characters 7 to 22\n  I live in Leeds", lineage)
    assert re.search(f"oldest first:\n{old} .* outdated", lineage)
    assert old in jiyi("records", "identity", "--state", "outdated").out
    assert jiyi("edit", old, "I live in Hull").code == 2


def test_records_are_paged_by_the_cursor_that_is_printed(jiyi, memory):
    for number in range(3):
        memory.turn(f"line {number}")
    first = jiyi("records", "message", "-n", "2").out
    memory.turn("line 3")
    second = jiyi("records", "message", "-n", "2", *first.split()[-2:]).out
    assert re.findall(r"line (\d)", first + second) == ["2", "1", "0"]
    assert "--cursor" not in second
    assert jiyi("records", "colour").code == 2


def test_the_audit_and_the_counts_are_worded(jiyi, memory, agent):
    memory.turn("I love oolong tea", at="2020-01-01")
    memory.propose("Owns a tandem", agent=agent)
    audit = jiyi("audit").out
    assert re.search("faded or cooled:\n.*\n  I love oolong tea", audit)
    assert audit.endswith("Duplicates: 0. Conflicts: 0. Stale: 1. Without a source: 1.\n")
    assert "preference 1" in jiyi("stats").out


@pytest.mark.usefixtures("either_way")
def test_receipts_say_what_was_given_and_why(jiyi):
    assert jiyi("receipts").out == "Nothing found.\n"
    jiyi("turn", "I'm allergic to cashews")
    key = jiyi("turn", "the demo is in room 5B", "--json").json["id"]
    jiyi("turn", "which room is the demo in?", "--session", "today")
    receipt = jiyi("receipts", "--session", "today").out
    assert re.search(
        r"about \d+ tokens  delivery unknown  profile in full\n  > which room", receipt
    )
    assert re.search("cashews\n.* in the profile\n", receipt)
    assert f"room 5B\n    {key}  matches the message" in receipt
    jiyi("forget", key)
    assert f"(forgotten since)\n    {key}" in jiyi("receipts", "-n", "1").out
