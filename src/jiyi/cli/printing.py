"""Replies as people read them."""

import re
from collections.abc import Mapping, Sequence

import click

from jiyi.cli.calls import Reply
from jiyi.locales import say

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_CONTROL_BUT_LAYOUT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]+")
_LONGEST_LINE = 300


def plain(text: str) -> str:
    """Stored text on one line, with nothing that a terminal would act on."""
    line = _CONTROL.sub(" ", text)
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"


def whole(text: str) -> str:
    """The same uncut, with its lines and tabs."""
    return _CONTROL_BUT_LAYOUT.sub(" ", text.replace("\r\n", "\n"))


def minute(moment: str) -> str:
    return moment[:16].replace("T", " ")


def author(by: str) -> str:
    """Who wrote a project's field or gave a verdict."""
    return say(f"owner.by_{by}")


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{say(f'kinds.{kind}')} {count}" for kind, count in counts.items())


def print_heading(record_id: str, notes: Sequence[object]) -> None:
    heading = "  ".join(plain(str(note)) for note in notes if note)
    click.echo(f"{click.style(record_id, fg='cyan')}  {click.style(heading, dim=True)}")


def print_record(
    record_id: str, notes: Sequence[object], text: str, *, uncut: bool = False
) -> None:
    print_heading(record_id, notes)
    for line in whole(text).splitlines() if uncut else [plain(text)]:
        click.echo(f"  {line}")


def print_hit(hit: Reply, *, uncut: bool = False) -> None:
    source = hit["by"] if hit["kind"] == "message" else hit["kind"]
    state = hit["state"] != "active" and say(f"owner.{hit['state']}")
    outdated = hit["outdated"] and say("cli.outdated")
    notes = [hit["at"][:10], source, state, outdated, hit["workspace"]]
    print_record(hit["id"], notes, hit["text"], uncut=uncut)
    if hit["why"]:
        click.secho(f"  {hit['score']:.3f}: {signals(hit['why'])}", dim=True)


def signals(parts: Mapping[str, float]) -> str:
    return "  ".join(f"{name} {part:+.2f}" for name, part in parts.items())


def print_hits(reply: Reply) -> None:
    for hit in reply["hits"]:
        print_hit(hit)
    if not reply["hits"]:
        click.echo(say("cli.nothing_found"))


def print_section(title: str, hits: Sequence[Reply]) -> None:
    if hits:
        click.secho(title, bold=True)
    for hit in hits:
        print_hit(hit)


def print_paging(page: Sequence[object], total: int) -> None:
    if len(page) < total:
        click.secho(say("cli.shown", shown=len(page), total=total), dim=True)


def print_preview(preview: Reply) -> None:
    print_section(say("owner.selected"), preview["selected"])
    print_section(say("owner.along"), preview["along"])
    total = sum(preview["counts"].values())
    if not total:
        click.echo(say("cli.nothing_found"))
        return
    if unshown := max(total - len(preview["selected"]) - len(preview["along"]), 0):
        click.echo(say("owner.unshown", count=unshown))
    click.secho(say("owner.in_all", kinds=tally(preview["counts"])), bold=True)


def print_facts(facts: Sequence[Reply]) -> None:
    for fact in facts:
        period = fact["since"][:10] + (f" ~ {fact['until'][:10]}" if fact["until"] else "")
        due = fact["due"] and say("cli.due", day=fact["due"])
        notes = [period, fact["kind"], "★" * fact["importance"], due, fact["workspace"]]
        print_record(fact["id"], notes, fact["text"])
