import json
import threading
from uuid import uuid4

from playwright.sync_api import expect

from jiyi.encoder.catalogue import MODELS
from tests.reflect.scripted import FILLER, completion, endpoint
from tests.support import PATIENCE, local_server

SEASICK = "I get seasick on ferries"


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")


def test_switches_and_budgets_are_saved_at_once_and_a_bad_value_is_explained(panel):
    page = panel.go("settings")
    fill(page, "Memories per message", "500")
    expect(page.get_by_role("alert")).to_contain_text("less than or equal to 50")
    fill(page, "Memories per message", "3")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert panel.call("configure")["values"]["recall_items"] == 3
    fill(page, "Memories per message", "")
    expect(page.get_by_label("Memories per message")).to_have_value("8")
    fill(page, "Characters per message", "")
    expect(page.get_by_label("Characters per message")).not_to_be_empty()
    panel.press("Dismiss", panel.toast)
    page.get_by_role("switch", name="Remember conversations").uncheck()
    expect(panel.toast).to_contain_text("Saved")
    assert panel.say("I love hiking")[0]["id"] is None


def test_a_switch_stays_flipped_while_a_refresh_overtakes_its_saving(panel):
    page, held = panel.go("settings"), []
    switch = page.get_by_role("switch", name="Dream")
    switch.wait_for()

    def hold_changes(route):
        held.append(route) if "changes" in route.request.post_data_json else route.continue_()

    page.route("**/call/configure", hold_changes)
    switch.uncheck()
    panel.call("configure", changes={"feed": False})
    panel.say("I love hiking")
    panel.catch_up()
    expect(page.get_by_role("switch", name="Read your feeds")).not_to_be_checked()
    assert not switch.is_checked()
    held[0].continue_()
    expect(panel.toast).to_contain_text("Saved")
    page.unroute_all(behavior="wait")


def test_a_setting_that_the_environment_fixes_says_so(panel):
    page = panel.go("settings/storage")
    expect(panel.card("Data folder")).to_contain_text(str(panel.kernel.home))
    page.get_by_label("Encoder", exact=True).select_option("minilm")
    expect(page.get_by_role("alert")).to_contain_text("JIYI_ENCODER")
    expect(page.get_by_label("Encoder", exact=True)).to_have_value("none")


def test_distil_now_runs_the_model_and_shows_todays_spending(panel):
    turn = {"session": uuid4().hex}
    messages = [
        {"text": f"{SEASICK}, so plan it by train", **turn},
        {"text": FILLER, "role": "assistant", "ending": {}, **turn},
    ]
    panel.call("ingest", messages=messages)
    page, today = panel.go("settings/distillation"), panel.card("Today")
    expect(today).to_contain_text("Digests waiting to be read: 1")
    reply = json.dumps({"facts": [{"quote": SEASICK, "kind": "identity"}]})
    with endpoint(lambda _: completion(reply)) as (url, requests):
        fill(page, "Its API key", "sk-for-tests")
        expect(panel.toast).to_contain_text("Saved")
        fill(page, "Endpoint of your own", url)
        expect(today).not_to_contain_text("No model is at hand")
        panel.press("Distil now")
        expect(today).to_contain_text("321 of 100,000 tokens spent")
    expect(today.get_by_role("button", name="Distil now")).to_be_disabled()
    assert panel.facts() == [SEASICK]
    assert requests[0]["key"] == "Bearer sk-for-tests"
    page.reload()
    expect(page.get_by_label("Its API key")).to_be_empty()


def test_workspaces_are_sealed_switched_off_and_merged(panel, tmp_path):
    old, new, unused = (tmp_path / name for name in ("旧 shop", "new shop", "diary"))
    new.mkdir()
    panel.say("The till is behind the plant", workspace=str(old))
    page = panel.go("settings/workspaces")
    row = page.locator("li", has_text="旧 shop")
    expect(row).to_contain_text("The folder is gone")
    row.get_by_role("combobox").select_option(label="Sealed")
    expect(panel.toast).to_contain_text("Saved")
    panel.press("Merge", row)
    page.get_by_label("Into this folder").fill("new shop")
    panel.press("Merge")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("not a whole path")
    page.get_by_label("Into this folder").fill(f'"{new}"')
    panel.press("Merge")
    merged = page.locator("li", has_text="new shop")
    expect(merged).to_contain_text("1 record")
    expect(merged.get_by_role("combobox")).to_have_value("sealed")

    panel.press("Add a folder")
    panel.dialog.get_by_label("Folder").fill("diary")
    panel.press("Save")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("not a whole path")
    panel.dialog.get_by_label("Folder").fill(str(unused))
    panel.dialog.get_by_label("Mode").select_option(label="Off")
    panel.press("Save")
    expect(page.get_by_label("Mode of diary")).to_have_value("off")
    assert panel.say("A private thought", workspace=str(unused))[0]["id"] is None


def test_a_failed_download_is_tried_again_and_shows_its_progress(open_panel, start_kernel):
    """The mirror refuses, and then sends zeros, which are never complete enough to be checked."""
    is_up, may_end = threading.Event(), threading.Event()
    model = MODELS["default"]

    def mirror(handler):
        handler.send_response(200 if is_up.is_set() else 503)
        handler.end_headers()
        if is_up.is_set():
            handler.wfile.write(bytes(model.files[0].size - 1))
            may_end.wait(PATIENCE)

    with local_server(mirror) as url:
        panel = open_panel(start_kernel(JIYI_ENCODER="default", JIYI_ENCODER_SOURCE=url))
        page = panel.go()
        expect(page.locator(".notice")).to_contain_text("HTTP 503")
        is_up.set()
        panel.press("Try again")
        bar = page.get_by_role("progressbar", name="Downloading the encoder")
        expect(bar).to_have_js_property("value", (model.files[0].size - 1) / model.size)
        may_end.set()


def test_a_seal_covers_the_folders_below_and_is_lifted_only_when_confirmed(panel, tmp_path):
    outer, inner = tmp_path / "clients", tmp_path / "clients" / "acme"
    inner.mkdir(parents=True)
    panel.say("The invoice is late", workspace=str(inner))
    panel.call("set_workspace", workspace=str(outer), mode="sealed")
    page = panel.go("settings/workspaces")
    expect(page.locator("li", has_text="acme")).to_contain_text("Inside clients: Sealed")
    expect(page.get_by_label("Mode of acme").locator("option")).to_have_text(["Sealed", "Off"])
    panel.press("Add a folder")
    panel.dialog.get_by_label("Folder").fill(str(outer / "other"))
    panel.dialog.get_by_label("Mode").select_option(label="Open")
    panel.press("Save")
    expect(panel.toast).to_contain_text("In force: Sealed")

    page.get_by_label("Mode of clients").select_option(label="Work only")
    panel.press("Cancel", panel.dialog)
    expect(page.get_by_label("Mode of clients")).to_have_value("sealed")
    page.get_by_label("Mode of clients").select_option(label="Open")
    panel.press("Let it out")
    expect(page.get_by_label("Mode of acme")).to_have_value("open")
