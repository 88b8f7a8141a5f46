"""One record as the profile gives it."""

from dataclasses import dataclass, field
from datetime import date

from jiyi.context.frame import as_given, dates_note, shortened
from jiyi.locales import Language, say
from jiyi.results.records import Hit

SECTIONS = ("person", "rules", "anchors", "balances", "promises")
_SECTION_OF = {
    "rule": "rules",
    "anchor": "anchors",
    "message": "anchors",
    "debt": "balances",
    "promise": "promises",
}
_LONGEST_TEXT = 400


@dataclass
class Line:
    hit: Hit
    #: An anchor or a health fact: it is never cut short, nor left out without a word.
    protected: bool
    due: date | None = None
    is_due_now: bool = False
    _wordings: dict[Language, str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.hit = shortened(as_given(self.hit), _LONGEST_TEXT)
        self.section = _SECTION_OF.get(self.hit.kind, "person")

    def worded(self, language: Language) -> str:
        if language not in self._wordings:
            parts = {"text": self.hit.text, "day": self.hit.at.date(), "due": self.due}
            if self.due:
                wording = say("block.promise", language, **parts) + self._urging(language)
            else:
                wording = say("block.fact", language, **parts) + dates_note(self.hit, language)
            self._wordings[language] = wording
        return self._wordings[language]

    def undated(self, language: Language) -> str:
        if self.due:
            return self.hit.text + say("block.due", language, due=self.due) + self._urging(language)
        return self.hit.text + dates_note(self.hit, language)

    def _urging(self, language: Language) -> str:
        return say("block.due_now", language) if self.is_due_now else ""
