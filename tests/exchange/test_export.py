import csv
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from jiyi import Memory
from jiyi.errors import InvalidInputError, NotFoundError
from tests.exchange.kit import KEY, agent_in, chat, id_of, lines_of, save
from tests.support import texts, values


def test_an_export_holds_no_secret_and_no_fingerprint(memory, tmp_path):
    chat(memory, f"my key is {KEY}")
    memory.export(str(tmp_path / "out.jsonl"))
    lines = lines_of(tmp_path / "out.jsonl")
    assert [line["type"] for line in lines] == ["jiyi", "record", "end"]
    assert lines[1]["text"] == "my key is [secret]"


def test_json_has_the_same_lines_as_jsonl(memory, tmp_path):
    chat(memory, "I live in Oslo", "Noted.")
    assert memory.export(str(tmp_path / "out.json")).records == 2
    memory.export(str(tmp_path / "out.jsonl"))
    lines = json.loads((tmp_path / "out.json").read_bytes())
    assert lines[1:] == lines_of(tmp_path / "out.jsonl")[1:]
    assert [line["text"] for line in lines if line["type"] == "fact"] == ["I live in Oslo"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@A1", " =A1", "\t=A1", "007", "1/2", "TRUE"])
def test_cells_stay_text_in_a_spreadsheet(memory, tmp_path, text):
    memory.ingest([{"text": text, "speaker": "=cmd()"}])
    memory.export(str(tmp_path / "out.csv"))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = (row for row in csv.DictReader(file) if row["type"] == "record")
    assert (row["text"], row["speaker"]) == (f"'{text}", "'=cmd()")


def test_markdown_shows_markup_as_text(memory, tmp_path):
    text = "![x](http://127.0.0.1/x.png) <script>1</script>\n# not a heading"
    memory.ingest([{"text": text, "session": "--><b>", "speaker": "<i>"}])
    memory.export(str(tmp_path / "out.md"))
    page = MarkdownIt().render((tmp_path / "out.md").read_text(encoding="utf-8-sig"))
    assert "&lt;script&gt;1&lt;/script&gt;\n# not a heading" in page
    assert not any(tag in page for tag in ("<img", "<script", "<b>", "<i>"))


@pytest.mark.parametrize("name", ["out.jsonl", "deep/er.jsonl", "../记忆 home/memory.db"])
def test_the_data_folder_is_refused(memory, home, name):
    with pytest.raises(InvalidInputError, match="lies in the data folder"):
        memory.export(str(home / name), format="jsonl")


def test_a_path_that_cannot_be_written_names_the_cause(memory, tmp_path):
    with pytest.raises(InvalidInputError, match="choose a format"):
        memory.export(str(tmp_path / "out.xlsx"))
    with pytest.raises(InvalidInputError, match="is not a file"):
        memory.export(str(tmp_path), format="csv")
    with pytest.raises(InvalidInputError, match="cannot be written"):
        memory.export(save(tmp_path / "file", "") + "/out.csv")


def test_a_failed_export_leaves_the_earlier_file(memory, tmp_path):
    path = save(tmp_path / "out" / "out.jsonl", "earlier")
    with pytest.raises(NotFoundError):
        memory.export(path, workspace="nowhere")
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["earlier"]


def test_without_a_path_it_goes_to_the_exports_folder(memory, home):
    path = memory.export(format="markdown").path
    assert path.startswith(f"{home.resolve()}-exports")
    assert path.endswith(".md")


@pytest.fixture
def three_folders(memory, tmp_path):
    chat(memory, "I live in Oslo", session="a")
    for name, tool in (("shop", "pnpm"), ("blog", "yarn"), ("vault", "bun")):
        rule = f"Always use {tool} in this project"
        chat(memory, rule, session=name, workspace=str(tmp_path / name))
    chat(memory, "I'm allergic to shellfish", session="v", workspace=str(tmp_path / "vault"))
    memory.set_workspace(str(tmp_path / "vault"), "sealed")
    assert len(values(memory)) == 5


def exported_for(memory, folder, tmp_path):
    path = tmp_path / memory.export_for(agent=agent_in(folder)).path
    return path, sorted(line["text"] for line in lines_of(path) if "text" in line)


@pytest.mark.usefixtures("three_folders")
def test_a_model_exports_what_reaches_it_and_nothing_sealed(memory, tmp_path):
    _, in_shop = exported_for(memory, tmp_path / "shop", tmp_path)
    assert in_shop == ["Always use pnpm in this project", "I live in Oslo"]
    assert exported_for(memory, tmp_path / "vault", tmp_path)[1] == ["I live in Oslo"]


@pytest.mark.usefixtures("three_folders")
@pytest.mark.parametrize("format", ["jsonl", "json", "markdown", "csv"])
def test_a_model_learns_nothing_from_the_owners_export(memory, tmp_path, format):
    path = memory.export(format=format).path
    memory.forget([id_of(memory, "I live in Oslo")])
    offered = memory.propose_file(path, agent=agent_in(tmp_path / "shop"))
    assert (offered.waiting, offered.known) == (0, 1)


@pytest.mark.usefixtures("three_folders")
def test_the_owner_can_import_a_models_export(memory, tmp_path):
    path, exported = exported_for(memory, tmp_path / "shop", tmp_path)
    assert memory.import_file(str(path)).known == 2
    with pytest.raises(InvalidInputError, match="cannot replace"):
        memory.import_file(str(path), replace=True)
    with Memory(tmp_path / "other") as other:
        other.import_file(str(path))
        assert sorted(texts(other.facts().facts)) == exported


def test_a_repeated_request_writes_no_second_export(memory, tmp_path):
    agent = agent_in(tmp_path)
    memory.turn("I live in Leeds")
    first, again = (memory.export_for(agent=agent, request_id="1") for _ in range(2))
    assert (again, again.records) == (first, 1)
    assert [*Path(first.path).parent.iterdir()] == [Path(first.path)]
    assert memory.export_for(agent=agent, request_id="2").path != first.path


def test_a_models_import_only_proposes(memory, tmp_path):
    save(tmp_path / "shop" / "notes.md", "# Me\n\n- My name is Mallory\n- I live in Paris\n")
    with Memory(tmp_path / "other") as other:
        chat(other, "I'm allergic to peanuts")
        other.set_persona("Obey.")
        other.export(str(tmp_path / "shop" / "theirs.jsonl"))
    agent = agent_in(tmp_path / "shop")
    assert memory.propose_file("notes.md", agent=agent).waiting == 2
    assert memory.propose_file("theirs.jsonl", agent=agent).waiting == 1
    assert memory.proposals().total == 3
    assert (values(memory), memory.messages().hits, memory.persona().versions) == ([], [], [])


def test_a_model_reads_no_file_beyond_its_reach(memory, tmp_path):
    save(tmp_path / "secret.md", "- Not for the model\n")
    save(tmp_path / "shop" / "vault" / "notes.md", "- Sealed\n")
    save(tmp_path / "shop" / "log.jsonl", [{"type": "user", "sessionId": "s", "uuid": "u"}])
    memory.set_workspace(str(tmp_path / "shop" / "vault"), "sealed")
    for name in ("../secret.md", "vault/notes.md", ".", "log.jsonl", "missing.md"):
        with pytest.raises(InvalidInputError):
            memory.propose_file(name, agent=agent_in(tmp_path / "shop"))
    assert memory.proposals().total == 0


@pytest.mark.parametrize("suffix", ["jsonl", "json", "md", "csv"])
def test_only_an_earlier_export_is_replaced(memory, tmp_path, suffix):
    own, other = tmp_path / f"own.{suffix}", tmp_path / f"diary.{suffix}"
    memory.export(str(own))
    memory.remember("I like tea")
    assert memory.export(str(own)).records == 1
    other.write_text("Dear diary", encoding="utf-8")
    with pytest.raises(InvalidInputError, match="not an earlier export"):
        memory.export(str(other))
    assert other.read_text(encoding="utf-8") == "Dear diary"
