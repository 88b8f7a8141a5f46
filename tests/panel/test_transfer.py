"""Import, export, other plugins, backups and the bridge."""

import json

from filelock import FileLock
from playwright.sync_api import expect

from tests.hindsight.fake_server import fake_hindsight
from tests.support import local_server


def test_an_import_is_previewed_shows_progress_and_can_be_exported_again(panel, tmp_path):
    notes, exported = tmp_path / "我的 notes.md", tmp_path / "out.csv"
    notes.write_text("- The boiler is serviced in May\n- 车位在 B2\n", encoding="utf-8")
    page = panel.go("settings/transfer")
    page.get_by_label("File or folder").fill("notes.md")
    panel.press("Preview")
    expect(page.get_by_role("alert")).to_contain_text("not a whole path")
    page.get_by_label("File or folder").fill(str(tmp_path / "missing.md"))
    panel.press("Preview")
    expect(page.get_by_role("alert")).to_contain_text("missing.md")
    page.get_by_label("File or folder").fill(f'"{notes}"')
    panel.press("Preview")
    expect(panel.dialog).to_contain_text("New records to import: 2")
    assert panel.call("browse")["total"] == 0
    with FileLock(panel.kernel.home / "write.lock", mode=0o600):  # so that it has to wait
        panel.press("Import")
        expect(panel.dialog.get_by_role("progressbar")).to_be_visible()
        for _ in range(3):
            page.keyboard.press("Escape")
        expect(panel.dialog.get_by_role("button", name="Cancel")).to_be_disabled()
    expect(panel.card("Import")).to_contain_text("New records imported: 2")

    page.get_by_label("Save as").fill(str(exported))
    expect(page.get_by_label("Format")).to_have_value("csv")
    panel.press("Export")
    expect(panel.card("Export")).to_contain_text(f"Saved to {exported}")
    assert "车位在 B2" in exported.read_text(encoding="utf-8")


def test_home_offers_to_move_in_from_another_plugin_in_one_step(open_panel, start_kernel, tmp_path):
    patch, store = tmp_path / "dsh/cordis.patch.yml", tmp_path / "dsh/storages/dsh-memnexus"
    store.mkdir(parents=True)
    rows = "- insert:\n    - id: nexus\n      name: dsh-memnexus\n"
    patch.write_text(rows, encoding="utf-8")
    record = {"id": "1", "text": "The kiln fires on Fridays", "createdAt": "2025-03-01T10:00:00Z"}
    (store / "memories.jsonl").write_text(json.dumps(record) + "\n", encoding="utf-8")
    panel = open_panel(start_kernel(HOME=str(tmp_path), USERPROFILE=str(tmp_path)))
    page = panel.go()
    panel.press("Import its memory and switch it off")
    expect(page.get_by_text("New records imported: 1")).to_be_visible()
    expect(page.get_by_role("link", name="Proposals to review")).to_contain_text("1")
    assert "disabled" in patch.read_text(encoding="utf-8")
    panel.press("Switch it on again")
    expect(page.get_by_text("DSH also has dsh-memnexus")).to_be_visible()
    assert patch.read_text(encoding="utf-8") == rows


def test_a_backup_is_taken_restored_and_deleted(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    panel.say("I love hiking")
    page = panel.go("settings/storage")
    panel.press("Back up now")
    taken = page.locator("li", has_text="Taken by you")
    expect(taken).to_be_visible()
    panel.say("I love jazz")
    panel.press("Restore", taken)
    expect(panel.dialog).to_contain_text("is sound")
    panel.press("Restore")
    expect(panel.toast).to_contain_text("Left out as forgotten: 0")
    expect(page.locator("li", has_text="Before a restore")).to_be_visible()
    assert panel.facts() == ["I love hiking"]
    panel.press("Delete this backup", taken)
    panel.press("Delete")
    expect(taken).to_have_count(0)
    panel.press("Check")
    expect(panel.toast).to_contain_text("No damage")


def test_the_bridge_sends_nothing_before_its_address_is_confirmed(panel):
    received = []
    unit = {"id": "u1", "text": "The deploy key rotates monthly"}

    def hindsight(handler):
        received.append(handler.rfile.read(int(handler.headers.get("Content-Length", 0))))
        reply = {"banks": [], "items": [], "total": 0, "success": True, "results": [unit]}
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(json.dumps(reply).encode())

    panel.say("I love hiking")
    page = panel.go("settings/bridge")
    with local_server(hindsight) as url:
        page.get_by_label("Address").fill(url)
        page.get_by_label("Bank").fill("team")
        panel.press("Connect…")
        expect(panel.dialog).to_contain_text(url)
        assert received == []
        panel.press("Trust and connect")
        panel.press("Push")
        assert b"hiking" not in b"".join(received)
        panel.press("Push", panel.dialog)
        expect(panel.toast).to_contain_text("Sent: 1.")
        assert b"I love hiking" in b"".join(received)
        panel.press("Pull")
        page.get_by_label("About").fill("deploy")
        panel.press("Pull")
        expect(panel.toast).to_contain_text("Stored: 1.")
        panel.press("Disconnect")
        panel.press("Disconnect", panel.dialog)
        expect(panel.card("The bridge is off")).to_be_visible()


def test_the_bridge_shows_what_an_earlier_bank_still_has(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    (turn,) = panel.say("I love hiking")
    with fake_hindsight() as server:
        for bank in ("old", "new"):
            panel.call("connect_hindsight", address=server.url, bank=bank)
            panel.call("push_hindsight")
        page = panel.go("settings/bridge")
        expect(page.locator("main")).to_contain_text("The earlier bank old")
        server.interfere = lambda method, _: method == "DELETE" and (403, {}, {})
        panel.call("forget", ids=[turn["id"]])
        panel.catch_up()
        expect(panel.card("The bridge is on")).to_contain_text("still to be taken back: 1")
