"""Memory in and out of files on this machine."""

from collections import Counter
from copy import deepcopy
from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Folder, Name
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation import proposals
from jiyi.curation.caller import Caller
from jiyi.curation.quotes import follows_the_person
from jiyi.curation.workspaces import summarise
from jiyi.errors import NotFoundError
from jiyi.exchange import jobs, model_files, places
from jiyi.exchange.export import lines, writing
from jiyi.exchange.intake.importing import Importer
from jiyi.exchange.sources import Source
from jiyi.exchange.sources.reading import DateOrder, Reading
from jiyi.mind import chores
from jiyi.mind.mind import Mind
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.paths import as_typed
from jiyi.results.exchange import Exported, ExportFormat, Imported, ImportFormat, Offered, Progress
from jiyi.store.details import Framing, Proposed
from jiyi.workspaces import is_within, locate

FilePath = Annotated[Folder, Field(min_length=1)]
FieldMapping = Annotated[dict[Name, FilePath], Field(max_length=100)]


class ExchangeOperations(Core):
    @operation
    def export(
        self,
        path: FilePath | None = None,
        *,
        format: ExportFormat | None = None,
        workspace: Folder | None = None,
        job: Name | None = None,
        user: Name = OWNER,
    ) -> Exported:
        """Write everything, or one workspace, to `path` or to a new file in the exports folder.

        The format goes by the suffix unless it is given. `progress` follows the `job`.
        """
        format = format or (writing.format_for(path) if path else "jsonl")
        named = path or places.new_export(self.home, self.settings, writing.WRITERS[format].suffix)
        file = places.outside(self.home, named)
        chores.save_uses(self._minds, user)
        while format in ("markdown", "csv") and chores.read_backlog(self._minds, user):
            pass  # people read these for their facts
        mind = self._minds.of(user)
        with jobs.running(job) as running, self._database.reading() as connection:
            with mind.lock:  # only for a moment: the view of the store stays as it is then
                mind.catch_up(connection)
                key = _key_with_memory(mind, workspace)
                facts = lines.fact_lines(Viewpoint.of(mind, None), key)
                contents = lines.Contents(connection, user, deepcopy(mind.places), key)
            whole = lines.framed(lines.header(workspace=key), facts, contents.lines(running))
            writing.write_file(file, format, whole)
        return Exported(as_typed(str(file)), len(contents))

    @operation
    def import_file(
        self,
        path: FilePath,
        *,
        format: ImportFormat | None = None,
        dry_run: bool = False,
        replace: bool = False,
        mapping: FieldMapping | None = None,
        workspace: Folder | None = None,
        dates: DateOrder | None = None,
        encoding: Name | None = None,
        skip_bad: bool = False,
        job: Name | None = None,
        user: Name = OWNER,
    ) -> Imported:
        """Take in a file or a folder, all of it or nothing. The format is told from its content.

        What names no workspace is filed under `workspace`. `mapping` gives the source's name for
        each of Jiyi's fields. With `replace`, what the source lacks is dropped.
        """
        reading = Reading(user, mapping or {}, dates, encoding, skip_bad)
        source = Source.at(places.outside(self.home, path), format, reading)
        confined = self.settings.scope == "session"
        with jobs.running(job) as running:
            importer = Importer(
                self.home, self._database, self._minds, self._write, confined, running
            )
            imported = importer.run(source, workspace, dry_run=dry_run, replace=replace)
        self._backlog.note(user)
        return imported

    @operation
    def progress(self, job: Name) -> Progress:
        """How far the export, import or migration has come that was given this `job`."""
        return jobs.progress_of(job)

    @operation
    def export_for(
        self, *, agent: Agent, user: Name = OWNER, request_id: Name | None = None
    ) -> Exported:
        """Write the facts that reach a model to a new file in the exports folder."""
        new = places.new_export(self.home, self.settings, ".jsonl")

        def write(caller: Caller) -> list[str]:
            facts = [each for each in lines.fact_lines(caller.viewpoint) if "sealed" not in each]
            whole = lines.framed(lines.header(excerpt=True), facts)
            writing.write_file(places.outside(self.home, new), "jsonl", whole)
            return [new.name, str(len(facts))]

        name, count = self._commit(user, ("export_for", request_id), write, agent)
        return Exported(as_typed(str(places.outside(self.home, new.with_name(name)))), int(count))

    @operation
    def propose_file(
        self, path: Folder, *, agent: Agent, user: Name = OWNER, request_id: Name | None = None
    ) -> Offered:
        """A model's import. A file is no word of the user's, so each fact in it is a proposal."""
        exports = places.exports_folder(self.home, self.settings)

        def offer(caller: Caller) -> list[str]:
            file = places.outside(self.home, model_files.readable_path(caller, path, exports))
            return [
                proposals.propose(caller, text, _proposed(text, framing)).result
                for text, framing in model_files.statements_in(caller, file)
            ]

        results = Counter(self._commit(user, ("propose_file", request_id), offer, agent))
        return Offered(results["waiting"], results["known"], results["rejected"])


def _proposed(text: str, framing: Framing) -> Proposed:
    personal = follows_the_person(text, framing.kind)
    return Proposed(reason="imported", kind=framing.kind, due=framing.due, personal=personal)


def _key_with_memory(mind: Mind, folder: str | None) -> str | None:
    place = locate(folder)
    if place is None:
        return None
    key = mind.places.key_for(place)
    if not any(is_within(each.workspace, key) for each in summarise(mind) if each.records):
        raise NotFoundError("errors.no_workspace", workspace=key)
    return key
