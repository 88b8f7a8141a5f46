"""One user's memory as a process holds it: a cache of the store, caught up by event number."""

import threading
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection

from jiyi.facts import Claim, Fact
from jiyi.mind.biographies import Biographies
from jiyi.mind.biography import CLAIMS_FORMAT, Telling
from jiyi.mind.filing import Filing
from jiyi.mind.importance import Marks
from jiyi.mind.places import Places
from jiyi.mind.rulings import apply_decisions
from jiyi.mind.shelf import SHELVED, Shelf
from jiyi.mind.silences import Silences
from jiyi.mind.spending import Spending
from jiyi.mind.states import States
from jiyi.search.index import Index
from jiyi.search.query import Query
from jiyi.search.vectors import Vectors
from jiyi.search.weights import KEYWORDS_ONLY, Weights, weights_for
from jiyi.store import decisions, derived, fingerprints, log, messages
from jiyi.store.decisions import session_key
from jiyi.store.derived import Derived
from jiyi.store.messages import Message
from jiyi.store.receipts import Receipt
from jiyi.store.uses import Use


class Mind:
    """Hold `lock` for every use, and call `catch_up` first."""

    def __init__(self, user: str, encoder: str | None) -> None:
        self.user = user
        self.lock = threading.RLock()
        self.encoder = encoder
        self.vectors_kind = derived.vectors_kind(encoder) if encoder else None
        #: Counted and noted, but not yet written: they are not worth a write each.
        self.unsaved_uses: dict[str, Use] = {}
        self.unsaved_receipts: list[Receipt] = []
        #: Something was erased, of which the write-ahead log may still hold a copy.
        self.needs_scrub = False
        self.reset()

    def reset(self) -> None:
        """Drop everything; the next `catch_up` reads it all again."""
        self.position: int | None = None
        self.index = Index()
        self.places = Places()
        self.biographies = Biographies(self.places)
        self.shelf = Shelf()
        self.states = States()
        self.silences = Silences()
        self.marks = Marks()
        self.spending = Spending()
        self._filed: dict[int, Filing] = {}
        #: Messages whose claims are stored but not yet folded. One that is older than the rest
        #: means folding everything again, which is too slow to do for each step of an import.
        self.deferred: list[int] = []
        #: Vectors that are searched already, but not yet written. If lost, they are made again.
        self.unsaved_vectors: dict[int, Derived] = {}
        self.secrets: frozenset[int] = frozenset()
        #: What other modules worked out from the facts. A decision or an erasure empties it.
        self.memo: dict[str, object] = {}

    def catch_up(self, connection: Connection) -> None:
        position, self.position = self.position, None  # a failure halfway forces a fresh start
        events = [] if position is None else log.after(connection, self.user, position)
        if position is None or any(event.kind == "rebuilt" for event in events):
            self.reset()
            self._load(connection)
            position = log.last_number(connection, self.user)
        else:
            for position, kind, subjects in events:  # noqa: B007
                self._replay(connection, kind, subjects)
        self.position = position

    def append(self, connection: Connection, kind: log.EventKind, subjects: Sequence[int]) -> None:
        """Log a change that this process makes, and applies to itself without reading it back."""
        assert self.position is not None
        self.position += 1
        log.append(connection, self.user, self.position, kind, subjects)

    def by_serial(self, connection: Connection, serials: Collection[int]) -> list[Message]:
        """Live records with their text, each in the workspace that has it now."""
        return list(map(self.places.placed, messages.by_serial(connection, serials)))

    def by_id(self, connection: Connection, ids: Collection[str]) -> list[Message]:
        return list(map(self.places.placed, messages.by_id(connection, self.user, ids)))

    def add_records(self, analysed: Sequence[tuple[Message, bytes]]) -> None:
        if self.places.moves:
            analysed = [(self.places.placed(message), data) for message, data in analysed]
        self.index.add(analysed)
        if self.index.holds_digests:
            digests = {each.id: each.serial for each, _ in analysed if each.kind == "digest"}
            self.spending.undistilled.update(digests)

    def shelve(self, records: Iterable[Message]) -> None:
        for record in records:
            if record.kind in SHELVED:
                self.shelf.add(self.places.placed(record))
                self.memo.clear()

    def add_claims(self, read: Iterable[tuple[Message, tuple[Claim, ...]]]) -> None:
        for message, claims in read:
            self.biographies.add(self.places.placed(message), Telling(claims))

    def fold_deferred(self, connection: Connection) -> None:
        if self.deferred:
            self._read_claims(connection, self.deferred)
            self.deferred = []
            self.index_facts()

    def add_vectors(self, encoded: Iterable[tuple[Message, Vectors]]) -> None:
        assert self.vectors_kind is not None
        rows = [
            Derived(message.serial, self.vectors_kind, vectors.tobytes())
            for message, vectors in encoded
        ]
        with self.lock:
            # A mind that must be read again will ask for its vectors again too.
            if rows and self.position is not None:
                self.index.add_vectors(rows)
                self.unsaved_vectors.update((row.message, row) for row in rows)

    def add_off_record(self, marks: Iterable[tuple[str, int]]) -> None:
        for session, at in marks:
            self.silences.mute(session_key(session), at)

    def erase(self, serials: Sequence[int]) -> None:
        for holder in (self.index, self.marks, self.shelf, self.spending, self.biographies):
            holder.erase(serials)
        self.memo.clear()

    def weights(self, query: Query) -> Weights:
        if self.encoder is None or query.vector is None:
            return weights_for(KEYWORDS_ONLY)
        return weights_for(self.encoder)

    def facts_of(self, message: Message) -> list[Fact]:
        """The facts that a message opened or reinforced."""
        return self.biographies.of(message).person.by_message.get(message.id, [])

    def index_facts(self) -> None:
        """Tell the index which passages gave facts. Call it before searching."""
        biographies = self.biographies
        for biography in biographies:
            for message_id, facts in biography.take_changes():
                message = biographies.sources.get(message_id)
                if message and biographies.is_home(biography, message_id):
                    self.refile(message, facts)

    def refile(self, message: Message, facts: list[Fact], *, was_reset: bool = False) -> None:
        """Set the importance and the reach of a message's passages."""
        filing = Filing.of(message, facts, self.marks, self.states)
        # Folding again touches every message, and changes what few of them are filed under.
        if was_reset or self._filed.get(message.serial) != filing:
            self._filed[message.serial] = filing
            filing.apply(self.index, message.serial)

    def _load(self, connection: Connection) -> None:
        self._replay(connection, "stored", None)
        self._replay(connection, "decided", None)
        self.index_facts()

    def _replay(
        self, connection: Connection, kind: log.EventKind, serials: list[int] | None
    ) -> None:
        """Read what an event changed. Without `serials`, read all of that kind."""
        if kind == "stored":
            self._read_records(connection, serials)
        if kind in ("stored", "read"):
            self._read_claims(connection, serials)
        if kind in ("stored", "embedded") and self.vectors_kind:
            for encoded in derived.stream(connection, self.user, self.vectors_kind, serials):
                self.index.add_vectors(encoded)
        if kind == "erased" and serials:
            self.erase(serials)
        if kind == "decided":
            apply_decisions(connection, self, decisions.load(connection, self.user, serials))

    def _read_records(self, connection: Connection, serials: list[int] | None) -> None:
        self.secrets = frozenset(fingerprints.load(connection, self.user))
        self.add_off_record(messages.off_record(connection, self.user, serials))
        for batch in messages.with_derived(connection, self.user, derived.ANALYSIS, serials):
            self.add_records(batch)
            shelved = [record.serial for record, _ in batch if record.kind in SHELVED]
            self.shelve(messages.by_serial(connection, shelved))

    def _read_claims(self, connection: Connection, serials: list[int] | None) -> None:
        for batch in messages.with_derived(connection, self.user, derived.CLAIMS, serials):
            self.add_claims(
                (message, CLAIMS_FORMAT.validate_json(data))
                for message, data in batch
                # Catching up reads today's rows, so an earlier event may have brought these.
                if not self.biographies.has_read(message.id)
            )
