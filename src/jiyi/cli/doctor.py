"""`jiyi doctor`: check each part, and say how to mend it."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import click

from jiyi.cli.backups import store_as_found
from jiyi.cli.calls import Reply, call, json_option, show
from jiyi.cli.hosts import TITLES, host_named
from jiyi.cli.install import replace_older_kernel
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
@click.option("--fix", is_flag=True, help="Mend stale wiring, and replace an older kernel.")
@json_option
def doctor(fix: bool, as_json: bool) -> None:
    """Check the store, encoder, kernel and hosts. Exits with 1 on a fault."""
    if fix:
        _mend()
    checks = {"store": _store, "encoder": _encoder, "kernel": _kernel, "dsh": _dsh}
    for name in TITLES:
        if name not in checks and host_named(name).is_installed():
            checks[name] = partial(_host, name)
    findings = {part: _run(check)._asdict() for part, check in checks.items()}
    show(findings, as_json, _print_findings)
    sys.exit(any(finding["level"] == "fault" for finding in findings.values()))


def _mend() -> None:
    remedies: list[Callable[[], None]] = [partial(_rewire, name) for name in TITLES]
    for remedy in (*remedies, replace_older_kernel):
        try:
            remedy()
        except JiyiError as error:
            click.secho(str(error), fg="red", err=True)


def _rewire(name: str) -> None:
    """To the data folder that the host has used so far: any other would look like a loss."""
    from jiyi.hosts import dsh

    host = host_named(name)
    if not host.is_installed() or (name == "dsh" and dsh.is_newer()):
        return
    home = host.wired_home() or default_home()
    if before := host.problems(home):
        host.install(home)
        if host.problems(home) != before:
            click.echo(say("doctor.mended", host=TITLES[name]), err=True)
            if name == "codex":
                click.echo(say("agents.trust_again"), err=True)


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
    if state in ("ready", "resting"):
        return Finding("ok", detail)
    is_broken = state == "unavailable" and model is not None and model.folder.exists()
    return Finding("fault" if is_broken else "note", detail)


def _kernel() -> Finding:
    from jiyi import __version__
    from jiyi.kernel.client import find_kernel

    kernel = find_kernel(default_home())
    if kernel is None:
        return Finding("ok", say("cli.not_running"))
    if kernel.is_outdated:
        return Finding("fault", say("install.kernel_old", version=kernel.version))
    health = kernel.call("health", {})
    if health["background_error"]:
        return Finding("fault", say("cli.background_failed", cause=health["background_error"]))
    if kernel.version != __version__:
        return Finding("note", say("doctor.kernel_newer", version=kernel.version))
    return Finding("ok", say("cli.running", url=kernel.url, pid=kernel.pid))


def _dsh() -> Finding:
    from jiyi.hosts import dsh

    if dsh.is_installed():
        return _host("dsh", "doctor.dsh_ok")
    if profiles := dsh.profiles_with_package():
        return Finding("ok", say("doctor.dsh_package", profiles=", ".join(profiles)))
    return Finding("note", say("doctor.dsh_missing"))


def _host(name: str, if_sound: str = "doctor.host_ok") -> Finding:
    problems = host_named(name).problems(default_home())
    return Finding("fault", " ".join(problems)) if problems else Finding("ok", say(if_sound))


def _print_findings(findings: Reply) -> None:
    for part, finding in findings.items():
        sign, colour = _SIGNS[finding["level"]]
        click.echo(f"{click.style(sign, fg=colour)} {say(f'doctor.{part}')}{finding['detail']}")
