"""The memory plugins that people come from: their packages, and where each keeps its store."""

import os
from pathlib import Path
from typing import Literal

from jiyi.exchange.sources import dsh, memnexus, memsys, xujie
from jiyi.hosts.dsh import switches
from jiyi.hosts.dsh.home import dsh_home
from jiyi.locales import say
from jiyi.paths import as_typed
from jiyi.results.exchange import Predecessor, PredecessorName, Predecessors

PACKAGES: dict[PredecessorName, tuple[str, ...]] = {
    "xujie-memory": ("dsh-plugin-xujie-memory",),
    "dsh-memsys": ("dsh-memsys",),
    "dsh-memnexus": ("dsh-memnexus",),
}


def survey() -> Predecessors:
    folder = dsh_home() / "sessions"
    conversations = sum(map(dsh.is_conversation, dsh.logs_in(folder)))
    return Predecessors(find_all(), conversations, as_typed(str(folder)))


def find_all() -> list[Predecessor]:
    found = map(describe, PACKAGES)
    return [each for each in found if each.store or each.plugin != "absent"]


def describe(name: PredecessorName) -> Predecessor:
    rows = switches.rows_of(PACKAGES[name])
    plugin: Literal["on", "off", "absent"] = (
        "on" if any(rows.values()) else "off" if rows else "absent"
    )
    store = next(filter(os.path.isfile, _stores_of(name)), None)
    is_rewrite = store is not None and store.name == xujie.REWRITE_FILE
    problem = say("exchange.xujie_rewrite", path=store) if is_rewrite else None
    return Predecessor(name, as_typed(str(store)) if store else None, plugin, problem)


def _stores_of(name: PredecessorName) -> list[Path]:
    """Where there are several, the first is the one in use."""
    home = Path.home()
    if name == "xujie-memory":
        return [home / ".hippo" / xujie.REWRITE_FILE, home / ".xujie-memory" / xujie.FILE]
    if name == "dsh-memnexus":
        return [dsh_home() / "storages" / name / memnexus.FILE]
    chosen = os.environ.get("MEMSYS_DATA_DIR")
    folders = [Path(chosen)] if chosen else [dsh_home() / "memsys", home / ".dsh" / "memsys"]
    return [folder / memsys.FILE for folder in folders]
