"""From DSH's own logs and from other plugins, in the real DSH."""

import json
import shutil

import pytest
import yaml
from click.testing import CliRunner

from jiyi import Memory
from jiyi.cli import asking, jiyi
from jiyi.errors import InvalidInputError, NotFoundError
from tests.dsh.conftest import bare_rig, rig, user_home  # noqa: F401
from tests.dsh.model import call
from tests.dsh.web import open_web
from tests.exchange.kit import database, lines_of, save
from tests.exchange.test_predecessors import memsys_store
from tests.support import eventually, stored, values

pytestmark = pytest.mark.usefixtures("own_home")


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """No test finds the stores of the developer's own plugins."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "person"))
    monkeypatch.delenv("MEMSYS_DATA_DIR", raising=False)


def messages_in(memory, tmp_path):
    memory.export(str(tmp_path / "all.jsonl"))
    records = [x for x in lines_of(tmp_path / "all.jsonl") if x.get("kind") == "message"]
    return sorted((x | {"order": 0} for x in records), key=lambda record: record["id"])


def test_dshs_logs_give_exactly_what_the_shell_stored(rig, memory, tmp_path):  # noqa: F811
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("I live in Oslo", "A fine city.")
        chat.say("读一下 README", call("read", file_path="README.md"), "没有这个文件。")
        chat.delegate("Hand it on", "My name is Subagent")
        chat.delegate("Fork it", "My name is Fork", tool="subagent_fork")
        assert "Oslo" in dsh.conversation().say("Where do I live?").recalled
        rig.settle()
    with open_web(rig) as web:
        parent = web.conversation()
        web.say(parent, "before the fork")
        rig.settle()
        fork = web.call("session/fork", sessionId=parent)["sessionId"]
        web.say(fork, "after the fork", "Asia/Shanghai")
        rig.settle()
        # DSH is still running, and writes its log a moment later.
        with Memory(rig.home, background=False) as live:
            heard = messages_in(live, tmp_path)

            def has_all():
                memory.import_file(str(rig.dsh_home))
                return len(stored(memory)) >= len(heard)

            eventually(has_all)
            assert live.import_file(str(rig.dsh_home)).added == {}
    assert messages_in(memory, tmp_path) == heard
    assert stored(memory).count("before the fork") == 1
    assert values(memory) == ["Oslo"]


def add_plugin(dsh_home, profile, name, row):
    """As `dsh plugin add` leaves it. When it is loaded, it makes a file, which is returned."""
    folder, sign = dsh_home / "profiles" / profile, dsh_home / f"{name} ran"
    package = folder / "node_modules" / name
    manifest = {"name": name, "version": "0.3.1", "type": "module", "exports": {".": "./index.js"}}
    save(package / "package.json", manifest | {"dsh": {"bundle": {"patch": "./cordis.patch.yml"}}})
    save(package / "cordis.patch.yml", f"- insert:\n    - id: {row}\n      name: {name}\n")
    code = f"export function apply() {{ writeFileSync({json.dumps(str(sign))}, '') }}"
    save(package / "index.js", f"import {{ writeFileSync }} from 'node:fs'\n{code}\n")
    own = folder / "package.json"
    bare = {"dependencies": {}, "dsh": {"profile": {"bundles": []}}}
    listing = json.loads(own.read_bytes()) if own.exists() else bare
    listing["dependencies"][name] = "0.3.1"
    listing["dsh"]["profile"]["bundles"].append(name)
    save(own, listing)
    return sign


def test_migrating_switches_the_old_plugin_off_until_it_is_undone(rig):  # noqa: F811
    def start_dsh():
        with rig.start() as dsh:
            return dsh.conversation().say("Where do I live?").recalled

    start_dsh()
    sign = add_plugin(rig.dsh_home, "sdk", "dsh-memsys", "memsys")
    memsys_store(rig.dsh_home / "memsys")
    patch = (rig.dsh_home / "cordis.patch.yml").read_bytes()
    rig.jiyi("migrate", "dsh-memsys")
    assert "Lisbon" in start_dsh()
    assert not sign.exists()
    rig.jiyi("migrate", "dsh-memsys", "--undo")
    start_dsh()
    assert sign.exists()
    assert (rig.dsh_home / "cordis.patch.yml").read_bytes() == patch


@pytest.fixture
def dsh_home(tmp_path):
    """With dsh-memsys and its store, and one conversation."""
    home = tmp_path / "dsh"
    add_plugin(home, "web", "dsh-memsys", "memsys")
    memsys_store(home / "memsys")
    said = {
        "id": "m",
        "source": {"kind": "user"},
        "content": [{"type": "text", "text": "I like tea"}],
    }
    events = [
        {"type": "turn/start", "time": 1_750_000_000_000},
        {"type": "user/message", "data": said},
    ]
    save(
        home / "sessions" / "--shop--" / "s" / "session.v4.jsonl",
        [{"type": "session", "id": "s"}, *events],
    )
    return home


def state_of(memory):
    return [(each.name, each.plugin) for each in memory.predecessors().predecessors]


@pytest.mark.parametrize(
    "text",
    [
        "[]\n",
        '[{"id": "x", "config": {"a": 1}}]',
        "# mine\r\n- id: x\r\n  config: !!js 1 + 1\r\n# the end\r\n",
        "  - id: memsys\n    disabled: false\n",
    ],
)
def test_the_users_patch_file_is_left_as_it_was(memory, dsh_home, text):
    save(dsh_home / "cordis.patch.yml", text)
    assert memory.switch_predecessor("dsh-memsys", on=False).plugin == "off"
    rows = yaml.load((dsh_home / "cordis.patch.yml").read_bytes(), yaml.BaseLoader)
    assert rows[-1] == {"id": "memsys", "disabled": "true"}
    assert memory.switch_predecessor("dsh-memsys", on=True).plugin == "on"
    assert (dsh_home / "cordis.patch.yml").read_bytes() == text.encode()


def test_a_plugin_stays_on_unless_its_memory_has_come_across(memory, dsh_home, tmp_path):
    assert memory.migrate("dsh-memsys", dry_run=True).imported.added
    save(dsh_home / "memsys" / "memsys.db", "damaged " * 100)
    with pytest.raises(InvalidInputError):
        memory.migrate("dsh-memsys")
    shutil.rmtree(dsh_home / "memsys")
    with pytest.raises(NotFoundError, match="--path"):
        memory.migrate("dsh-memsys")
    add_plugin(dsh_home, "sdk", "dsh-plugin-xujie-memory", "hippocampus")
    database(tmp_path / "person" / ".hippo" / "mem.db", events=[], facts=[])
    assert "not supported" in memory.predecessors().predecessors[0].problem
    with pytest.raises(InvalidInputError, match="not supported"):
        memory.migrate("xujie-memory")
    assert state_of(memory) == [("xujie-memory", "on"), ("dsh-memsys", "on")]
    assert values(memory) == []


@pytest.mark.usefixtures("dsh_home")
def test_without_a_terminal_the_install_only_says_what_it_found(memory):
    done = CliRunner().invoke(jiyi, ["install", "dsh", "--no-encoder"], input="y\ny\n")
    assert "jiyi migrate dsh-memsys" in done.output
    assert "1 past conversations" in done.output
    assert (state_of(memory), values(memory)) == ([("dsh-memsys", "on")], [])


@pytest.mark.usefixtures("dsh_home")
def test_on_a_terminal_the_install_brings_in_what_the_owner_wants(memory, monkeypatch):
    monkeypatch.setattr(asking, "has_terminal", lambda: True)
    CliRunner().invoke(jiyi, ["install", "dsh", "--no-encoder"], input="n\ny\n")
    assert (state_of(memory), values(memory)) == ([("dsh-memsys", "on")], ["tea"])
    done = CliRunner().invoke(jiyi, ["install", "dsh", "--no-encoder"], input="y\nn\n")
    assert "Persona versions: 2" in done.output
    assert state_of(memory) == [("dsh-memsys", "off")]
    assert "jiyi migrate dsh-memsys --undo" in CliRunner().invoke(jiyi, ["uninstall", "dsh"]).output
