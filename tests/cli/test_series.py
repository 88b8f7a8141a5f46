import pytest

PERSONA = "# 人设\n\n你叫小忆，先给结论。\n\t- Be brief\n"


@pytest.mark.usefixtures("either_way")
def test_a_project_is_revised_and_a_stale_update_refused(jiyi, memory, agent):
    assert "No project state yet" in jiyi("project").out
    memory.update_project(task="Move to Postgres", blockers="No staging", agent=agent)
    shown = jiyi("project", "set", "--next", "Dump the schema", "--blockers=").out
    assert shown == jiyi("project").out == jiyi("project", "list").out
    heading, task, action = shown.splitlines()
    assert "revision 2" in heading
    assert (task[:24], task[-9:]) == ("  Task: Move to Postgres", "the model")
    assert action.endswith("you")
    stale = jiyi("project", "set", "--task", "Other", "--revision", "1")
    assert (stale.code, "the latest is 2" in stale.err) == (1, True)
    history = jiyi("project", "history", "--json").json["projects"]
    assert [each["revision"] for each in history] == [2, 1]
    assert jiyi("project", "-w", "../other", "--json").json == {"projects": []}
    assert jiyi("project", "set").code == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_persona_is_read_as_editors_and_shells_save_it(jiyi, tmp_path, encoding):
    saved = PERSONA.replace("\n", "\r\n").encode(encoding)
    (tmp_path / "人 设.md").write_bytes(saved)
    assert "version 1" in jiyi("persona", "set", "人 设.md").out
    assert jiyi("persona").out == PERSONA
    assert "version 1" in jiyi("persona", "set", "-", stdin=saved).out


@pytest.mark.usefixtures("either_way")
def test_versions_are_listed_compared_cleared_and_brought_back(jiyi):
    assert (jiyi("persona").out, jiyi("persona", "diff").code) == ("", 1)
    jiyi("persona", "set", "-", stdin=b"Be brief.\nNo emoji.\n")
    assert "+Be brief." in jiyi("persona", "diff").out
    jiyi("persona", "set", "-", stdin=b"Be thorough.\nNo emoji.\n")
    assert jiyi("persona", "diff").out.endswith("-Be brief.\n+Be thorough.\n No emoji.\n")
    assert jiyi("persona", "diff", "2", "2").out == "They are the same.\n"
    jiyi("persona", "clear")
    assert "Be thorough" not in jiyi("turn", "hello").out
    jiyi("persona", "set", "-", stdin=jiyi("persona", "show", "1").out.encode())
    assert "Be brief" in jiyi("turn", "hello").out
    assert jiyi("persona", "versions").out.count("  version ") == 4
    assert jiyi("persona", "diff", "1", "--json").json == {"old": 1, "new": 4, "lines": []}


def test_a_bad_persona_leaves_the_one_in_force(jiyi):
    jiyi("persona", "set", "-", stdin=b"Be brief.\n")
    for arguments, stdin, cause in [
        (["set", "-"], b" \n", "blank"),
        (["set", "-"], b"\x89PNG\xff\xff\x00\x80\xff", "not text"),
        (["set", "-"], b"word " * 5000, "20000"),
        (["set", "-"], b"word " * 50_000, "larger than"),
        (["set", "missing.md"], b"", "missing.md"),
        (["set", "-", "--version", "0"], b"Be long.", "the latest is 1"),
        (["show", "7"], b"", "no version 7"),
    ]:
        outcome = jiyi("persona", *arguments, stdin=stdin)
        assert outcome.code
        assert cause in outcome.err
    assert jiyi("persona").out == "Be brief.\n"
