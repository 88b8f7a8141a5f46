"""Install Jiyi as a user would, outside the checkout and with the newest allowed dependencies.

By default it builds the wheel. Pass a requirement, such as a `git+file://` URL, to try that.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
MOST_MEGABYTES = 400


def run(scratch: Path, *command: object) -> str:
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    hosts = {name: str(scratch / name) for name in ("DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    own = hosts | {"JIYI_HOME": str(scratch / "张 三")}
    done = subprocess.run(
        [str(part) for part in command],
        cwd=scratch,
        env=inherited | own,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    require(done.returncode == 0, f"{command} failed:\n{done.stdout}")
    return done.stdout


def require(condition: bool, failure: str) -> None:
    if not condition:
        sys.exit(f"Package check: {failure}")


def install(scratch: Path, requirement: str | None) -> Path:
    venv = scratch / "venv"
    run(scratch, sys.executable, "-m", "venv", venv)
    pip = (venv / SCRIPTS / "python", "-m", "pip", "--quiet")
    if requirement is None:
        run(scratch, *pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
        requirement = str(next(scratch.glob("jiyi-*.whl")))
    run(scratch, *pip, "install", requirement)
    return venv


def check_size(venv: Path) -> None:
    files = (path for path in venv.rglob("*") if path.is_file() and not path.is_symlink())
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"Installed size: {megabytes:.0f} MB")
    require(megabytes < MOST_MEGABYTES, f"it must stay under {MOST_MEGABYTES} MB")
    require(not any(venv.rglob("torch-*.dist-info")), "PyTorch was installed")


def check_commands(scratch: Path, jiyi: Path) -> None:
    demo = run(scratch, jiyi, "demo")
    # Each appears once as it is said, and again when it is recalled.
    require(demo.count("5B") > 1 and demo.count("nas-02") > 1, f"the demo forgot:\n{demo}")
    run(scratch, jiyi, "install", "dsh")
    findings = json.loads(run(scratch, jiyi, "doctor", "--json"))
    require(all(each["level"] == "ok" for each in findings.values()), f"doctor says {findings}")
    run(scratch, jiyi, "uninstall", "dsh")


def check_panel(scratch: Path, jiyi: Path) -> None:
    url = run(scratch, jiyi, "ui", "--no-open").strip()
    try:
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        for address in (url, urljoin(url, "vendor/preact/preact.mjs")):
            with browser.open(address) as response:
                require(b"preact" in response.read(), "the panel's files are incomplete")
    finally:
        run(scratch, jiyi, "stop")


def main(requirement: str | None = None) -> None:
    with tempfile.TemporaryDirectory(prefix="jiyi-package-") as folder:
        scratch = Path(folder)
        venv = install(scratch, requirement)
        check_size(venv)
        check_commands(scratch, venv / SCRIPTS / "jiyi")
        check_panel(scratch, venv / SCRIPTS / "jiyi")
    print("The package installs, runs the demo, wires DSH and serves the panel.")


if __name__ == "__main__":
    main(*sys.argv[1:])
