"""The banks that the owner has connected. Their file is apart from the store, and so from every
export and backup."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from jiyi.errors import InvalidInputError, JiyiError, describe_invalid
from jiyi.paths import remove, write_private

_PATIENCE_SECONDS = 60
_LAST_PORT = 65_535
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?(/[\w./~%-]*)?")


class BridgeError(JiyiError):
    """Hindsight cannot be reached, or has refused."""


def _plain_address(address: str) -> str:
    """It is shown and logged, so it must hold no password or query, nor pass for another host."""
    match = _ADDRESS.fullmatch(address)
    if not match or int(match["port"] or 0) > _LAST_PORT:
        raise ValueError("write the address as http://host:port or https://host/path")
    return address.rstrip("/")


def _one_segment(bank: str) -> str:
    if "/" in bank or not bank.strip(". ") or not bank.isprintable():
        raise ValueError("a bank's name is not blank, and has no slash")
    return bank


Address = Annotated[str, Field(max_length=2000), AfterValidator(_plain_address)]
BankName = Annotated[str, Field(max_length=512), AfterValidator(_one_segment)]
#: With any other character, the HTTP library would quote the header in its complaint.
Token = Annotated[str, Field(pattern=r"^[!-~]*$", max_length=8000)]


class Link(BaseModel):
    user: str
    address: Address
    #: The address that the owner saw and agreed to. Nothing is sent unless the two are the same.
    confirmed: str = ""
    bank: BankName
    #: Without one, Hindsight's own is used if that is for the same address.
    token: Token = Field("", repr=False)
    workspace: str | None = None
    pull_on_start: bool = False
    queries: list[str] = []

    @property
    def key(self) -> str:
        """Stands for the bank in the store, which holds no address."""
        return hashlib.sha256(f"{self.address}\n{self.bank}".encode()).hexdigest()[:12]


_FORMAT = TypeAdapter(list[Link])


class Links:
    """A user's last link is the connected one. Erasures follow to the earlier ones too."""

    def __init__(self, home: Path) -> None:
        self._path = home / "hindsight.json"
        self._lock = FileLock(home / "hindsight.lock", timeout=_PATIENCE_SECONDS, mode=0o600)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One at a time, or a withdrawal could overtake the push that it is to undo."""
        try:
            with self._lock:
                yield
        except Timeout as error:
            raise BridgeError("bridge.busy") from error

    def all(self) -> list[Link]:
        try:
            return _FORMAT.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return []
        except ValidationError as error:
            cause = describe_invalid(error)
        except OSError as error:
            cause = str(error)
        raise InvalidInputError("bridge.bad_links", path=self._path, cause=cause)

    def of(self, user: str) -> list[Link]:
        return [link for link in self.all() if link.user == user]

    def connected(self, user: str) -> Link:
        if links := self.of(user):
            return links[-1]
        raise InvalidInputError("bridge.off")

    def save(self, user: str, links: list[Link]) -> None:
        kept = [link for link in self.all() if link.user != user] + links
        try:
            if kept:
                write_private(self._path, _FORMAT.dump_json(kept, indent=2).decode())
            else:
                remove(self._path)
        except OSError as error:
            raise BridgeError("errors.file_unwritable", path=self._path, cause=error) from error
