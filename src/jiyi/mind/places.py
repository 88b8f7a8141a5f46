"""What the owner has decided about workspaces: their modes, and whose memory went where."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from jiyi.store.messages import Message
from jiyi.workspaces import Workspace, is_within, lineage

#: From the most open to the most closed.
Mode = Literal["open", "work_only", "sealed", "off"]


def strictest(modes: Iterable[Mode]) -> Mode:
    return max(modes, key=get_args(Mode).index)


class Move(NamedTuple):
    """What was said in or below `old`, up to `until`, belongs to `new`.

    Stored rows keep the old key, as rewriting them would leave copies on the disk. A project that
    later takes the old path starts afresh.
    """

    old: str
    new: str
    until: int

    def key(self, key: str) -> str:
        return self.new + key.removeprefix(self.old) if is_within(key, self.old) else key

    def takes(self, message: Message) -> bool:
        workspace = message.workspace
        return workspace is not None and message.at <= self.until and is_within(workspace, self.old)

    def apply(self, message: Message) -> Message:
        if message.workspace is None or not self.takes(message):
            return message
        return message._replace(workspace=self.key(message.workspace))


class Places:
    def __init__(self) -> None:
        self.modes: dict[str, Mode] = {}
        #: The folders that nothing leaves. What one that is off had stored stays in it too.
        self.seals: frozenset[str] = frozenset()
        self.moves: list[Move] = []
        self._off_since: dict[str, int] = {}
        self._past_offs: list[tuple[str, range]] = []

    def set_mode(self, key: str, mode: Mode, at: int) -> None:
        if mode == "off":
            self._off_since.setdefault(key, at)
        elif key in self._off_since:
            self._past_offs.append((key, range(self._off_since.pop(key), at)))
        self.modes[key] = mode
        if mode == "open":
            del self.modes[key]
        self.seals = frozenset(key for key, mode in self.modes.items() if mode in ("sealed", "off"))

    def has_mode(self, workspace: Workspace | None, mode: Mode) -> bool:
        if not self.modes or workspace is None:
            return False
        return any(self.modes.get(key) == mode for key in workspace.reached_by)

    def was_off(self, workspace: Workspace | None, at: int) -> bool:
        """A replay brings old turns, which stay out though the folder is open again."""
        keys = workspace.reached_by if workspace and self._past_offs else ()
        return any(key in keys and at in period for key, period in self._past_offs)

    def mode_of(self, key: str) -> Mode:
        """The strictest that is in force there, its own or that of a folder above."""
        return strictest(self.modes.get(each, "open") for each in lineage(key))

    def key_named(self, workspace: Workspace) -> str:
        """The workspace that the owner means. A folder with a mode of its own stays itself."""
        is_apart = workspace.folder in self.modes or self.key_for(workspace) != workspace.key
        return workspace.folder if is_apart else workspace.named

    def seal_of(self, key: str | None) -> str | None:
        """The innermost sealed folder that holds this workspace."""
        if not self.seals or key is None:
            return None
        return max(self.seals.intersection(lineage(key)), key=len, default=None)

    def key_for(self, workspace: Workspace) -> str:
        """Where to file what is said here. A sealed folder's repository may lie outside it."""
        seal = self.seal_of(workspace.folder)
        return workspace.key if seal is None or is_within(workspace.key, seal) else workspace.folder

    def placed(self, message: Message) -> Message:
        for move in self.moves:
            message = move.apply(message)
        return message
