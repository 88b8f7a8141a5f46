"""Language rules are compiled when first needed. A kernel needs them before its first turns."""

from collections.abc import Iterator

from jiyi.arguments import OWNER, NewMessage
from jiyi.capture.claims import read_claims
from jiyi.capture.drafts import draft_messages
from jiyi.facts.grammar import grammar
from jiyi.text.rules import LANGUAGES
from jiyi.when import every_pattern


def rehearse() -> Iterator[object]:
    """Read the rule files' own examples, one small step at a time. Nothing is stored."""
    for language in LANGUAGES:
        for frames in grammar(language).frames.values():
            for frame in frames:
                example = NewMessage(text=frame.example)
                for draft in draft_messages(OWNER, [example], frozenset(), confined=False):
                    yield read_claims(draft.message)
    yield from every_pattern()
