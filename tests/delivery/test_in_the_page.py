"""Solving exercises in a chapter, and the practice page, in the built site on a local Pyodide."""

import json
import re

import pytest
from browse import faults
from delivery.answers import MIDPOINTS, model_answer, with_answers
from delivery.browsing import axe_faults, new_context
from delivery.exercise_in_page import Exercise, import_notebooks
from grading.samples import saved, solved
from playwright.sync_api import expect
from treegrade.course.catalogue import course
from treegrade.frontends.own_work import check_paths

pytestmark = [pytest.mark.browser, pytest.mark.site, pytest.mark.xdist_group("lite")]
CHAPTER = "03_cart"
WRONG = [
    ("find_best_split", MIDPOINTS),
    ("find_best_split", "def find_best_split(X, y):\n    return 0, X[0, 0] / y[len(y)]"),
    ("first_minimum", "def first_minimum(scores, tolerance):\n    return int(np.argmin(scores))"),
    ("midpoints", "def midpoints(x):\n    u = np.unique(x)\n    return (u[:-1] + u[1:]) / 2"),
    ("midpoints", "from sklearn import tree\ndef midpoints(x):\n    return tree.f()"),
    ("midpoints", "def midpoints(x)\n    return x"),
    ("midpoints", "def middles(x):\n    return x"),
]


@pytest.fixture(scope="module")
def chapter(chromium, address):
    """One tab, so that Python is started as seldom as possible."""
    with new_context(chromium) as context:
        page = context.new_page()
        page.goto(f"{address}book/{CHAPTER}.html")
        yield page


@pytest.fixture
def page(context):
    return context.new_page()


def test_a_reader_who_opens_no_exercise_fetches_no_python_and_no_editor(page, address):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    for name, last_shown in {
        "index": ".starts",
        CHAPTER: "[data-exercise][data-state=unwritten]",
        "practice": "text=Start with predict_row",
    }.items():
        page.goto(f"{address}book/{name}.html")
        page.locator(last_shown).first.wait_for()
    heavy = re.compile(r"pyodide|python\.js|workbench|\.zip|\.whl|contracts")
    assert [url for url in requests if heavy.search(url) or not url.startswith(address)] == []


def test_wrong_answers_get_the_verdicts_of_the_command(chapter, starters, tmp_path):
    for name, source in WRONG:
        path = tmp_path / f"{CHAPTER}.ipynb"
        path.write_bytes(saved(with_answers(starters / path.name, {name: source})))
        (wanted,) = check_paths([path], only=[name]).exercises
        exercise = Exercise(chapter, name)
        assert exercise.check(source) == f"Not yet: {wanted.score:g} of {wanted.max_score:g}."
        shown = exercise.fold.locator(".verdict").inner_text()
        assert re.findall(r"Mistakes?: (.*)", shown) == (
            [", then ".join(wanted.mistakes)] if wanted.mistakes else []
        )
        assert re.findall(r"✗ ([\w-]+)", shown.splitlines()[0])[1:] == (
            [] if wanted.status == "missing" else wanted.lost
        )


def test_a_score_follows_the_answers_that_it_builds_on(chapter):
    search, grow = (Exercise(chapter, one) for one in ("best_split", "grow_classification_tree"))
    assert search.check(model_answer(CHAPTER, "best_split")) == "Passed: 5 of 5."
    assert grow.check(model_answer(CHAPTER, "grow_classification_tree")) == "Passed: 6 of 6."
    grow.write("def grow_classification_tree(): 'edited'")
    expect(grow.status).to_have_text("Changed since this check.")
    expect(grow.score).to_have_text("Not checked")
    expect(search.score).to_have_text("5 of 5")
    grow.write(model_answer(CHAPTER, "grow_classification_tree"))
    expect(grow.score).to_have_text("6 of 6")
    expect(grow.fold.locator(".verdict")).to_have_css("filter", "none")

    search.write("def best_split(*arguments):\n    return None")
    expect(grow.score).to_have_text("Not checked")
    expect(grow.fold.locator(".verdict")).to_have_css("filter", "grayscale(1)")
    search.finish("Check")
    expect(grow.fold).to_have_attribute("data-state", "failing")
    search.check("")
    grow.finish("Check")
    expect(grow.fold.locator(".verdict")).to_contain_text("is not defined")


def test_an_error_is_marked_at_its_line_and_text_stays_text(chapter):
    exercise = Exercise(chapter, "midpoints")
    exercise.check("def midpoints(x):\n    a = 1\n    b = = 2\n    return a")
    expect(exercise.fold.locator(".at-fault")).to_have_text("b = = 2")
    tag = "<img src=x>"
    exercise.check(f"def midpoints(x):\n    print('{tag}')\n    raise OSError('{tag}')")
    expect(exercise.fold.locator(".verdict")).to_contain_text(f"OSError: {tag}")
    exercise.finish("Run")
    expect(exercise.fold.locator(".output")).to_contain_text(f"{tag}\nyour input, line")
    assert exercise.fold.locator("img").count() == 0


def test_a_cell_in_ipython_s_syntax_is_checked_too(chapter):
    exercise = Exercise(chapter, "midpoints")
    assert exercise.check(f"%%time\n{model_answer(CHAPTER, 'midpoints')}") == "Passed: 3 of 3."
    exercise.press("Start again")
    expect(exercise.editor).to_contain_text("YOUR CODE HERE")


def test_stop_ends_a_loop_that_nothing_else_can(chapter):
    exercise = Exercise(chapter, "first_minimum")
    exercise.write("def first_minimum(*_):\n    print('é, so far')\n    sum(range(10**15))")
    exercise.press("Run")
    expect(exercise.fold.locator(".output")).to_contain_text("é, so far")
    assert exercise.finish("Stop") == "Stopped."
    exercise.write("print(6 * 7)\n'done'", exercise.fold.get_by_role("textbox", name="Your input"))
    assert exercise.finish("Run") == "Finished."
    expect(exercise.fold.locator(".output")).to_have_text("42\n'done'")

    # A check goes on to score the chapter's other answers, and so meets that loop again.
    other = Exercise(chapter, "midpoints")
    assert other.check(model_answer(CHAPTER, "midpoints")) == "Passed: 3 of 3."
    chapter.wait_for_timeout(2000)
    assert other.finish("Check") == "Passed: 3 of 3."


def test_the_keyboard_does_everything_and_is_never_trapped(chapter):
    name, keys = "gini_scores", chapter.keyboard
    chapter.locator(f"[data-exercise={name}] > summary").press("Enter")
    exercise = Exercise(chapter, name)
    check = exercise.fold.get_by_role("button", name="Check")
    check.press("Shift+Tab")
    expect(exercise.editor).to_be_focused()
    keys.press("Tab")
    expect(check).to_be_focused()

    keys.press("Shift+Tab")
    keys.press("ControlOrMeta+a")
    keys.type(f"def {name}(*_):\nreturn 0")
    keys.press("Tab")
    assert exercise.editor.locator(".cm-line").last.text_content() == f"{' ' * 8}return 0"
    keys.press("ControlOrMeta+Enter")
    expect(exercise.status).to_have_text("Not yet: 0 of 5.")
    for key in ("Escape", "Tab", "Tab", "Tab", "Enter"):
        keys.press(key)
    expect(exercise.fold.locator(".hints")).to_have_text(re.compile(r"^Hint 1 of 3\.(?!.*Hint 2)"))


def test_an_exercise_at_work_is_accessible_on_a_desk_and_on_a_phone_at_night(chapter):
    exercise = Exercise(chapter, "find_best_split")
    exercise.check(f"{MIDPOINTS}\nprint('a', True)  # and then\n1 / 0")
    exercise.finish("Run")
    exercise.press("Hint")
    within = "[data-exercise=find_best_split]"
    assert axe_faults(chapter, within) == []
    chapter.set_viewport_size({"width": 375, "height": 800})
    chapter.emulate_media(color_scheme="dark")
    expect(chapter.locator("html")).to_have_attribute("data-theme", "dark")
    assert faults(chapter) + axe_faults(chapter, within) == []
    chapter.emulate_media(media="print")
    expect(exercise.fold.locator("> summary")).to_be_visible()
    expect(exercise.fold.locator(".exercise-body")).to_be_hidden()
    chapter.emulate_media(media="screen")


def test_a_runtime_out_of_reach_and_blocked_storage_are_explained_and_lose_nothing(page, address):
    page.add_init_script("""for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })
    }""")
    parts = ["pyodide.mjs", "engine.zip", "pyodide.asm.wasm", "numpy-"]
    page.context.route(lambda url: bool(parts) and parts[0] in url, lambda route: route.abort())
    page.goto(f"{address}book/{CHAPTER}.html#exercise-midpoints")
    exercise = Exercise(page, "midpoints")
    exercise.write(model_answer(CHAPTER, "midpoints"))
    expect(exercise.fold).to_contain_text("does not let the site store anything")
    while parts:
        assert exercise.finish("Check").startswith("Python could not be fetched from"), parts
        parts.pop(0)
    assert exercise.finish("Check") == "Passed: 3 of 3."
    expect(exercise.score).to_have_text("3 of 3")


def test_full_storage_is_explained(page, address):
    page.add_init_script("""IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError")
    }""")
    page.context.route("**/pyodide.mjs", lambda route: route.abort())
    page.goto(f"{address}book/{CHAPTER}.html#exercise-midpoints")
    exercise = Exercise(page, "midpoints")
    exercise.write("def midpoints(): 'kept'")
    expect(exercise.fold).to_contain_text("storage is full")


def test_beside_jupyterlab_an_exercise_leads_to_the_learner_s_own_notebook(page, address, site):
    facts = json.loads((site / "_static" / "work.json").read_bytes()) | {"local": True}
    page.route("**/work.json", lambda route: route.fulfill(json=facts))
    page.goto(f"{address}book/{CHAPTER}.html#exercise-midpoints")
    fold = page.locator("[data-exercise=midpoints]")
    link = fold.get_by_role("link", name="Open your notebook")
    expect(link).to_have_attribute("href", re.compile(f"jupyterlab/{CHAPTER}.ipynb"))
    assert (fold.get_by_role("textbox").count(), page.workers) == (0, [])


def test_the_filters_narrow_the_list_and_a_row_opens_its_exercise(page, address):
    page.context.route("**/pyodide.mjs", lambda route: route.abort())
    page.goto(f"{address}book/practice.html")
    shown = page.locator(".practice li:visible a")
    assert sorted(shown.all_inner_texts()) == sorted(course().assignment_of)
    page.get_by_label("Progress").select_option("Passed")
    expect(shown).to_have_count(0)
    page.get_by_label("Progress").select_option("Not started")
    page.locator("[name=assignment]").select_option("02_impurity")
    page.get_by_label("Difficulty").select_option("Hard")
    expect(shown).to_have_text(["learn_decision_tree"])
    page.get_by_label("Difficulty").select_option("All")
    page.locator("[name=words]").fill("ENTROPY bits")
    shown.filter(has_text="entropy").click()
    expect(page.locator("[data-exercise=entropy] .contract .katex").first).to_be_in_viewport()


def test_every_model_solution_passes_and_no_score_outlives_its_code(page, address):
    page.goto(f"{address}book/practice.html")
    import_notebooks(page, {name: solved(name) for name in course().assignments})
    count = len(course().assignment_of)
    points = sum(course().assignment(name).points for name in course().assignments)
    total = page.locator(".practice-total")
    expect(page.locator(".practice li[data-state=unwritten]")).to_have_count(0)
    expect(page.locator(".practice li[data-state=unchecked]")).to_have_count(0)
    assert page.locator(".practice li[data-state=failing] a").all_inner_texts() == []
    expect(total).to_have_text(f"{count} of {count} passed {points} of {points} points")

    notebook = solved("02_impurity")
    answer = next(cell for cell in notebook["cells"] if cell.get("id") == "answer-entropy")
    answer["source"] = "def entropy(y):\n    return 0.0"
    import_notebooks(page, {"02_impurity": notebook})
    page.get_by_role("button", name="Use the file").click()
    failing = ["entropy", "information_gain", "learn_decision_tree"]
    expect(page.locator(".practice li[data-state=failing] a")).to_have_text(failing)
    assert axe_faults(page, "article") == []

    page.goto(f"{address}book/index.html")
    expect(page.locator(".starts a").first).to_have_text("Continue with entropy")
