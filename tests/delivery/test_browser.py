"""The exercises in JupyterLite, in the built site, on a local Pyodide."""

import contextlib
import shutil
import zipfile
import zlib
from urllib.parse import urlsplit

import pytest
from delivery.answers import MIDPOINTS, answers_in, model_answer
from delivery.browsing import EXECUTE, PATIENCE, cell_with, new_context, run_cell, wait_for_kernel
from grading.installs import ROOT
from grading.samples import points, saved, solved
from grading.scans import ANSWERS
from playwright.sync_api import expect
from treegrade.course.catalogue import course
from treegrade.frontends.own_work import check_paths
from treegrade.lab import load

pytestmark = [pytest.mark.browser, pytest.mark.site, pytest.mark.xdist_group("lite")]
STUBBORN = """
def gini_impurity(y):
    while True:
        try:
            while True: pass
        except: pass
"""
SAVED_TEXT = """async (path) => JSON.stringify(
  (await jupyterapp.serviceManager.contents.get(path, {content: true})).content)"""


@contextlib.contextmanager
def asking_no_other_host(context, address):
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    yield requests
    hosts = {urlsplit(url).netloc for url in requests if url.startswith("http")}
    assert hosts == {urlsplit(address).netloc}


def test_from_a_chapter_to_a_pass_that_is_kept(chromium, site, address, tmp_path):
    with new_context(chromium) as context, asking_no_other_host(context, address) as requests:
        chapter = context.new_page()
        chapter.goto(f"{address}book/03_cart.html")
        assert [url for url in requests if "/lite/" in url] == []
        chapter.locator(".notebook").screenshot(path=tmp_path / "button.png")
        with chapter.expect_popup() as opening:
            chapter.get_by_role("link", name="Open the exercises").click()
        page = opening.value
        wait_for_kernel(page)

        run_cell(page, "from treegrade import")
        run_cell(page, "def find_best_split", MIDPOINTS)
        feedback = run_cell(page, 'check("find_best_split")')
        expect(feedback).to_contain_text("Mistake: midpoint-threshold", timeout=PATIENCE)
        expect(feedback.locator(".treegrade svg")).to_be_visible()
        feedback.screenshot(path=tmp_path / "mistake.png")
        section = course().exercise("find_best_split").section.split()[0]
        target = f"{address}book/03_cart.html#section-{section.replace('.', '-')}"
        expect(feedback.get_by_role("link", name="See 3.")).to_have_attribute("target", "_blank")
        in_the_text = page.get_by_role("link", name=f"section {section}").first
        expect(in_the_text).to_have_attribute("href", target)

        broken = run_cell(page, "def find_best_split", f"{MIDPOINTS})")
        expect(broken).to_contain_text("SyntaxError")
        expect(run_cell(page, 'check("find_best_split")')).to_contain_text("did not run")

        right = model_answer("03_cart", "find_best_split") + "\n# my own work"
        run_cell(page, "def find_best_split", right)
        most = course().exercise("find_best_split").points
        passed = f"✓ find_best_split {most}/{most}"
        expect(run_cell(page, 'check("find_best_split")')).to_contain_text(passed, timeout=PATIENCE)
        # The learner does not save: the site does.
        for _ in range(60):
            if "✓ find_best_split" in page.evaluate(SAVED_TEXT, "03_cart.ipynb"):
                break
            page.wait_for_timeout(250)

        # Other tests share this site, so the newer edition must still work.
        for name in ("03_cart", "04_pruning"):
            path = site / "lite" / "files" / f"{name}.ipynb"
            path.write_bytes(path.read_bytes().replace(b"numpy as np", b"numpy as np  # Newer"))
        page.reload()
        wait_for_kernel(page)
        expect(cell_with(page, "def find_best_split")).to_contain_text("# my own work")
        expect(cell_with(page, 'check("find_best_split")')).to_contain_text(passed)
        assert "# Newer" in page.evaluate(SAVED_TEXT, "04_pruning.ipynb")
        page.screenshot(path=tmp_path / "reloaded.png")

        page.get_by_role("menuitem", name="File").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Download", exact=True).click()
        download.value.save_as(tmp_path / "03_cart.ipynb")
        assert check_paths([tmp_path / "03_cart.ipynb"]).score == most


def test_stop_offers_the_restart_that_a_loop_needs(chromium, address, tmp_path):
    with new_context(chromium) as context, asking_no_other_host(context, address):
        page = context.new_page()
        page.goto(f"{address}lite/notebooks/index.html?path=03_cart.ipynb")
        wait_for_kernel(page)
        run_cell(page, "def midpoints", "while True: pass  # def midpoints")
        expect(page.locator(".jp-KernelStatus-spinner")).to_be_visible()
        page.get_by_role("button", name="Interrupt the kernel").click()
        expect(page.get_by_text("only a restart can stop a running cell")).to_be_visible()
        page.screenshot(path=tmp_path / "stop.png")
        page.get_by_role("button", name="Restart Python").press("Enter")
        expect(page.locator(".jp-KernelStatus-success")).to_be_visible(timeout=PATIENCE)
        wait_for_kernel(page)
        expect(page.locator(".work-warning")).to_have_count(0)


@pytest.fixture(scope="module")
def kernel(chromium, address):
    """Runs code beside the solved notebooks, and gives what it showed."""
    with new_context(chromium) as context:
        page = context.new_page()
        page.goto(f"{address}lite/notebooks/index.html?path=10_practice.ipynb")
        wait_for_kernel(page)
        for name in list(course().assignments)[:-1]:
            page.evaluate(
                """([path, text]) => jupyterapp.serviceManager.contents.save(
                     path, {type: "notebook", format: "json", content: JSON.parse(text)})""",
                [f"{name}.ipynb", saved(solved(name)).decode()],
            )

        def run(code):
            status, shown = page.evaluate(EXECUTE, code)
            assert status == "ok", shown
            return shown

        yield run


@pytest.mark.parametrize("assignment", course().assignments)
def test_the_model_solutions_pass(kernel, assignment):
    kernel("%reset -f")
    cells = [cell for cell in solved(assignment)["cells"] if cell["cell_type"] == "code"]
    for source in ("".join(cell["source"]) for cell in cells):
        if "ready(" not in source and not source.startswith(("check(", "summary(")):
            kernel(source)
    shown = kernel(f"summary({assignment!r})")
    assert f"Total {points(assignment)}/{points(assignment)}" in shown
    assert ("The saved file" in shown) == (assignment == list(course().assignments)[-1])


def test_an_endless_loop_is_stopped_and_hints_are_given(kernel):
    kernel("from treegrade import check, hint")
    kernel(STUBBORN)
    assert kernel("check('gini_impurity').status").endswith("'timeout'")
    assert kernel("hint('gini_impurity')").startswith("Hint 1 of")


@pytest.mark.parametrize("style", ANSWERS)
def test_growth_is_judged_as_on_any_machine(kernel, style):
    kernel((ROOT / "tests/grading/scans.py").read_text("utf-8"))
    kernel(f"from treegrade import check; gini_scores = {style}")
    lost = kernel("check('gini_scores').lost").splitlines()[-1]
    assert lost == ("[]" if style.startswith("linear") else "['speed']")


def test_the_data_arrives_whole(kernel, starters):
    kernel("from pathlib import Path; from treegrade.lab import load; import zlib")
    for path in (starters / "data").iterdir():
        digest = kernel(f"zlib.crc32(Path('data/{path.name}').read_bytes())")
        assert int(digest) == zlib.crc32(path.read_bytes())
    assert int(kernel("len(load('adult')['age'])")) == len(load("adult")["age"])


def test_earlier_answers_come_from_saved_notebooks(kernel):
    kernel("from treegrade.lab import mine, ready")
    assert kernel("ready('mine.gini_impurity') and float(mine.gini_impurity([0, 1]))") == "0.5"


def test_an_experiment_has_names_of_its_own(kernel):
    kernel("from treegrade.lab import when_ready; cut, pow = 1, 2")
    body = "class Kind: zero = np.zeros(1)\n    cut = pow(3, 2); print(cut)"
    shown = kernel(f"@when_ready()\ndef experiment():\n    {body}\nprint(cut, pow)")
    assert shown.split() == ["9", "1", "2"]


def test_a_package_that_cannot_be_loaded_is_named(kernel):
    kernel("from treegrade.lab import ready")
    shown = kernel("if ready('matplotlib'):\n    import matplotlib.pyplot as plt")
    assert "will run once it has the package matplotlib" in shown
    assert kernel("1 + 1") == "2"


def test_the_site_carries_no_answer_and_no_runtime(published, tmp_path):
    assert list(published.rglob("*.wasm")) == []
    for wheel in (published / "lite" / "wheels").iterdir():
        zipfile.ZipFile(wheel).extractall(tmp_path)
    shutil.copytree(published / "lite" / "files", tmp_path / "files")
    assert (tmp_path / "treegrade" / "lab.py").exists()
    assert answers_in(tmp_path) == []
