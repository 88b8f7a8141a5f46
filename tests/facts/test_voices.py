"""Guests, role-play and announced quotations."""

from datetime import timedelta

import pytest

from tests.facts.talk import START, Talk


@pytest.mark.parametrize(
    ("arrival", "remark", "back"),
    [("我是他同事", "我不吃辣", "我回来了"), ("this is her brother", "I hate jazz", "ok I'm back")],
)
def test_a_guests_statements_are_held_until_the_owner_is_back(arrival, remark, back):
    talk = Talk(arrival, remark, back, "I live in Leeds")
    assert talk.values == ["Leeds"]
    assert list(talk.person.held) == ["m1"]
    assert (talk.question.reason, talk.question.words) == ("guest", remark)
    minutes = [talk.person.voices.is_guest("s", START + timedelta(minutes=n)) for n in range(5)]
    assert minutes == [False, True, True, False, False]


def test_suspicion_ends_after_thirty_minutes_and_merges_nothing():
    talk = Talk("我是他同事", "我不吃辣")
    talk.say("我住在南京", minutes=29)
    assert talk.values == ["南京"]


def test_suspicion_is_confined_to_its_session():
    talk = Talk("我是他同事")
    talk.say("我住在南京", session="other")
    assert talk.values == ["南京"]


@pytest.mark.parametrize(("choice", "values"), [("adopt", ["辣"]), ("dismiss", [])])
def test_the_owner_adopts_or_dismisses_what_a_guest_said(choice, values):
    talk = Talk("我是他同事，我不吃辣")
    talk.settle(choice)
    assert (talk.values, talk.person.held) == (values, {})


def test_a_plain_rename_is_just_a_rename():
    talk = Talk("叫我小满", "叫我满哥")
    assert talk.values == ["满哥"]
    assert not talk.person.voices.is_guest("s", talk.now)


@pytest.mark.parametrize(
    "announcement",
    ["next msg is a review", "I'll send a forum post, is it rude", "帮我顺一下孩子同学的作文"],
)
def test_an_announced_quotation_covers_one_message(announcement):
    assert Talk(announcement, "I hate touchscreens", "I love jazz").values == ["jazz"]


def test_role_play_lasts_until_it_is_ended():
    talk = Talk("lets roleplay", "My name is Vex", "I hate orcs", "end the roleplay", "call me Jo")
    assert talk.values == ["Jo"]
