"""Commands that look into records: their words, their sources, and when they were given."""

import sys
from typing import Any

import click

from jiyi.cli import calls, printing
from jiyi.cli.calls import Reply, call, json_option, limit_option, show, user_option
from jiyi.cli.printing import minute, plain, print_hit, print_hits, print_record, print_section
from jiyi.locales import say


@click.command()
@click.argument("kind", required=False)
@click.option("--state", type=click.Choice(["active", "outdated", "archived"]))
@calls.workspace_option("Only what reaches this folder.")
@click.option("--since", metavar="TIME", help="Only from then on.")
@click.option("--until", metavar="TIME", help="Only before then.")
@click.option("--sphere", type=click.Choice(["work", "life"]))
@limit_option
@click.option("--cursor", help="Go on from where the last page ended.")
@user_option
@json_option
def records(as_json: bool, **arguments: Any) -> None:
    """List records of one kind, newest first.

    KIND is fact (the default), a kind of fact, protected (anchors and health), message, digest,
    scene, portrait, proposal, judgement, project, persona or dream.
    """
    show(call("records", **arguments), as_json, _print_listing)


@click.command("show")
@click.argument("ids", nargs=-1, required=True)
@user_option
@json_option
def show_records(ids: tuple[str, ...], user: str | None, as_json: bool) -> None:
    """Print records in full. Exits with 1 if an id names nothing."""
    reply = call("get", ids=ids, user=user)
    show(reply, as_json, _print_whole)
    found = {hit["id"] for hit in reply["hits"]}
    missing = [key for key in ids if key not in found]
    for key in missing:
        click.secho(say("errors.no_record", id=key), fg="red", err=True)
    sys.exit(1 if missing else 0)


@click.command()
@click.argument("id")
@click.argument("text", nargs=-1, required=True, callback=calls.text_argument)
@click.option("--kind", help="The kind of fact.  [default: as it was]")
@click.option("--due", metavar="DAY", help="When a promise is due, as YYYY-MM-DD.")
@user_option
@json_option
def edit(user: str | None, as_json: bool, **arguments: Any) -> None:
    """Put TEXT in a fact's place, as a new version."""
    with calls.connected() as call:
        reply = call("edit", user=user, **arguments)
        made = call("get", ids=reply["ids"], user=user)["hits"]
    show(reply, as_json, lambda _: print_section(say("owner.edited"), made))


@click.command()
@click.argument("id")
@user_option
@json_option
def lineage(as_json: bool, **arguments: Any) -> None:
    """Show the words behind a record, and its versions."""
    show(call("lineage", **arguments), as_json, _print_lineage)


@click.command()
@calls.workspace_option("Only what reaches this folder.")
@user_option
@json_option
def audit(as_json: bool, **arguments: Any) -> None:
    """Find duplicates, conflicts and stale facts."""
    show(call("audit", **arguments), as_json, _print_audit)


@click.command()
@user_option
@json_option
def stats(as_json: bool, **arguments: Any) -> None:
    """Count the records of each kind."""
    show(call("stats", **arguments), as_json, _print_stats)


@click.command()
@click.option("--session", help="Only this conversation.")
@limit_option
@calls.offset_option
@user_option
@json_option
def receipts(as_json: bool, **arguments: Any) -> None:
    """Show what each turn gave the model, and why."""
    show(call("receipts", **arguments), as_json, _print_receipts)


def _print_listing(reply: Reply) -> None:
    print_hits(reply)
    if reply["cursor"]:
        click.secho(say("owner.next_page", **reply), dim=True)


def _print_whole(reply: Reply) -> None:
    for hit in reply["hits"]:
        print_hit(hit, uncut=True)


def _print_lineage(reply: Reply) -> None:
    print_hit(reply["record"])
    click.secho(say("owner.evidence" if reply["evidence"] else "owner.no_evidence"), bold=True)
    for span in reply["evidence"]:
        notes = [minute(span["at"]), span["by"], say("owner.span", **span)]
        print_record(span["message"], notes, span["words"])
    if len(reply["versions"]) > 1:
        print_section(say("owner.versions"), reply["versions"])
    print_section(say("owner.derived"), reply["derived"])


def _print_audit(reply: Reply) -> None:
    for finding in reply["findings"]:
        print_section(say(f"owner.{finding['problem']}"), finding["records"])
    click.echo(say("owner.audited", **reply["counts"]))


def _print_stats(reply: Reply) -> None:
    click.echo(printing.tally(reply["kinds"]) or say("cli.nothing_found"))
    click.echo(say("owner.stats", **reply))


def _print_receipts(reply: Reply) -> None:
    for receipt in reply["receipts"]:
        size, delivery = say("owner.tokens", **receipt), say(f"review.{receipt['delivery']}")
        level = receipt["level"] and say(f"owner.level_{receipt['level']}")
        printing.print_heading(receipt["id"], [minute(receipt["at"]), size, delivery, level])
        if receipt["message"]:
            click.secho(f"  > {plain(receipt['message']['text'])}", bold=True)
        for item in receipt["items"]:
            _print_given(item)
        if not receipt["items"]:
            click.echo(f"  {say('cli.nothing_recalled')}")
    if not reply["receipts"]:
        click.echo(say("cli.nothing_found"))


def _print_given(item: Reply) -> None:
    text = plain(item["record"]["text"]) if item["record"] else say("owner.forgotten")
    why = [
        item["id"],
        say(f"review.cause_{item['cause']}"),
        printing.signals(item["signals"] or {}),
    ]
    click.echo(f"  - {text}")
    click.secho(f"    {'  '.join(why)}".rstrip(), dim=True)


COMMANDS = [records, show_records, edit, lineage, audit, stats, receipts]
