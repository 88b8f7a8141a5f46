"""What came of an export, an import or a move from another plugin."""

from dataclasses import dataclass
from typing import Literal

ExportFormat = Literal["jsonl", "json", "markdown", "csv"]
PredecessorName = Literal["xujie-memory", "dsh-memsys", "dsh-memnexus"]
ImportFormat = Literal[
    "jiyi",
    "notes",
    "csv",
    "json",
    "dsh",
    "claude-code",
    "chatgpt",
    "deepseek",
    "xujie-memory",
    "dsh-memsys",
    "dsh-memnexus",
]
#: Nothing is stored until all has been read and checked.
Stage = Literal["idle", "reading", "checking", "storing", "writing"]


@dataclass(frozen=True, slots=True)
class Exported:
    path: str
    records: int


@dataclass(frozen=True, slots=True)
class Imported:
    """What an import did or, in a dry run, would do."""

    path: str
    format: ImportFormat
    dry_run: bool
    #: The new records, by kind: `message`, `statement`, `proposal`, `persona` and so on.
    added: dict[str, int]
    #: The records that were here already.
    known: int
    #: Those kept out because they were forgotten, or rest on something that was.
    forgotten: int
    #: Those kept out because their folder is off, or they were paused or off the record.
    withheld: int
    #: The new records from which a secret was removed.
    masked: int
    #: The records that were here and had to go: replaced, or forgotten according to the file.
    removed: int
    #: For people: what was left out or not understood, and why.
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Progress:
    """Of one stage, counted in records. The stage is `idle` before a job and after it."""

    stage: Stage
    done: int
    total: int | None


@dataclass(frozen=True, slots=True)
class Offered:
    """How many of a file's facts wait for the owner, were known, or had been turned down."""

    waiting: int
    known: int
    rejected: int


@dataclass(frozen=True, slots=True)
class Predecessor:
    """Another memory plugin, of which DSH has the code or this machine has a store."""

    name: PredecessorName
    store: str | None
    #: `off` means that DSH has it, and no profile runs it.
    plugin: Literal["on", "off", "absent"]
    #: For people: why its store cannot be imported.
    problem: str | None


@dataclass(frozen=True, slots=True)
class Predecessors:
    predecessors: list[Predecessor]
    #: How many conversations DSH has kept, and the folder to give to `import_file`.
    conversations: int
    conversations_path: str


@dataclass(frozen=True, slots=True)
class Migrated:
    imported: Imported
    predecessor: Predecessor
