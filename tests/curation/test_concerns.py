from datetime import timedelta

import pytest

from jiyi.clock import now
from tests.chat import Chat, first_id
from tests.support import given

STATES = ["pending", "open", "done", "dropped", "cooled"]
PROMISE = "Remind me to call the dentist tomorrow"


def states(memory):
    return [each.state for each in memory.concerns(states=STATES).concerns]


def ago(days):
    return now() - timedelta(days=days)


def test_the_users_promise_opens_one_and_the_models_waits(memory, chat):
    chat.say(PROMISE)
    pending = first_id(chat.use("remember", text="Chase the visa", due="2099-01-01"))
    assert states(memory) == ["open", "pending"]
    assert "visa" not in given(Chat(memory).say("hello"))
    memory.set_concern(pending, "open")
    assert "due 2099-01-01" in given(Chat(memory).say("hello"))


@pytest.mark.parametrize("state", ["done", "dropped"])
def test_only_the_owner_closes_one_and_may_open_it_again(memory, chat, state):
    (promise,) = chat.say(PROMISE).captured
    proposal = first_id(chat.use("update", id=promise.id, state=state))
    assert states(memory) == ["open"]
    memory.approve([proposal])
    assert (states(memory), memory.facts().facts) == ([state], [])
    memory.set_concern(promise.id, "open")
    assert states(memory) == ["open"]


@pytest.mark.parametrize(
    ("words", "state"),
    [("I already called the dentist", "done"), ("cancel the dentist reminder", "dropped")],
)
def test_the_users_own_word_closes_one(memory, chat, words, state):
    chat.say(PROMISE)
    chat.say(words)
    assert states(memory) == [state]


@pytest.mark.parametrize("in_a_new_conversation", [True, False])
def test_a_due_one_surfaces_once(memory, chat, in_a_new_conversation):
    chat.say("I live in Leeds", at=ago(3))
    long_running = Chat(memory)
    long_running.say("hello", at=ago(2))
    chat.say(PROMISE, at=ago(1))
    assert "Due now" not in given(long_running.say("ok", at=ago(1)))
    first = Chat(memory) if in_a_new_conversation else long_running
    assert given(first.say("ok")).count("dentist") == 1
    assert "Due now" not in given(first.say("ok")) + given(Chat(memory).say("ok"))
    assert states(memory) == ["open"]


def test_due_now_is_said_when_it_is(memory, chat):
    chat.say(PROMISE, at=ago(1))
    assert "Due now" in given(Chat(memory).say("ok"))


@pytest.mark.parametrize(
    ("text", "days", "state"),
    [
        (PROMISE, 30, "open"),
        (PROMISE, 33, "cooled"),
        ("Remind me to fix my bike", 89, "open"),
        ("Remind me to fix my bike", 92, "cooled"),
    ],
)
def test_a_stale_one_cools_and_is_not_closed(memory, chat, text, days, state):
    (promise,) = chat.say(text, at=ago(days)).captured
    assert (states(memory), len(memory.facts().facts)) == ([state], 1)
    assert bool(memory.profile(workspace="shop").text) == (state == "open")
    memory.set_concern(promise.id, "open")
    assert states(memory) == ["open"]
