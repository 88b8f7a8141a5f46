"""`jiyi doctor`: check each part, and say how to mend it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import click

from jiyi.cli.backups import store_as_found
from jiyi.cli.calls import Reply, call, json_option, show
from jiyi.cli.printing import minute
from jiyi.errors import JiyiError
from jiyi.locales import say
from jiyi.paths import as_typed, default_home

if TYPE_CHECKING:
    from jiyi.store.database import Database

_SIGNS = {"ok": ("✓", "green"), "note": ("!", "yellow"), "fault": ("✗", "red")}


class Finding(NamedTuple):
    level: Literal["ok", "note", "fault"]
    detail: str


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the store, encoder, kernel and DSH. Exits with 1 on a fault."""
    checks = {"store": _store, "encoder": _encoder, "kernel": _kernel, "dsh": _dsh}
    findings = {part: _run(check)._asdict() for part, check in checks.items()}
    show(findings, as_json, _print_findings)
    sys.exit(any(finding["level"] == "fault" for finding in findings.values()))


def _run(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except JiyiError as error:
        if error.key == "errors.store_failed":
            return Finding("fault", say("doctor.store_unusable", cause=error))
        return Finding("fault", str(error))


def _store() -> Finding:
    """Checked in this process, as a kernel may know a damaged store only from its cache."""
    from jiyi.mind import restoring
    from jiyi.store.faults import DamageError

    with store_as_found() as database:
        try:
            restoring.check(database)
        except DamageError as error:
            damage = say("doctor.store_damaged", cause=error.cause)
            return Finding("fault", f"{damage} {_remedy(database)}")
        call("health")  # the settings are read, and an older format is migrated
        if _began_afresh(database):
            return Finding("note", say("doctor.store_afresh"))
    return Finding("ok", as_typed(str(default_home())))


def _remedy(database: "Database") -> str:
    from jiyi.mind.restoring import newest_sound

    backup = newest_sound(database.backups)
    if backup is None:
        return say("doctor.no_backup", path=database.path)
    return say("doctor.restore", name=backup.name, at=minute(backup.taken_at.isoformat()))


def _began_afresh(database: "Database") -> bool:
    """A file that was deleted or emptied passes for a new store, but its backups are older."""
    from jiyi.store.backups.daily import lifetime_of

    with database.reading() as connection:
        lifetime = lifetime_of(connection)
    backups = [x for x in database.backups.listed() if x.reason not in ("replaced", "damaged")]
    return any(lifetime is None or backup.taken_at < lifetime[0] for backup in backups)


def _encoder() -> Finding:
    from jiyi.encoder.catalogue import MODELS
    from jiyi.encoder.loader import EncoderLoader
    from jiyi.kernel.client import find_kernel
    from jiyi.settings import load_settings

    model = MODELS.get(load_settings(default_home()).encoder)
    if kernel := find_kernel(default_home()):
        status = kernel.call("status", {})
        state, detail = status["encoder"], status["encoder_detail"]
    else:
        loader = EncoderLoader(model, None, lambda _: None)
        loader.wait(60)
        state, detail = loader.state, loader.detail
    if state == "ready":
        return Finding("ok", detail)
    is_broken = state == "unavailable" and model is not None and model.folder.exists()
    return Finding("fault" if is_broken else "note", detail)


def _kernel() -> Finding:
    from jiyi import __version__
    from jiyi.kernel.client import find_kernel

    kernel = find_kernel(default_home())
    if kernel is None:
        return Finding("ok", say("cli.not_running"))
    health = kernel.call("health", {})
    if health["version"] != __version__:
        return Finding("fault", say("doctor.kernel_old", version=health["version"]))
    if health["background_error"]:
        return Finding("fault", say("cli.background_failed", cause=health["background_error"]))
    return Finding("ok", say("cli.running", url=kernel.url, pid=kernel.pid))


def _dsh() -> Finding:
    from jiyi.hosts import dsh

    problems = dsh.problems(default_home())
    if problems is None:
        return Finding("note", say("doctor.dsh_missing"))
    return Finding("fault", " ".join(problems)) if problems else Finding("ok", say("doctor.dsh_ok"))


def _print_findings(findings: Reply) -> None:
    for part, finding in findings.items():
        sign, colour = _SIGNS[finding["level"]]
        click.echo(f"{click.style(sign, fg=colour)} {say(f'doctor.{part}')}{finding['detail']}")
