"""Times what a learner waits for: start-up, `check()`, `treegrade check` and pytest."""

import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import best_time, print_header, print_row, run_timed
from treegrade.authoring.assignment_file import plan_for
from treegrade.authoring.notebooks import as_bytes, solved_notebook
from treegrade.authoring.sources import course_source
from treegrade.authoring.verifying import result_of
from treegrade.course.catalogue import course
from treegrade.execution.earlier_work import saved_namespace
from treegrade.report.html import exercise_html

PYTHON = sys.executable


def quickest(command: list, folder: Path, runs: int = 3) -> float:
    return min(run_timed(command, folder).seconds for _ in range(runs))


def start_up(folder: Path) -> None:
    print_header("Start-up", "Time")
    for title, arguments in {
        "`import numpy`, for scale": ["-c", "import numpy"],
        "`from treegrade import check`": ["-c", "from treegrade import check"],
        "`treegrade list`": ["-m", "treegrade", "list"],
        "`from sklearn.tree import ...`, for scale": ["-c", "import sklearn.tree"],
        "`from treeref import DecisionTreeClassifier`": [
            "-c",
            "from treeref import DecisionTreeClassifier",
        ],
    }.items():
        print_row(title, f"{quickest([PYTHON, *arguments], folder):.2f} s")


def check_seconds(name: str, function: Callable, trusted: bool = False) -> float:
    exercise = course().exercise(name)
    return best_time(lambda: exercise_html(result_of(exercise, function, trusted)), budget=0.1)


def in_the_kernel(work: Path) -> None:
    times: dict[str, dict[str, float]] = {
        "Model solution": {},
        "Slowest other right answer": {},
        "A known mistake": {},
    }
    for assignment, names in course().assignments.items():
        models = saved_namespace(work / f"{assignment}.ipynb", names)
        for name in names:
            source = course_source(name)
            row = (
                check_seconds(name, models[name]),
                max(check_seconds(name, style) for style in source.other_answers().values()),
                check_seconds(name, source.spec.mistakes[0].variant, trusted=True),
            )
            for column, seconds in zip(times.values(), row):
                column[name] = seconds
    print_header("`check()` on", "Median", "Slowest", "Next slowest")
    for title, column in times.items():
        worst = sorted(column, key=column.__getitem__, reverse=True)[:2]
        cells = (f"{1000 * column[name]:.0f} ms, `{name}`" for name in worst)
        print_row(title, f"{1000 * statistics.median(column.values()):.0f} ms", *cells)


def whole_notebooks(folder: Path) -> None:
    run_timed([PYTHON, "-m", "treegrade", "nbgrader", "."], folder)
    # Once untimed, so that no figure includes compiling libraries to bytecode.
    for command in (["nbgrader", "validate"], ["pytest", "--treegrade"]):
        run_timed([PYTHON, "-m", *command, "work/03_cart.ipynb"], folder)
    print_header("Solved notebook", "`nbgrader validate`", "`treegrade check`", "pytest")
    for assignment in course().assignments:
        path = f"work/{assignment}.ipynb"
        theirs = quickest([PYTHON, "-m", "nbgrader", "validate", path], folder, runs=1)
        ours = quickest([PYTHON, "-m", "treegrade", "check", path], folder)
        plugin = quickest([PYTHON, "-m", "pytest", "--treegrade", path], folder, runs=1)
        ratio = f"{ours:.2f} s, {theirs / ours:.0f}×"
        print_row(assignment, f"{theirs:.1f} s", ratio, f"{plugin:.2f} s")
    everything = quickest([PYTHON, "-m", "treegrade", "check", "work"], folder)
    print_row("All of them", "", f"{everything:.2f} s", "")


def main(folder: Path) -> None:
    run_timed([PYTHON, "-m", "treegrade", "start", "work"], folder)
    for name in course().assignments:
        (folder / "work" / f"{name}.ipynb").write_bytes(as_bytes(solved_notebook(plan_for(name))))
    start_up(folder)
    print()
    in_the_kernel(folder / "work")
    print()
    whole_notebooks(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
