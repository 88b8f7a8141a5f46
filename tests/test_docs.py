"""The manual cannot drift from the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from jiyi.cli import jiyi
from jiyi.memory import Memory
from jiyi.operations.registry import OPERATIONS
from jiyi.search.gate import Grounds
from jiyi.search.signals import Signals
from jiyi.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_command_is_documented():
    assert [name for name in jiyi.commands if f"`jiyi {name}" not in read("docs/cli.md")] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/api.md", [name for name in OPERATIONS if hasattr(Memory, name)]),
        ("docs/settings.md", Settings.model_fields),
        ("docs/recall.md", Signals._fields + Grounds._fields[1:]),
    ],
)
def test_every_name_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in read(page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", read(path), re.MULTILINE)
            plain = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in plain]


@pytest.mark.parametrize(
    "example",
    [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)],
    ids=lambda code: code.splitlines()[-1].strip()[:30],
)
def test_the_examples_run(example):
    command = [sys.executable, "-X", "utf8", "-"]
    done = subprocess.run(command, input=example.encode(), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    assert "print(" not in example or b"5B" in done.stdout
