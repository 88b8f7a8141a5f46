"""Moving in from another memory plugin."""

from typing import TYPE_CHECKING, cast

from jiyi.arguments import OWNER, Name
from jiyi.errors import NotFoundError
from jiyi.hosts.dsh import switches
from jiyi.hosts.dsh.predecessors import PACKAGES, describe, survey
from jiyi.operations.core import Core
from jiyi.operations.exchange import FieldMapping, FilePath
from jiyi.operations.registry import operation
from jiyi.results.exchange import Migrated, Predecessor, PredecessorName, Predecessors

if TYPE_CHECKING:
    from jiyi.memory import Memory


class MigrationOperations(Core):
    @operation
    def predecessors(self) -> Predecessors:
        """What this machine has to bring in: other memory plugins, and DSH's conversations."""
        return survey()

    @operation
    def migrate(
        self,
        name: PredecessorName,
        *,
        path: FilePath | None = None,
        mapping: FieldMapping | None = None,
        dry_run: bool = False,
        skip_bad: bool = False,
        job: Name | None = None,
        user: Name = OWNER,
    ) -> Migrated:
        """Import a plugin's store, and only then switch the plugin off in DSH.

        `path` names a store that is not in its usual place.
        """
        store = path or describe(name).store
        if store is None:
            raise NotFoundError("exchange.no_store", name=name)
        imported = cast("Memory", self).import_file(
            store,
            format=name,
            mapping=mapping,
            dry_run=dry_run,
            skip_bad=skip_bad,
            job=job,
            user=user,
        )
        if not dry_run:
            switches.switch(PACKAGES[name], on=False)
        return Migrated(imported, describe(name))

    @operation
    def switch_predecessor(self, name: PredecessorName, *, on: bool) -> Predecessor:
        """Switch another memory plugin off in every DSH profile, or on again."""
        if describe(name).plugin == "absent":
            raise NotFoundError("exchange.no_plugin", name=name)
        switches.switch(PACKAGES[name], on=on)
        return describe(name)
