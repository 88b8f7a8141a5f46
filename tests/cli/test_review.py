from datetime import timedelta

import pytest

from jiyi.cli.asking import full_id
from jiyi.clock import now
from jiyi.context import viewpoint
from jiyi.errors import InvalidInputError


@pytest.fixture
def propose(memory, agent):
    return lambda text, **details: memory.propose(text, agent=agent, **details).proposal


def facts(memory):
    return [fact.text for fact in memory.facts().facts]


@pytest.mark.usefixtures("either_way")
def test_proposals_are_listed_approved_reworded_and_rejected(jiyi, memory, propose):
    tea, bike, cat = map(propose, ["Drinks oolong", "Owns a tandem", "Has a cat"])
    listed = jiyi("review").out
    assert all(part in listed for part in (tea, "remember: Drinks oolong", "No words of the user"))
    assert "proposal  unconfirmed" in jiyi("search", "tandem").out
    assert "3 proposals" in jiyi("status").out
    assert "1 of 3" in jiyi("review", "-n", "1").out
    assert jiyi("review", "approve", tea[:6]) == (0, "Approved: 1.\n", "")
    assert jiyi("review", "approve", bike, "--text", "I own a unicycle", "--json").json["ids"]
    assert jiyi("review", "reject", cat[:6]) == (0, "Rejected: 1.\n", "")
    assert facts(memory) == ["Drinks oolong", "I own a unicycle"]
    assert jiyi("review").out == "No proposals.\n"
    assert "Has a cat" in jiyi("review", "list", "--state", "rejected").out
    assert jiyi("review", "approve", cat[:6]).code == 0


def test_a_shelved_proposal_is_left_out_of_all_but_can_be_named(jiyi, propose, monkeypatch):
    key = propose("Owns a tandem")
    monkeypatch.setattr(viewpoint, "now", lambda: now() + timedelta(days=15))
    assert "shelved" in jiyi("review", "--state", "shelved").out
    assert jiyi("review", "approve", "--all").out == "Approved: 0.\n"
    assert jiyi("review", "approve", key[:4]).out == "Approved: 1.\n"


def test_a_proposal_is_shown_to_its_last_word_and_cannot_drive_the_terminal(jiyi, propose):
    propose("likes \x1b[2J " + "long " * 70 + "walks")
    listed = jiyi("review").out
    assert "walks" in listed
    assert "\x1b" not in listed


def test_a_mistake_decides_nothing(jiyi, memory, propose):
    key = propose("Owns a tandem")
    for arguments, code in [
        ([], 2),
        ([key, "--all"], 2),
        (["--all", "--text", "other words"], 2),
        ([key, "--text", " "], 2),
        ([key, "nothing"], 1),
        ([key[:3]], 1),
        ([key, "--user", "ann"], 1),
    ]:
        assert jiyi("review", "approve", *arguments).code == code
    assert memory.proposals().total == 1
    assert jiyi("review", "reject", "--all", "--json").json == {"ids": [key]}


def test_a_prefix_must_name_one_id():
    items = [{"id": key} for key in ("abcd.1", "abcd.10", "abce.1")]
    assert [full_id(typed, items) for typed in ("abcd.1", "abce")] == ["abcd.1", "abce.1"]
    with pytest.raises(InvalidInputError, match=r"abcd\.1, abcd\.10"):
        full_id("abcd", items)


def test_approving_all_erases_only_what_was_shown_and_agreed_to(jiyi, memory, agent, propose):
    ids = [memory.turn(text, session=text).id for text in ("locker K-417", "gate code Z-9981")]
    for key in ids:
        memory.propose_forgetting([key], agent=agent)
    propose("Owns a tandem")
    unasked = jiyi("review", "approve", "--all", stdin=b"y\ny\n")
    assert "remember: Owns a tandem\nApproved: 1." in unasked.out
    assert "Erasures that still wait: 2" in unasked.err
    asked = jiyi("review", "approve", "--all", "--json", answers=["y", "n"])
    assert asked.err.index("Z-9981") < asked.err.index("for good?") < asked.err.index("K-417")
    assert asked.json == {"ids": ids[1:]}
    assert [hit.id for hit in memory.get(ids).hits] == ids[:1]


@pytest.mark.usefixtures("either_way")
def test_concerns_move_through_their_states(jiyi, memory, propose):
    assert jiyi("concerns").out == "No concerns.\n"
    (rent,) = memory.turn("Remind me to pay the rent tomorrow").captured
    visa = propose("Renew the visa", kind="promise")
    listed = jiyi("concerns").out
    assert listed.index(f"open  due {rent.due}") < listed.index("pending")
    assert jiyi("concerns", "set", rent.id[:6], "done").out == f"{rent.id} is now done.\n"
    assert jiyi("concerns", "set", visa[:6], "open", "--json").json["ids"]

    def states(*options):
        return [each["state"] for each in jiyi("concerns", *options, "--json").json["concerns"]]

    assert (states(), states("--state", "done")) == (["open"], ["done"])
    assert states("--all") == ["done", "open"]
    assert jiyi("concerns", "set", "nothing", "done").code == 1


@pytest.mark.usefixtures("either_way")
def test_the_owners_verdict_outranks_the_models(jiyi, memory, agent):
    (key,) = memory.judge("The cache is stale", "Old prices", "Fresh ones", agent=agent).ids
    listed = jiyi("judgements").out
    assert all(part in listed for part in ("no verdict", "Basis: Old prices", "if: Fresh ones"))
    assert jiyi("verdict", key[:6], "wrong").out == f"{key}  wrong, according to you\n"
    memory.verdict(key, "right", agent=agent)
    assert "wrong, according to you" in jiyi("judgements").out
