"""Failures, the daily cap, and an OpenAI-compatible endpoint."""

import json
import time
from datetime import timedelta

import pytest

from jiyi import Memory, clock
from jiyi.errors import DisabledError
from tests.chat import Chat
from tests.reflect.scripted import FILLER, completion, distil, endpoint, lend, talk
from tests.support import eventually, files_holding, texts

SEASICK = "I get seasick on ferries"
GOOD = json.dumps({"facts": [{"quote": SEASICK}]})


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock of distillation on."""
    ahead = [timedelta()]
    for module in ("reflect.distillation.desk", "operations.reflection"):
        monkeypatch.setattr(f"jiyi.{module}.now", lambda: clock.now() + ahead[0])

    def move(**span):
        ahead[0] += timedelta(**span)

    return move


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f"Here are the {{facts}}: {GOOD} Done.",
        f"<think>{{hm}}</think>{GOOD}",
    ],
)
def test_a_fence_or_a_remark_around_the_answer_costs_no_second_call(memory, text):
    talk(Chat(memory), SEASICK)
    distil(memory, None, text=text)
    assert (texts(memory.facts().facts), memory.distillation().calls_today) == ([SEASICK], 1)


@pytest.mark.parametrize(
    ("answer", "cause", "calls"),
    [
        ({"text": GOOD[:-9], "failure": "cut_off"}, "cut_off", 3),
        ({"text": " "}, "empty", 3),
        ({"text": GOOD[:-9]}, "malformed", 3),
        ({"text": '{"error": "busy"}'}, "malformed", 3),
        ({"failure": "timeout"}, "timeout", 3),
        ({"failure": "rate_limited"}, "rate_limited", 3),
        ({"failure": "refused"}, "refused", 1),
    ],
)
def test_failures_cost_three_calls_then_pause_and_lose_nothing(home, wait, answer, cause, calls):
    with Memory(home, distill_every=1) as memory:
        talk(Chat(memory), SEASICK)
    for _ in range(8):  # a restart must not start the count again
        with Memory(home, distill_every=1) as memory:
            lend(memory, **answer)
            standing = memory.distillation()
        wait(seconds=30)
    assert (standing.calls_today, standing.state, standing.last_failure) == (
        calls,
        "backing_off",
        cause,
    )
    wait(minutes=10)
    with Memory(home, distill_every=1) as memory:
        lend(memory, text=GOOD)
        assert (texts(memory.facts().facts), memory.distillation().last_failure) == (
            [SEASICK],
            None,
        )


def test_a_provider_is_given_the_time_that_it_asks_for(memory, wait):
    talk(Chat(memory), SEASICK)
    distil(memory, None, failure="rate_limited", retry_after_s=90)
    wait(seconds=80)
    assert lend(memory) is None
    wait(seconds=20)
    assert lend(memory)


def test_a_job_is_handed_out_once_until_its_time_is_up(memory, wait):
    talk(Chat(memory), SEASICK)
    memory.distill()
    abandoned = memory.next_job().job
    assert (memory.next_job().job, memory.distillation().state) == (None, "running")
    wait(seconds=130)
    assert lend(memory, text="{}")
    assert memory.finish_job(abandoned.id, {"text": GOOD}).ids == []


def test_a_batch_that_is_cut_off_is_halved(memory, wait):
    talk(Chat(memory), *(f"question {number}" for number in range(8)))
    sizes = []
    for _ in range(3):
        sizes.append(lend(memory, failure="cut_off").prompt.count(FILLER))
        wait(seconds=5)
    assert sizes == [8, 4, 2]


def test_turns_that_no_answer_ever_fits_are_set_aside(memory, wait):
    talk(Chat(memory), "poison")
    memory.distill()
    for _ in range(12):
        lend(memory, text="no")
        wait(hours=1)
    assert [item.stage for item in memory.status().set_aside] == ["distilling"]
    talk(Chat(memory), SEASICK)
    assert "poison" not in distil(memory, None, text=GOOD).prompt


def test_the_daily_cap_holds_and_the_rest_waits_for_tomorrow(memory, wait):
    memory.configure({"llm_daily_tokens": 12_000})
    chat = Chat(memory)
    for number in range(200):
        talk(chat, f"question {number}")
        lend(memory, text="{}", tokens=2000)
    standing, status = memory.distillation(), memory.status()
    assert (standing.state, standing.calls_today, standing.waiting) == ("capped", 5, 160)
    assert status.tokens_spent_today == 10_000 <= status.daily_tokens
    wait(days=1)
    assert lend(memory)


def test_switched_off_nothing_is_asked(memory):
    memory.configure({"distill": False, "distill_every": 1})
    talk(Chat(memory), SEASICK)
    assert (lend(memory), memory.distillation().state) == (None, "off")
    with pytest.raises(DisabledError):
        memory.distill()


def test_without_a_host_or_an_endpoint_it_says_so(memory):
    talk(Chat(memory), SEASICK)
    assert memory.distill(wait_s=30).state == "no_model"


def test_an_endpoint_is_called_by_itself_and_its_key_is_never_shown(home):
    with endpoint(lambda _: completion(GOOD)) as (url, requests), Memory(home) as memory:
        shown = memory.configure({"llm_url": url, "llm_model": "small", "llm_key": "sk-made-up"})
        memory.set_workspace("vault", "sealed")
        talk(Chat(memory, "vault"), "the launch is in Zanzibar")
        talk(Chat(memory), SEASICK, *"abcdefg")
        eventually(lambda: memory.facts().facts)
        assert (memory.next_job().job, memory.distill(wait_s=30).tokens_today) == (None, 321)
    (request,) = requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", "Bearer sk-made-up")
    assert (request["model"], "Zanzibar" in str(request)) == ("small", False)
    assert ("sk-made-up" in repr(shown), files_holding(home, "sk-made-up")) == (
        False,
        ["settings.json"],
    )


def test_a_request_cannot_name_an_endpoint(memory):
    assert memory.settings.for_host({"llm_url": "http://127.0.0.1:1"}).llm_url == ""


def slow(_body):
    time.sleep(1.5)
    return completion(GOOD)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda _: (429, {}, {"Retry-After": "500"}), "rate_limited"),
        (lambda _: (401, {}, {}), "refused"),
        (lambda _: (503, {}, {}), "unreachable"),
        (lambda _: (200, {"choices": []}, {}), "malformed"),
        (lambda _: completion(None), "empty"),
        (lambda _: completion(GOOD, "length"), "cut_off"),
        (slow, "timeout"),
    ],
)
def test_each_failure_of_an_endpoint_is_named(home, answer, cause):
    with endpoint(answer) as (url, _), Memory(home, llm_url=url, llm_timeout_s=1) as memory:
        talk(Chat(memory), SEASICK)
        memory.distill()
        assert eventually(lambda: memory.distillation().last_failure) == cause
        assert (memory.facts().facts, memory.distillation().waiting) == ([], 1)


def test_a_model_that_refuses_holds_up_no_other(memory):
    chat = Chat(memory)
    talk(chat, SEASICK)
    chat.turn("hello", FILLER, provider="gone")
    assert distil(memory, None, failure="refused").provider == "gone"
    assert lend(memory, text=GOOD).provider == "acme"
    assert lend(memory, failure="refused").provider == "gone"
    assert lend(memory) is None


def test_digests_that_nobody_may_take_hide_no_older_ones(memory):
    memory.set_workspace("vault", "sealed")
    talk(Chat(memory), SEASICK)
    talk(Chat(memory, "vault"), *map(str, range(70)))
    assert SEASICK in distil(memory, {}).prompt
