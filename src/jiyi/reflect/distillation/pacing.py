"""When a model may be called again. It follows from the store, so a restart resets nothing."""

from jiyi.mind.spending import UNDER_WAY, Spending

#: The calls that one batch may cost before a long pause.
_CALLS_PER_ROUND = 3
#: Another try at once would end the same way.
_HOPELESS = ("refused",)
_FIRST_PAUSE_SECONDS = 600
_LONGEST_PAUSE_SECONDS = 6 * 3600
_GRACE_SECONDS = 5
_MICROS = 1_000_000


def cause_of(choice: str) -> str:
    return choice.partition(":")[0]


def is_under_way(spending: Spending, at: int, timeout_s: int) -> bool:
    last = spending.failures[-1] if spending.failures else None
    return bool(last and last.choice == UNDER_WAY and 0 <= at - last.at < _lease(timeout_s))


def is_round_over(spending: Spending) -> bool:
    """Whether the failures so far call for a long pause."""
    failures = spending.failures
    is_hopeless = bool(failures) and cause_of(failures[-1].choice) in _HOPELESS
    return is_hopeless or (bool(failures) and len(failures) % _CALLS_PER_ROUND == 0)


def next_try(spending: Spending, timeout_s: int) -> int:
    """The earliest time, in microseconds. A failure's choice is its cause and any Retry-After."""
    if not spending.failures:
        return 0
    last, count = spending.failures[-1], len(spending.failures)
    cause, _, asked = last.choice.partition(":")
    rounds, calls = divmod(count, _CALLS_PER_ROUND)
    if cause in _HOPELESS:
        rounds, calls = count, 0
    pause = calls or min(_FIRST_PAUSE_SECONDS * 2 ** min(rounds - 1, 10), _LONGEST_PAUSE_SECONDS)
    lease = _lease(timeout_s) if cause == UNDER_WAY else 0
    return last.at + max(lease, max(pause, int(asked or 0)) * _MICROS)


def _lease(timeout_s: int) -> int:
    return (timeout_s + _GRACE_SECONDS) * _MICROS
