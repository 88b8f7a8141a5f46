"""Memory in and out of files."""

import json
import secrets
from collections import Counter
from dataclasses import replace

from jiyi.arguments import OWNER, Agent, Folder, Name
from jiyi.clock import now
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation import proposals
from jiyi.curation.caller import Caller
from jiyi.curation.quotes import follows_the_person
from jiyi.errors import InvalidInputError
from jiyi.exchange import model_files
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.paths import as_typed, write_private
from jiyi.results.exchange import Exported, Offered
from jiyi.store.details import Proposed


class ExchangeOperations(Core):
    @operation
    def export_for(self, *, agent: Agent, user: Name = OWNER) -> Exported:
        """Write the facts that reach a model to a new file in the exports folder."""
        with self._looking(user, agent) as caller:
            places = caller.mind.places
            sources = caller.mind.biographies.sources
            viewpoint: Viewpoint = replace(caller.viewpoint)
            rows = [
                {"type": "fact", "id": fact.id, "kind": fact.kind, "text": fact.text}
                for fact in viewpoint.facts()
                if fact.until is None
                if not any(places.seal_of(sources[x.message_id].workspace) for x in fact.sources)
            ]
        folder = model_files.exports_folder(self.home, self.settings)
        path = folder / f"jiyi-{now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(path, "".join(json.dumps(x, ensure_ascii=False) + "\n" for x in rows))
        except OSError as error:
            raise InvalidInputError("errors.file_unwritable", path=path, cause=error) from error
        return Exported(as_typed(str(path)), len(rows))

    @operation
    def propose_file(
        self, path: Folder, *, agent: Agent, user: Name = OWNER, request_id: Name | None = None
    ) -> Offered:
        """A model's import. A file is no word of the user's, so each fact in it is a proposal."""
        exports = model_files.exports_folder(self.home, self.settings)

        def offer(caller: Caller) -> list[str]:
            file = model_files.readable_path(caller, path, exports)
            results = []
            for text in model_files.statements_in(caller, file):
                detail = Proposed(reason="imported", personal=follows_the_person(text, "note"))
                results.append(proposals.propose(caller, text, detail).result)
            return list(results)

        results = Counter(self._commit(user, ("propose_file", request_id), offer, agent))
        return Offered(results["waiting"], results["known"], results["rejected"])
