"""Questions and grades, over the capture corpus and over generated facts."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiyi.facts import Fact
from jiyi.reflect.quiz.cues import GAP
from jiyi.reflect.quiz.grading import grade
from jiyi.reflect.quiz.questions import question_for
from jiyi.reflect.quiz.tokens import tokens_in, units_in
from jiyi.text.normal import fold
from tests.support import day

CORPUS = Path(__file__).parent.parent / "facts" / "capture.jsonl"
EMPTY_ANSWERS = [
    "",
    "Something is wrong.",
    "It looks like one detail was changed: that is not right.",
    "The number, the date or the name is incorrect",
    "I don't know",
    "love hate like dislike",
    "不对，有一处细节被改了",
    "数字或者日期有问题",
    "喜欢 讨厌",
    " ".join(map(str, range(500))),
]


def fact_of(text, value=None, kind="anchor", **fields):
    return Fact("0123456789abcdef.0", kind, value or text, text, day(1), [], 3, **fields)


def questions_on(fact, rounds=8):
    return [question_for(fact, number) for number in range(rounds)]


def of_kind(kind, fact, expected):
    found = (x for x in questions_on(fact, 40) if (x.kind, x.expected) == (kind, expected))
    return next(found)


@pytest.fixture(scope="module")
def questions(shared_memory):
    facts = []
    for case in map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines()):
        if case["facts"]:
            said = [{"text": text, "at": day(1, n)} for n, text in enumerate(case["say"])]
            shared_memory.ingest(said, user=case["id"])
            shared_memory.facts(user=case["id"])
            with shared_memory._looking(case["id"]) as owner:
                facts += owner.viewpoint.facts()
    assert len(facts) > 200
    return [question for fact in facts for question in questions_on(fact)]


def check(question):
    """What must hold of any question."""
    text = question.fact.text
    assert question.expected in text
    assert grade(question, text) == 1
    assert grade(question, question.text) == 0
    if not question.polarity:
        assert grade(question, question.expected) == 1
        assert question.wanted.isdisjoint(units_in(question.text))
    if question.kind == "change":
        check_one_detail_differs(question)


def check_one_detail_differs(question):
    text, true = question.fact.text, question.expected
    assert fold(question.text) != fold(text)
    places = [found.start() for found in re.finditer(f"(?={re.escape(true)})", text)]
    around = [(text[:place], text[place + len(true) :]) for place in places]
    assert any(question.text.startswith(a) and question.text.endswith(b) for a, b in around)
    is_one = len(tokens_in(true)) == 1 or fold(true) == fold(question.fact.value)
    assert is_one or question.polarity


def test_each_question_on_the_corpus_is_sound(questions):
    for question in questions:
        check(question)
    assert {(x.kind, x.language) for x in questions} == {
        (kind, language) for kind in ("recall", "change") for language in ("en", "zh")
    }


def test_no_cue_on_the_corpus_holds_its_answer_and_each_says_something(questions):
    for question in (each for each in questions if each.kind == "recall"):
        answer = rf"(?<![a-z\d]){re.escape(fold(question.expected))}(?![a-z\d])"
        assert not re.search(answer, fold(question.text))
        assert question.text.replace(GAP, "").strip()


@pytest.mark.parametrize("answer", EMPTY_ANSWERS, ids=lambda answer: answer[:20])
def test_an_answer_that_knows_nothing_never_passes(questions, answer):
    assert [each.text for each in questions[::3] if grade(each, answer) >= 0.6] == []


def test_health_is_never_altered(questions):
    assert {each.kind for each in questions if each.fact.health} == {"recall"}


WORDS = """
I my the is not love hate a Rafa rafa's Monday Nov three one 3rd 0 07 31 250 1,200 62.50 B2-117
9:30 flake8 src/app.py [secret] $ , . - 🙂 é 我 的 喜欢 不 讨厌 咖啡 周一 一 二 十 层 青鸾
結論 ８４ ，
"""
PIECES = st.sampled_from(WORDS.split())
TEXTS = st.lists(st.tuples(PIECES, st.sampled_from([" ", " ", ""])), min_size=1, max_size=10).map(
    lambda pairs: "".join(map("".join, pairs)).strip()
)


@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["anchor", "name", "debt", "preference"]))
def test_each_question_on_any_fact_is_sound(before, value, after, kind):
    fact = fact_of(f"{before} {value} {after}", value, kind, slot=kind, polarity="like")
    for question in questions_on(fact, 4):
        check(question)


@given(st.text(min_size=1, max_size=30).filter(str.strip), st.text(max_size=30))
def test_any_text_can_be_asked_and_any_answer_graded(text, answer):
    for question in questions_on(fact_of(text), 2):
        assert 0 <= grade(question, answer) <= 1


DEBT = fact_of("I owe Rafa $1,200.50", "Rafa", "debt", slot="debt")
CITY = fact_of("I live in Duluth", "Duluth", "identity", slot="home")
BIRTHDAY = fact_of("my birthday is Nov 4th", "Nov 4th", "identity", slot="birthday")


@pytest.mark.parametrize(
    ("fact", "expected", "right", "wrong"),
    [
        (CITY, "Duluth", ["duluth.", "I think the user lives in Duluth"], ["Duluth or Cork"]),
        (CITY, "Duluth", ["Duluth, Minnesota"], ["Cork Leeds Duluth Boise Porto"]),
        (DEBT, "1,200.50", ["1200.5 dollars", "１２００.５"], ["1200", "900, 1200.50", "11200.50"]),
        (BIRTHDAY, "Nov 4th", ["4 November", "11月4日"], ["Nov 5th", "November"]),
        (fact_of("缩进都用4个空格"), "4", ["四个", "应该是 4 个空格"], ["两个", "2或4", "14"]),
        (fact_of("例会固定在周一"), "周一", ["星期一"], ["周三"]),
        (fact_of("我對盤尼西林過敏", "盤尼西林", "preference"), "盤尼西林", ["盘尼西林"], ["西林"]),
    ],
)
def test_an_answer_may_be_put_in_other_words_but_not_spread_over_guesses(
    fact, expected, right, wrong
):
    question = of_kind("recall", fact, expected)
    assert [answer for answer in right if grade(question, answer) < 0.8] == []
    assert [answer for answer in wrong if grade(question, answer) >= 0.6] == []


@pytest.mark.parametrize(
    ("text", "value", "expected", "right", "wrong"),
    [
        ("cant stand olives", "olives", "cant stand", "They don't like olives", "They love olives"),
        ("我不吃茼蒿", "茼蒿", "不吃", "用户不喜欢茼蒿", "用户爱吃茼蒿"),
    ],
)
def test_a_reversed_taste_is_put_right_in_any_words(text, value, expected, right, wrong):
    fact = fact_of(text, value, "preference", polarity="dislike")
    question = of_kind("change", fact, expected)
    assert (grade(question, right), grade(question, wrong)) == (1, 0)


def test_a_date_that_is_altered_is_still_a_date():
    for question in questions_on(fact_of("the lease ends on 12/31"), 60):
        if question.kind == "change":
            month, day_number = map(int, question.text.split()[-1].split("/"))
            assert (month <= 12, day_number <= 31) == (True, True)


def test_a_repeat_of_the_answer_is_hidden_too():
    questions = questions_on(fact_of("the port is 8471, yes 8471"))
    assert [each.text for each in questions if "8471" in each.text] == []


@pytest.mark.parametrize("text", ["去領護照", "寄合同", "续域名"])
def test_a_chinese_cue_does_not_end_in_half_a_word(text):
    assert {each.expected for each in questions_on(fact_of(text))} == {text[-2:]}


def test_the_mask_of_a_secret_is_never_asked_for():
    questions = questions_on(fact_of("the router password is [secret]"))
    assert {each.expected for each in questions} == {"password"}


@pytest.mark.parametrize(
    "fact",
    [fact_of("Also call me Al", "Al", "name", slot="name"), fact_of("会议室在3rd楼")],
    ids=["a value inside another word", "an ordinal before Chinese"],
)
def test_a_detail_is_whole_words(fact):
    for question in questions_on(fact):
        check(question)
        assert question.expected in ("Al", "3rd")
        assert question.kind == "recall" or question.text.startswith(fact.text[:4])
