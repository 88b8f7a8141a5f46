"""Times as programs and people write them. One that could mean two days is never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser

from jiyi.exchange.sources.reading import DateOrder, UnusableError
from jiyi.locales import say

_NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?(?:[eE]\+?\d\d)?")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
#: Two of these show up any part of a date that was not given.
_BLANKS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
_RESPELLINGS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*[日号]?"), r"\1-\2-\3 "),
    (re.compile(r"\(?(?:星期|周)[一二三四五六日天]\)?"), " "),
    (re.compile(r"(\d)[时点](\d+)分?(?:(\d+)秒)?"), lambda x: f"{x[1]}:{x[2]}:{x[3] or 0}"),
    (re.compile(r"(?:上午|早上|凌晨)\s*([\d:]+)"), r"\1 AM"),
    (re.compile(r"(?:下午|晚上|中午)\s*([\d:]+)"), r"\1 PM"),
    # dateutil reads "GMT+8" the POSIX way, as eight hours behind.
    (re.compile(r"(?:GMT|UTC)(?=[+-]\d)"), ""),
    (re.compile(r"\([^()]*\)$"), ""),
]
_LONGEST = 80


def read_time(value: object, order: DateOrder | None = None) -> datetime:
    """Without a zone in `value` the result has none, and stands for this machine's time."""
    text = unicodedata.normalize("NFKC", str(value)).strip().lstrip("'")[:_LONGEST]
    try:
        if _NUMBER.fullmatch(text) and len(text) not in (8, 14):
            return _from_number(float(text.replace(",", ".")))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        readings = _readings(text, order)
    except UnusableError:
        raise
    except (ValueError, OverflowError, OSError):
        raise UnusableError(say("exchange.bad_time", value=text)) from None
    if len(readings) > 1:
        raise UnusableError(say("exchange.ambiguous_time", value=text))
    return readings.pop()


def order_shown_by(dates: Iterable[str]) -> DateOrder | None:
    """A 13th month among them shows how all are meant."""
    found = filter(None, map(_DAY_AND_MONTH.match, dates))
    shown = {(int(date[1]) > 12, int(date[2]) > 12) for date in found} - {(False, False)}
    return "dmy" if shown == {(True, False)} else "mdy" if shown == {(False, True)} else None


def _from_epoch(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def local_time(value: object) -> datetime:
    """For programs that log in UTC: "yesterday" was meant by the speaker's own clock."""
    moment = read_time(value)
    return moment.astimezone() if moment.utcoffset() == timedelta() else moment


def _from_number(number: float) -> datetime:
    if number < 100_000:  # a spreadsheet's count of days
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError
    while number > 1e11:  # milliseconds, or finer
        number /= 1000
    return _from_epoch(number)


def _readings(text: str, order: DateOrder | None) -> set[datetime]:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    orders: list[DateOrder] = [order] if order else ["dmy", "mdy"]
    if re.match(r"\d{4}", text):
        orders = ["ymd"]
    elif not order and re.match(r"\d\d[-/.]\d\d?[-/.]\d\d(?!\d)", text):
        orders.append("ymd")
    return {_parse(text, each) for each in orders}


def _parse(text: str, order: DateOrder) -> datetime:
    first, second = (
        parser.parse(
            text, default=blank, dayfirst=order == "dmy", yearfirst=order == "ymd", tzinfos=_zone
        )
        for blank in _BLANKS
    )
    if first != second:
        raise ValueError
    return first


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:  # CST is China's as much as Chicago's
        raise UnusableError(say("exchange.named_zone", name=name))
    return offset
