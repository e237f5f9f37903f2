"""Times a learner's first verdict from a cold start, in the page and in JupyterLite, by turns.

It needs the built book and npm. Everything comes over loopback, Pyodide too, into an empty cache.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page
from timing import print_header, print_row
from treegrade.course.catalogue import course

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / "book"), str(ROOT / "tests")]

from browse import chromium, serve  # noqa: E402
from delivery.answers import MIDPOINTS, model_answer  # noqa: E402
from delivery.browsing import new_context, run_cell  # noqa: E402
from delivery.exercise_in_page import Exercise, import_notebooks  # noqa: E402
from delivery.pyodide_runtime import with_local_runtime  # noqa: E402
from grading.samples import solved  # noqa: E402

ROUNDS, COLD_STARTS = 3, 7
CHAPTER, NAME = "03_cart", "find_best_split"
SHOWS_A_MISTAKE = """(place) =>
  [...document.querySelectorAll(place)].some((one) => one.textContent.includes("Mistake:"))"""
# From the press of Check to the first frame that shows the verdict.
TIME_A_CHECK = """async (fold) => {
  const verdict = fold.querySelector(".verdict"), began = performance.now();
  fold.querySelector(".actions .primary").click();
  await new Promise((done) => new MutationObserver(done).observe(verdict, { childList: true }));
  await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""


def wait_for_the_mistake(page: Page, place: str) -> None:
    """Playwright's own waits come to look only twice a second."""
    page.wait_for_function(SHOWS_A_MISTAKE, arg=place, polling=20)


def in_the_page(page: Page) -> float:
    start = time.perf_counter()
    exercise = Exercise(page, NAME)
    exercise.write(MIDPOINTS)
    exercise.press("Check")
    wait_for_the_mistake(page, ".verdict")
    return time.perf_counter() - start


def in_jupyterlite(page: Page) -> float:
    start = time.perf_counter()
    with page.expect_popup() as opening:
        page.locator(".open-exercises").click()
    notebook = opening.value
    started = "!!window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    notebook.wait_for_function(started, polling=100)
    run_cell(notebook, "from treegrade import")
    run_cell(notebook, f"def {NAME}", MIDPOINTS)
    run_cell(notebook, f'check("{NAME}")')
    wait_for_the_mistake(notebook, ".jp-OutputArea")
    return time.perf_counter() - start


def later_check(exercise: Exercise, source: str) -> float:
    times = []
    for round in range(ROUNDS):
        exercise.write(f"{source}\n# {round}")
        times.append(exercise.fold.evaluate(TIME_A_CHECK))
        exercise.wait()
    return statistics.median(times)


def later_checks(page: Page, address: str) -> dict[str, float]:
    """Of each model solution, in a notebook that holds all the others."""
    page.goto(f"{address}book/practice.html")
    import_notebooks(page, {name: solved(name) for name in course().assignments})
    count = len(course().assignment_of)
    page.get_by_text(f"{count} of {count} passed").wait_for()
    times = {}
    for chapter, names in course().assignments.items():
        page.goto(f"{address}book/{chapter}.html")
        Exercise(page, names[0]).finish("Check")
        for name in names:
            exercise = Exercise(page, name)
            times[name] = later_check(exercise, model_answer(chapter, name))
            assert exercise.status.inner_text().startswith("Passed"), name
    return times


def main(folder: Path) -> None:
    site = with_local_runtime(ROOT / "_build" / "html", folder, shutil.which("npm"))
    firsts: dict = {in_the_page: [], in_jupyterlite: []}
    with serve(site) as address, chromium() as browser:
        for way in [*firsts] * COLD_STARTS:
            with new_context(browser) as context:
                page = context.new_page()
                page.goto(f"{address}book/{CHAPTER}.html")
                firsts[way].append(way(page))
        ours, theirs = map(statistics.median, firsts.values())
        print_header("A verdict in the browser", "Median")
        print_row("The first, in the page", f"{ours:.1f} s")
        print_row(
            "The first, in JupyterLite", f"{theirs:.1f} s ({theirs / ours:.1f} times as long)"
        )
        with new_context(browser) as context:
            times = later_checks(context.new_page(), address)
        print_row(
            "A later one, over all the exercises", f"{statistics.median(times.values()):.2f} s"
        )
        for name in sorted(times, key=times.__getitem__)[-3:]:
            print_row(f"Among the slowest: `{name}`", f"{times[name]:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
