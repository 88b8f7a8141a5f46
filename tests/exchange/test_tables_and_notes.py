"""Files as people save them."""

from datetime import datetime

import pytest

from jiyi.errors import InvalidInputError
from jiyi.exchange.sources.reading import UnusableError
from jiyi.exchange.sources.times import read_time
from tests.exchange.kit import chat, id_of, save
from tests.support import stored, values

TABLE = """\
date,role,text
2024-06-13,user,我住在杭州，喜欢喝茶
2024-06-14,assistant,"Tea, then.
Noted"
"""
SAID = [
    ("2024-06-13", "user", "我住在杭州，喜欢喝茶"),
    ("2024-06-14", "assistant", "Tea, then.\nNoted"),
]
SAVED = {
    "clean": (TABLE, "utf-8"),
    "bom": (TABLE, "utf-8-sig"),
    "gbk": (TABLE, "gbk"),
    "utf-16": (TABLE.replace(",", "\t").replace("Tea\t", "Tea,"), "utf-16"),
    "crlf": (TABLE.replace("\n", "\r\n"), "utf-8"),
    "semicolons": ("sep=;\n" + TABLE.replace(",", ";").replace("Tea;", "Tea,"), "utf-8"),
    "title and blanks": ("Notes,,\n\n" + TABLE.replace("茶\n", "茶\n\n,,\n"), "utf-8"),
    "chinese": (
        TABLE.replace("date,role,text", "日期,角色,内容").replace(
            "2024-06-13,user", "2024年6月13日,我"
        ),
        "gbk",
    ),
    "dates": (
        TABLE.replace("2024-06-13", "13/06/2024").replace("2024-06-14", "Jun 14 2024"),
        "utf-8",
    ),
}


def history(memory):
    hits = reversed(memory.messages().hits)
    return [(hit.at.date().isoformat(), hit.by, hit.text) for hit in hits]


@pytest.mark.parametrize("way", SAVED)
def test_a_table_imports_the_same_however_it_was_saved(memory, tmp_path, way):
    memory.import_file(save(tmp_path / "saved.csv", *SAVED[way]))
    assert history(memory) == SAID
    assert memory.import_file(save(tmp_path / "clean.csv", TABLE)).added == {}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("01/02/2024,user,x", "could mean more than one day.*--dates"),
        ("June 12,user,x", "no full date"),
        ("2024-06-15,user,one, two", "more cells"),
        ('2024-06-15,user,"open', "quotation mark"),
    ],
)
def test_a_bad_row_is_named_by_its_line(memory, tmp_path, row, cause):
    path = save(tmp_path / "t.csv", f"{TABLE}{row}\n")
    with pytest.raises(InvalidInputError, match=f"t.csv, line 5: .*{cause}"):
        memory.import_file(path)
    assert stored(memory) == []
    assert memory.import_file(path, skip_bad=True).added == {"message": 2}


def test_columns_can_be_mapped_and_the_rest_is_named(memory, tmp_path):
    path = save(
        tmp_path / "t.csv", "Day,Time,Who,Said,Mood\n01/02/2024,9:30 PM,Kim,I live in Oslo,ok\n"
    )
    with pytest.raises(InvalidInputError, match="--map text=NAME"):
        memory.import_file(path)
    with pytest.raises(InvalidInputError, match="no field for `tags`"):
        memory.import_file(path, mapping={"text": "said", "tags": "typo"}, dates="dmy")
    imported = memory.import_file(path, mapping={"text": "said"}, dates="dmy", workspace="shop")
    assert imported.notes == ["Fields that were not understood, and left behind: Mood"]
    (hit,) = memory.messages().hits
    assert (f"{hit.at:%F %R}", hit.by, hit.workspace) == ("2024-02-01 21:30", "Kim", "shop")
    assert values(memory) == []


def test_two_tables_may_number_their_rows_alike(memory, tmp_path):
    for text in ("one", "two"):
        memory.import_file(save(tmp_path / "t.csv", f"id,text\n1,{text}\n"))
    assert sorted(stored(memory)) == ["one", "two"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
def test_json_may_come_from_windows(memory, tmp_path, name, encoding):
    row = {"content": "我住在杭州", "createdAt": 1718280000000}
    content = [row] if name == "t.jsonl" else {"count": 1, "memories": [row]}
    memory.import_file(save(tmp_path / name, content, encoding))
    assert [hit.at.timestamp() for hit in memory.messages().hits] == [1718280000]
    assert values(memory) == ["杭州"]


def test_json_in_another_encoding_needs_its_name(memory, tmp_path):
    path = save(tmp_path / "t.jsonl", [{"text": "我住在杭州"}], "gbk")
    with pytest.raises(InvalidInputError, match=r"line 1: .*--encoding gbk"):
        memory.import_file(path)
    with pytest.raises(InvalidInputError, match="no encoding called"):
        memory.import_file(path, encoding="klingon")
    memory.import_file(path, encoding="gbk")
    assert values(memory) == ["杭州"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2024/6/12", "2024-06-12"),
        ("2024.06.12 9:30", "2024-06-12T09:30"),
        ("20240612", "2024-06-12"),
        ("45455.5", "2024-06-12T12:00"),
        ("2024年6月12日 星期三 下午3:30", "2024-06-12T15:30"),
        ("２０２４年６月１２日 15时30分", "2024-06-12T15:30"),
        ("12 June 2024", "2024-06-12"),
        ("6/13/2024 3:30 PM", "2024-06-13T15:30"),
        ("Wed Jun 12 2024 09:30:00 GMT+0800 (中国标准时间)", "2024-06-12T09:30+08:00"),
        ("1718184600", "2024-06-12T09:30Z"),
    ],
)
def test_times_as_people_write_them(text, meant):
    assert read_time(text) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    "text", ["2024", "June 2024", "09:30", "24/06/12", "2024-06-12 9:30 CST", "soon"]
)
def test_a_time_is_never_guessed(text):
    with pytest.raises(UnusableError):
        read_time(text)


NOTES = """\
---
date: 2024-05-01
---
# About me

I live in Oslo.
我不喜欢香菜

This paragraph was wrapped by an editor at some column, so that it
runs on.

## Allergies
- peanuts
- [ ] ask the doctor about the new medicine

## 2024-06-12
1. I ran a 10k yesterday
2. 2024-06-20: the race is full

> I live in Paris
"""


@pytest.mark.parametrize(
    ("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "gbk"), ("\r", "utf-16")]
)
def test_notes_are_dated_by_their_headings(memory, tmp_path, ending, encoding):
    memory.import_file(save(tmp_path / "me.md", NOTES.replace("\n", ending), encoding))
    assert [(day, text) for day, _, text in history(memory)] == [
        ("2024-05-01", "I live in Oslo."),
        ("2024-05-01", "我不喜欢香菜"),
        (
            "2024-05-01",
            "This paragraph was wrapped by an editor at some column, so that it runs on.",
        ),
        ("2024-05-01", "Allergies: peanuts"),
        ("2024-05-01", "ask the doctor about the new medicine"),
        ("2024-06-12", "I ran a 10k yesterday"),
        ("2024-06-12", "> I live in Paris"),
        ("2024-06-20", "the race is full"),
    ]
    assert {"Oslo", "香菜"} <= set(values(memory))
    assert "Paris" not in values(memory)
    assert [hit.text for hit in memory.search("doctor", tag="Allergies").hits][:1] == [
        "ask the doctor about the new medicine"
    ]


@pytest.mark.parametrize(
    "text", ["我住在杭州", "😀🎉 ¯\\_(ツ)_/¯ ★☆ ①②③", "café", "┌─┐│x│└─┘ ░▒▓", "ok"]
)
def test_a_short_or_odd_note_is_read_as_it_was_written(memory, tmp_path, text):
    memory.import_file(save(tmp_path / "n.txt", text))
    assert stored(memory) == [text]


def test_edited_and_renamed_notes_add_only_what_is_new(memory, tmp_path):
    memory.import_file(save(tmp_path / "a.txt", "my locker is K-417\nI live in Oslo\n"))
    memory.forget([id_of(memory, "my locker is K-417")])
    imported = memory.import_file(
        save(tmp_path / "b.txt", "I like tea\nI live in Oslo\nmy locker is K-417")
    )
    assert (imported.added, imported.known, imported.forgotten) == ({"message": 1}, 1, 1)


def test_a_folder_of_notes_leaves_out_hidden_files_and_exports(memory, tmp_path):
    folder = tmp_path / "vault"
    save(folder / "diary" / "2024-06-12.md", "I ran a 10k yesterday")
    save(folder / ".trash" / "old.md", "I live in Paris")
    save(folder / "empty.md", "")
    chat(memory, "hello")
    memory.export(str(folder / "memory.md"))
    imported = memory.import_file(str(folder))
    assert history(memory)[0] == ("2024-06-12", "user", "I ran a 10k yesterday")
    assert (imported.added, len(imported.notes)) == ({"message": 1}, 1)


@pytest.mark.parametrize(
    ("late", "early"), [("13/06/2024", "2024-06-03"), ("6/13/2024", "2024-03-06")]
)
def test_one_plain_date_shows_how_the_others_are_meant(memory, tmp_path, late, early):
    memory.import_file(save(tmp_path / "t.csv", f"date,text\n03/06/2024,one\n{late},two\n"))
    assert [day for day, _, _ in history(memory)] == [early, "2024-06-13"]


def test_a_row_of_data_is_not_taken_for_the_header(memory, tmp_path):
    with pytest.raises(InvalidInputError, match="no header with a column for the text"):
        memory.import_file(save(tmp_path / "t.csv", "date,role,sort\n2024-06-12,user,note\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.jsonl", '[{"text": "a"},\n{"text": "b"}]'), ("t.json", '{"text": "a"}\n{"text": "b"}')],
)
def test_json_is_read_by_its_content_rather_than_its_suffix(memory, tmp_path, name, content):
    memory.import_file(save(tmp_path / name, content))
    assert stored(memory) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("买牛奶", "gbk"),
        ("# 备忘\n- 周五开会讨论预算", "gbk"),
        ("# 备忘\n\n周五开会", "gbk"),
        ("# an English heading\n" * 2000 + "我喜欢喝茶", "gbk"),
        ("我對花生過敏，住在台北。", "big5"),
        ("José’s flat costs £5", "cp1252"),
        ("I live in Leeds", "utf-16-le"),
        ("\x1b[1m我喜欢喝茶\x1b[0m", "utf-8"),
    ],
    ids=lambda value: ascii(value[-9:]),
)
def test_a_few_words_are_enough_to_tell_the_encoding(memory, tmp_path, text, encoding):
    memory.import_file(save(tmp_path / "memo.md", text, encoding))
    assert stored(memory) == [text.splitlines()[-1].removeprefix("- ")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one column.csv", "text\nTea, green\n"),
        ("wide commas.csv", "日期，内容\n2024-06-12，Tea, green\n"),
        ("strings.json", ["Tea, green"]),
        ("blocks.json", [{"content": [{"type": "image"}, {"type": "text", "text": "Tea, green"}]}]),
        ("rule.md", "Tea, green\n|---|:-:|:-:|\n"),
    ],
)
def test_homely_shapes_are_read(memory, tmp_path, name, content):
    memory.import_file(save(tmp_path / name, content))
    assert stored(memory) == ["Tea, green"]


def test_a_table_with_the_newest_row_first_keeps_a_reply_off_the_record(memory, tmp_path):
    table = """time,role,text
2024-06-12 09:02,assistant,Good luck with the job hunt
2024-06-12 09:01,user,Off the record: I am looking for a job
2024-06-12 08:01,assistant,Hello to you
2024-06-12 08:00,user,Hello
"""
    memory.import_file(save(tmp_path / "chat.csv", table))
    assert sorted(stored(memory)) == ["Hello", "Hello to you"]


def test_a_zone_that_has_only_a_name_is_named_as_the_cause():
    with pytest.raises(UnusableError, match="time zone CST"):
        read_time("2024-06-12 10:00 CST")


@pytest.mark.parametrize("heading", ["Build 2024.13.1", "Part 4711-12-10", "Release 1.40.2024"])
def test_a_number_in_a_heading_is_no_date(memory, tmp_path, heading):
    memory.import_file(save(tmp_path / "log.md", f"# {heading}\n\nIt has shipped"))
    assert stored(memory) == ["It has shipped"]


def test_a_file_that_is_no_text_can_be_left_out_of_a_folder(memory, tmp_path):
    save(tmp_path / "notes" / "tea.md", "I like tea")
    (tmp_path / "notes" / "blob.txt").write_bytes(bytes(range(256)))
    with pytest.raises(InvalidInputError, match=r"blob\.txt is not text"):
        memory.import_file(str(tmp_path / "notes"))
    assert "blob.txt" in memory.import_file(str(tmp_path / "notes"), skip_bad=True).notes[0]
    assert stored(memory) == ["I like tea"]
