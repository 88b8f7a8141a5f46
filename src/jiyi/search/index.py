"""One user's passages, with their words, their vectors and their place in a conversation."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from jiyi.clock import MICROS_PER_DAY
from jiyi.search import analysis
from jiyi.search.arrays import Floats, Mask, Rows, with_room
from jiyi.search.keywords import KeywordIndex
from jiyi.search.vectors import VectorIndex, from_bytes
from jiyi.store.derived import Derived
from jiyi.store.messages import Message, RecordKind

#: Row 0 holds no passage. It stands for a neighbour that does not exist, and matches nothing.
NOBODY = 0

# The values of `reach` that are not a workspace's number.
ERASED, EVERYWHERE, OWN_SESSION, HIDDEN = 0, -1, -2, -3

#: The number of each kind of record, in the column `kind`.
KINDS: dict[str, int] = {kind: number for number, kind in enumerate(get_args(RecordKind))}
#: These are given by their own rules or not at all, and never because they match a message.
_NEVER_RECALLED = ("proposal", "judgement", "project", "persona", "dream")

_FIRST_DAY_OF_1970 = 719_163
_USUAL_BYTES = 150

#: What a passage takes from its message.
_PLACE = np.dtype(
    [
        ("at", "i8"),
        ("workspace", "i4"),
        ("speaker", "i4"),
        ("assistant", "?"),
        ("confined", "?"),
        ("unrecalled", "?"),
    ]
)


class Numbering(dict[str | None, int]):
    """Numbers names from 1 as they appear. None is 0."""

    def __init__(self) -> None:
        super().__init__({None: 0})

    def __missing__(self, name: str | None) -> int:
        self[name] = len(self)
        return self[name]


class Index:
    """Columns with a row per passage, in order of arrival. Only the first `size` are in use."""

    def __init__(self) -> None:
        self.size = 1
        self.holds_digests = False
        self.keywords = KeywordIndex()
        self.vectors = VectorIndex()
        self.vectors.reserve(1)
        self.sessions, self.workspaces, self.speakers = Numbering(), Numbering(), Numbering()
        self.tagged: dict[str, list[int]] = {}
        self.passage = np.zeros(1, analysis.PASSAGE)
        self.place = np.zeros(1, _PLACE)
        self.serial = np.zeros(1, np.int64)
        self.session = np.zeros(1, np.int32)
        self.kind = np.zeros(1, np.uint8)
        self.reach = np.zeros(1, np.int32)
        self.archived = np.zeros(1, np.bool_)
        #: The speaker's day on which it was said, and the first day that it speaks of.
        self.day = np.zeros(1, np.int32)
        self.spoken_of = np.zeros(1, np.int32)
        #: What a match of its words is worth: less in a long passage, or in a mere question.
        self.promise = np.zeros(1, np.float32)
        #: The share of its terms that only repeat the two passages before it.
        self.echo = np.zeros(1, np.float32)
        self.before = np.zeros(1, np.int32)
        self.after = np.zeros(1, np.int32)
        #: Set by whoever knows the facts: the importance of the best one that a passage gave.
        self.importance = np.zeros(1, np.int8)
        self._bits = np.zeros(1, np.uint64)
        self._scores = np.zeros(1, np.float32)
        self._last_of_session: dict[int, tuple[int, int]] = {}

    def add(self, analysed: Sequence[tuple[Message, bytes]]) -> None:
        """Add messages, in order of their serials, each with its packed analysis."""
        messages = [message for message, _ in analysed]
        counts, passages, terms = analysis.unpack([data for _, data in analysed])
        new = slice(self.size, self.size + len(passages))
        self._reserve(new.stop)
        self.size = new.stop

        owner = np.arange(len(messages)).repeat(counts)
        self.passage[new] = passages
        self.place[new] = np.array([self._place_of(message) for message in messages], _PLACE)[owner]
        filing = np.array([self._filing_of(message) for message in messages])[owner]
        self.serial[new], self.session[new], self.kind[new], self.day[new] = filing.T
        self.holds_digests = self.holds_digests or KINDS["digest"] in filing[:, 2]
        self.spoken_of[new] = passages["first_day"]
        dilution = 0.75 + passages["bytes"] / _USUAL_BYTES * 0.25
        self.promise[new] = np.where(passages["only_asks"], 0.6, 1) / dilution
        self.reset_reach(new)
        self._link(new)
        echoes = self.keywords.add(terms, np.arange(new.start, new.stop).repeat(passages["terms"]))
        echoed = np.bincount(echoes - new.start, minlength=len(passages))
        self.echo[new] = echoed / np.maximum(passages["terms"], 1) * (self.before[new] != NOBODY)
        for message in messages:
            for tag in message.tags.split("\n") if message.tags else ():
                self.tagged.setdefault(tag, []).append(message.serial)

    def add_vectors(self, encoded: Sequence[Derived]) -> None:
        rows = self.rows_of([each.message for each in encoded])
        vectors = from_bytes(b"".join(each.data for each in encoded))
        if len(rows) == len(vectors):  # otherwise one was erased while they were being made
            self.vectors.put(rows, vectors)

    def reset_reach(self, rows: Rows | slice, *, despite_archive: bool = False) -> None:
        """Give these rows the reach that they have by themselves, whatever it was."""
        place = self.place[rows]
        reach = place["workspace"].copy()
        reach[(reach == 0) | self.passage["travels"][rows]] = EVERYWHERE
        reach[place["confined"]] = OWN_SESSION
        reach[place["unrecalled"] | (self.archived[rows] & (not despite_archive))] = HIDDEN
        self.reach[rows] = reach

    def move(self, renamed: Callable[[str], str], until: int) -> None:
        """File under new workspaces what was said up to a time."""
        numbers = np.array(
            [self.workspaces[key and renamed(key)] for key in list(self.workspaces)], np.int32
        )
        place, reach = self.place[: self.size], self.reach[: self.size]
        rows = np.flatnonzero(place["at"] <= until)
        place["workspace"][rows] = numbers[place["workspace"][rows]]
        local = rows[reach[rows] > 0]
        reach[local] = place["workspace"][local]

    def erase(self, serials: Sequence[int]) -> None:
        rows = self.rows_of(serials)
        self.reach[rows] = ERASED
        self.importance[rows] = 0
        self._relink(self.session[rows])

    def rows_of(self, serials: Sequence[int]) -> Rows:
        """The rows of these messages' passages, in the same order."""
        known = self.serial[: self.size]
        firsts = known.searchsorted(serials)
        counts = known.searchsorted(serials, "right") - firsts
        starts = counts.cumsum() - counts
        rows: Rows = np.arange(counts.sum()) + (firsts - starts).repeat(counts)
        return rows

    def first_rows(self, serials: Sequence[int]) -> Rows:
        rows: Rows = self.serial[: self.size].searchsorted(serials)
        return rows

    def live(self) -> Mask:
        mask: Mask = self.reach[: self.size] != ERASED
        return mask

    def findable(self) -> Mask:
        mask: Mask = self.live() & (self.reach[: self.size] != HIDDEN)
        return mask

    def of_kind(self, *kinds: str) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        for kind in kinds:
            mask |= self.kind[: self.size] == KINDS[kind]
        return mask

    def said_in(self, is_chosen: Callable[[str | None], bool]) -> Mask:
        """The passages of the chosen workspaces, however far they reach."""
        chosen = np.array([is_chosen(key) for key in self.workspaces])
        mask: Mask = chosen[self.place["workspace"][: self.size]]
        return mask

    def openings(self) -> Mask:
        """The first passage of each live record."""
        mask: Mask = self.live() & (self.passage["start"][: self.size] == 0)
        return mask

    def in_session(self, session: str) -> Mask:
        mask: Mask = self.session[: self.size] == self.sessions.get(session, -1)
        return mask

    def reaching(self, workspaces: Iterable[str]) -> Mask:
        """The passages that reach everywhere, or belong to one of these workspaces."""
        reach = self.reach[: self.size]
        mask: Mask = reach == EVERYWHERE
        for workspace in workspaces:
            if workspace in self.workspaces:
                mask |= reach == self.workspaces[workspace]
        return mask

    def spoken_by(self, speakers: Iterable[str], rows: Rows | None = None) -> Mask:
        """Which passages, of all or of `rows`, these speakers said."""
        numbers = self.place["speaker"][slice(self.size) if rows is None else rows]
        mask = np.zeros(len(numbers), np.bool_)
        for name in speakers:
            mask |= numbers == self.speakers.get(name, -1)
        return mask

    def clean_slates(self) -> tuple[NDArray[np.uint64], Floats]:
        """Zeroed space for one query. Fresh memory would cost more than the search itself."""
        bits, scores = self._bits[: self.size], self._scores[: self.size]
        bits.fill(0)
        scores.fill(0)
        return bits, scores

    def _reserve(self, size: int) -> None:
        self.vectors.reserve(size)
        if size <= len(self.serial):
            return
        for name, column in vars(self).items():
            if isinstance(column, np.ndarray):
                setattr(self, name, with_room(column, size))

    def _place_of(self, message: Message) -> tuple[int, int, int, bool, bool, bool]:
        workspace, speaker = self.workspaces[message.workspace], self.speakers[message.speaker]
        by_assistant, unrecalled = message.role == "assistant", message.kind in _NEVER_RECALLED
        return message.at, workspace, speaker, by_assistant, message.confined, unrecalled

    def _filing_of(self, message: Message) -> tuple[int, int, int, int]:
        local_time = message.at + message.utc_offset * 1_000_000
        return (
            message.serial,
            self.sessions[message.session],
            KINDS[message.kind],
            local_time // MICROS_PER_DAY + _FIRST_DAY_OF_1970,
        )

    def _link(self, new: slice) -> None:
        """Chain each new passage of a conversation to the last one of its session."""
        spoken = np.flatnonzero(self.kind[new] == KINDS["message"]) + new.start
        rows, sessions = spoken.tolist(), self.session[spoken].tolist()
        times = self.place["at"][spoken].tolist()
        befores, disordered = [], []
        for row, session, at in zip(rows, sessions, times, strict=True):
            last, last_at = self._last_of_session.get(session, (NOBODY, at))
            befores.append(last)
            self._last_of_session[session] = (row, at)
            if at < last_at:
                disordered.append(session)
        self.before[spoken] = befores
        self.after[befores] = rows
        self.after[NOBODY] = NOBODY
        if disordered:
            self._relink(np.array(disordered))

    def _relink(self, sessions: NDArray[np.int32]) -> None:
        """Chain these sessions afresh, by time and without their erased passages."""
        spoken = self.live() & self.of_kind("message")
        rows = np.flatnonzero(np.isin(self.session[: self.size], sessions) & spoken)
        rows = rows[np.lexsort((self.place["at"][rows], self.session[rows]))]
        joined = self.session[rows[:-1]] == self.session[rows[1:]]
        self.before[rows] = self.after[rows] = NOBODY
        self.before[rows[1:][joined]] = rows[:-1][joined]
        self.after[rows[:-1][joined]] = rows[1:][joined]
        for session in set(sessions.tolist()):
            self._last_of_session.pop(session, None)
        for row in rows[self.after[rows] == NOBODY].tolist():
            self._last_of_session[int(self.session[row])] = (row, int(self.place["at"][row]))
