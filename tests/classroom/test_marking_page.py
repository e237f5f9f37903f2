"""`written.html` and the class page, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from grading.samples import solved, write_files

pytestmark = pytest.mark.browser
NAMES = ["=1+1", "a" * 90, 'b, "B"']
KEPT = 'student;item;score;comment;seen\r\n"b, ""B""";entropy;1,5;"Two\nlines";yes\r\n'


@pytest.fixture
def page(chromium):
    with chromium.new_context(viewport={"width": 375, "height": 700}) as context:
        yield context.new_page()


@pytest.fixture
def out(grade):
    notebook = solved()
    answer = next(cell for cell in notebook["cells"] if cell["id"] == "written-question")
    answer["source"] = "</p><script>document.title = 'ran'</script>"
    return grade({f"{name}.ipynb": notebook for name in NAMES}).out


def test_marks_are_typed_kept_as_drafts_and_merged_into_the_current_file(page, out, grade):
    page.add_init_script("delete window.showOpenFilePicker")
    # Playwright subscribes without waiting, so a late listener can miss the chooser.
    page.on("filechooser", lambda _: None)
    page.goto((out / "written.html").as_uri())
    write_files(out, {"marks.csv": KEPT})
    page.get_by_role("button", name="First without a mark").press("Enter")
    page.keyboard.type("3\n")
    assert "must be a number from 0 to 2" in page.get_by_role("status").inner_text()
    page.keyboard.type("2\n1,5")
    page.keyboard.press("Tab")
    page.keyboard.type('=Say "why"; then stop\n0')
    page.reload()
    assert page.get_by_role("status").inner_text().startswith("3 of 3 marked")
    with page.expect_download() as download, page.expect_file_chooser() as chooser:
        page.keyboard.press("ControlOrMeta+s")
        chooser.value.set_files(out / "marks.csv")
    download.value.save_as(out / "marks.csv")
    assert (out / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf" + KEPT.encode())
    run = grade()
    assert list(run.scores.values()) == [31, 30.5, 26.5]
    assert run.result(NAMES[1])["marks"][0]["comment"] == '=Say "why"; then stop'
    assert page.title() != "ran"


def test_a_mark_is_changed_in_place_where_the_browser_can_write(page, out, grade):
    write_files(out, {"marks.csv": f"student,item,score,comment\n{NAMES[1].upper()},written,1,\n"})
    grade()
    page.expose_function("store", lambda text: write_files(out, {"marks.csv": text}) and None)
    page.goto((out / "written.html").as_uri())
    page.evaluate(
        """(text) => { window.showOpenFilePicker = async () => [{
             name: "marks.csv", getFile: async () => new File([text], "marks.csv"),
             createWritable: async () => ({ write: store, close() {} }) }] }""",
        (out / "marks.csv").read_text(),
    )
    page.get_by_label(f"Score of {NAMES[1]}").fill("2")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved to marks.csv").wait_for()
    assert grade().rows[NAMES[1]]["written"] == "2"


def test_every_page_fits_a_phone_and_passes_axe(page, out):
    for path in (
        "class.html",
        "written.html",
        "=1+1/feedback.html",
        "=1+1/code.html",
        "similar/=1+1.html",
    ):
        page.goto((out / path).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
