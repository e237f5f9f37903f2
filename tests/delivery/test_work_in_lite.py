"""A learner's work in JupyterLite's tabs. Python is cut off, since saving must not need it."""

import json
import re
import shutil
import zipfile

import pytest
from delivery.browsing import axe_faults, cell_with, downloaded, new_context
from delivery.work_page import (
    BLOCKED,
    DEAF,
    PATH,
    area,
    first_edition,
    item,
    limit_storage,
    open_page,
    sources,
    store_as_first_edition,
    versions_in,
    write,
)
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.site, pytest.mark.xdist_group("lite")]
OLD = "def midpoints(x):\n    return x  # from the first edition"
CELLS = "jupyterapp.shell.currentWidget.context.model.sharedModel.cells"


def open_tab(context, address, before=None, at=f"notebooks/index.html?path={PATH}"):
    page = context.new_page()
    if before:
        page.add_init_script(before)
    page.goto(f"{address}lite/{at}")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady", polling=250)
    return page


def offline_context(chromium):
    context = new_context(chromium)
    context.route("**/pyodide/**", lambda route: route.abort())
    return context


@pytest.fixture(scope="module")
def browser(chromium, address):
    """It last saw the first edition of the site."""
    with offline_context(chromium) as context:
        notebook = item(PATH, first_edition({"midpoints": OLD}))
        files = [notebook, item("helpers.py", "SMALL = 1\n"), item("windows.py", "A = 1\r\nB\r\n")]
        stores = {"checkpoints": {PATH: [notebook]}, "counters": {"notebook": 3}}
        store_as_first_edition(context, address, files, **stores)
        yield context


@pytest.fixture(scope="module")
def tab(browser, address):
    return open_tab(browser, address)


@pytest.fixture(scope="module")
def asleep(tab, browser, address):
    return open_tab(browser, address, DEAF)


def type_in(page, cell, text):
    page.bring_to_front()
    cell_with(page, cell).locator(".cm-line").first.click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type(text)


def wait_until_shown(page, text):
    shown = f"(text) => {CELLS}.some(({{source}}) => source.includes(text))"
    page.wait_for_function(shown, arg=text, polling=100)


def test_the_first_editions_work_is_all_there(tab):
    expect(cell_with(tab, "def midpoints")).to_contain_text("from the first edition")
    found = tab.evaluate(
        """async (path) => {
          const { contents } = jupyterapp.serviceManager;
          return [(await contents.get("helpers.py", {content: true})).content,
            (await contents.listCheckpoints(path)).length,
            (await contents.newUntitled({type: "notebook"})).name];
        }""",
        PATH,
    )
    assert found == ["SMALL = 1\n", 1, "Untitled4.ipynb"]


def test_python_that_cannot_be_fetched_is_reported_each_time(tab):
    said = tab.get_by_text("Python could not be fetched")
    expect(said).to_be_visible()
    expect(tab.get_by_text("Kernel Connecting")).to_be_hidden()
    with tab.context.expect_event("request", lambda request: "/pyodide/" in request.url):
        tab.get_by_role("button", name="Try again").press("Enter")
    expect(said).to_be_visible()
    tab.locator(".work-notices").get_by_role("button", name="Close").press("Enter")


def test_a_page_and_a_notebook_show_each_others_work(browser, address, tab):
    with open_page(browser, address, "midpoints") as page:
        expect(area(page)).to_have_value(OLD)
        write(page, f"{OLD}, then the page")
        expect(cell_with(tab, "def midpoints")).to_contain_text("then the page")
        type_in(tab, "def midpoints", ", then the notebook")
        expect(area(page)).to_have_value(f"{OLD}, then the page, then the notebook")


def test_typing_in_one_tab_never_overwrites_another(browser, address, tab, asleep):
    type_in(tab, "def gini_scores", " # saved")
    tab.keyboard.press("ControlOrMeta+s")
    tab.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    type_in(asleep, "def best_split", " # typed \n")
    wait_until_shown(tab, "# typed")
    wait_until_shown(asleep, "# saved")
    asleep.keyboard.type("# and on")
    wait_until_shown(tab, "# and on")
    for page in (tab, asleep):
        expect(page.get_by_role("dialog")).to_have_count(0)
    with open_page(browser, address) as page:
        kept = sources(page)
    assert kept["answer-gini_scores"].endswith("# saved")
    assert kept["answer-best_split"].endswith("# and on")


def test_two_copies_of_the_site_on_one_host_keep_their_work_apart(chromium, site, address):
    shutil.copytree(site, site.with_name("twin"), ignore=shutil.ignore_patterns("pyodide", "book"))
    with offline_context(chromium) as context:
        here = open_tab(context, address)
        type_in(here, "def midpoints", " # mine")
        here.evaluate("jupyterapp.shell.currentWidget.context.save()")
        there = open_tab(context, address.replace(f"/{site.name}/", "/twin/"))
        shown = f"{CELLS}.some(({{source}}) => source.includes('# mine'))"
        assert (here.evaluate(shown), there.evaluate(shown)) == (True, False)


def test_cells_that_are_added_moved_run_and_deleted_follow(tab, asleep):
    asleep.evaluate(
        """() => {
          const notebook = jupyterapp.shell.currentWidget.context.model.sharedModel;
          notebook.moveCell(4, 9);
          notebook.deleteCell(0);
          notebook.insertCell(2, {cell_type: "code", source: "print(7)", execution_count: 1,
            outputs: [{output_type: "stream", name: "stdout", text: "7"}]});
        }"""
    )
    wait_until_shown(tab, "print(7)")
    asleep.evaluate(
        """jupyterapp.shell.currentWidget.content.widgets[2].model.outputs.fromJSON(
          [{output_type: "stream", name: "stdout", text: "seven"}])"""
    )
    expect(cell_with(tab, "print(7)").locator(".jp-OutputArea")).to_have_text("seven")
    listing = f"{CELLS}.map(({{id, source}}) => [id, source])"
    assert tab.evaluate(listing) == asleep.evaluate(listing)


def test_when_both_tabs_change_a_cell_either_text_can_be_had(tab, asleep, tmp_path):
    type_in(tab, "def first_minimum", " # first")
    tab.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    type_in(asleep, "def first_minimum", " # second")
    wait_until_shown(tab, "# second")
    tab.bring_to_front()
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 360, "height": 700})
    expect(tab.get_by_text("Two tabs changed the same cell")).to_be_visible()
    expect(tab.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    tab.screenshot(path=tmp_path / "notice.png")
    assert axe_faults(tab, ".work") == []
    tab.locator(".work-notices").get_by_role("button", name="Earlier versions").press("Enter")
    dialog = tab.get_by_role("dialog", name="Earlier versions")
    place = [text.endswith("# first") for text in versions_in(dialog)].index(True)
    dialog.get_by_role("combobox").select_option(index=place)
    tab.screenshot(path=tmp_path / "versions.png")
    assert axe_faults(tab, ".work") == []
    dialog.get_by_role("button", name="Bring this version back").press("Enter")
    wait_until_shown(tab, "# first")
    tab.keyboard.press("Escape")
    expect(dialog).to_have_count(0)


def test_a_text_file_is_kept_in_step_too(browser, address):
    with open_tab(browser, address, at="edit/index.html?path=helpers.py") as editor:
        editor.locator(".cm-line").last.click()
        editor.keyboard.type("LARGE = 2")
        editor.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        with open_page(browser, address) as page:
            file = {"name": "helpers.py", "mimeType": "text/plain", "buffer": b"SMALL = 3\n"}
            page.locator("[type=file]").set_input_files(file)
            page.get_by_role("button", name="Use the file").click()
            expect(editor.locator(".cm-content")).to_have_text("SMALL = 3")
        editor.get_by_role("button", name="Earlier versions").click()
        assert versions_in(editor)[0] == "SMALL = 1\nLARGE = 2"


def test_a_text_file_from_windows_is_saved_as_it_is_shown(browser, address):
    with open_tab(browser, address, at="edit/index.html?path=windows.py") as editor:
        editor.get_by_role("button", name="Earlier versions").wait_for()
        editor.locator(".cm-line").last.click()
        editor.keyboard.type("C = 3")
        editor.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        stored = editor.evaluate(
            "jupyterapp.serviceManager.contents.get('windows.py', {content: true})"
        )
        assert stored["content"] == "A = 1\nB\nC = 3"


def test_a_character_of_two_code_units_arrives_whole(browser, address, tab):
    x, y = "\N{MATHEMATICAL ITALIC SMALL X}", "\N{MATHEMATICAL ITALIC SMALL Y}"
    with open_page(browser, address, "midpoints") as page:
        write(page, f"# {x}1")
        wait_until_shown(tab, f"# {x}1")
        write(page, f"# {y}1, changed")
        wait_until_shown(tab, "1, changed")
    assert f"# {y}1, changed" in tab.evaluate(f"{CELLS}.map(({{source}}) => source)")


def test_with_storage_blocked_a_notebook_opens_and_says_so(chromium, address, tmp_path):
    with offline_context(chromium) as context:
        tab = open_tab(context, address, BLOCKED)
        expect(tab.get_by_text("does not let the site store anything")).to_be_visible()
        type_in(tab, "def find_best_split", " # unsaved")
        tab.screenshot(path=tmp_path / "blocked.png")
        notebook, notices = (tab.locator(one).bounding_box() for one in ("#main", ".work-notices"))
        assert notebook["height"] == pytest.approx(notices["y"], abs=1)
        archive = zipfile.ZipFile(downloaded(tab, "Download my work", tmp_path))
        assert any(
            c["source"].endswith("# unsaved") for c in json.loads(archive.read(PATH))["cells"]
        )


def test_with_storage_full_a_notebook_opens_and_no_dialog_takes_the_typing(chromium, address):
    with offline_context(chromium) as context:
        limit_storage(page := open_page(context, address), quotaSize=1)
        tab = open_tab(context, address)
        expect(tab.get_by_text("Python could not be fetched")).to_be_visible()
        type_in(tab, "def best_split", " # unsaved")
        tab.keyboard.press("ControlOrMeta+s")
        expect(tab.get_by_text("storage is full")).to_be_visible()
        expect(tab.get_by_role("dialog")).to_have_count(0)
        limit_storage(page)
        expect(area(page)).to_have_value(re.compile("# unsaved$"))
