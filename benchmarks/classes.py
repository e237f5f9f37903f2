"""Times `treegrade grade` beside `nbgrader autograde`, and on classes of growing size."""

import argparse
import csv
import json
import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

from timing import one_core, print_header, print_row, run_timed
from treegrade.authoring.assignment_file import plan_for
from treegrade.authoring.notebooks import as_bytes, solved_notebook, starter_notebook
from treegrade.course.catalogue import course

TREEGRADE = [sys.executable, "-m", "treegrade"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
ASSIGNMENTS, STUDENTS = ["03_cart", "02_impurity", "05_bagging"], 50
RUNS_A_SIDE = 3
PLOT = "import matplotlib.pyplot as plt\nplt.plot(np.arange(9))\nplt.show()"
LOOP = "while True:\n    pass"


def solved(assignment: str, student: int, *scratch: str) -> bytes:
    """A right notebook that is nobody else's, with these cells at its end."""
    notebook = solved_notebook(plan_for(assignment))
    for cell in notebook["cells"]:
        if cell["id"].startswith("answer"):
            cell["source"].append(f"\n\nWRITTEN_BY = {student}")
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook["cells"] += [blank | {"id": f"own-{i}", "source": s} for i, s in enumerate(scratch)]
    return json.dumps(notebook).encode()


def hand_in(folder: Path, assignment: str, student: int, content: bytes) -> None:
    own = folder / "submitted" / f"student{student:04}" / assignment
    own.mkdir(parents=True)
    (own / f"{assignment}.ipynb").write_bytes(content)


def scores(path: Path) -> list[float]:
    with path.open(encoding="utf-8-sig") as file:
        return [float(row["score"]) for row in csv.DictReader(file)]


def grade_afresh(folder: Path, codes: tuple[int, ...] = (0,)) -> tuple[float, float, Path]:
    """With a new seed, so that building the private cases is part of what is timed."""
    os.environ["XDG_STATE_HOME"] = tempfile.mkdtemp(dir=folder)
    out = Path(tempfile.mkdtemp(dir=folder))
    run = run_timed([*TREEGRADE, "grade", "submitted", "--out", out], folder, codes=codes)
    return run.seconds, run.megabytes, out


def beside_nbgrader(folder: Path, assignment: str, students: int) -> None:
    run_timed([*TREEGRADE, "nbgrader", ".", "--assignment", assignment], folder)
    run_timed([*NBGRADER, "generate_assignment", assignment], folder)
    for student in range(students):
        hand_in(folder, assignment, student, solved(assignment, student))
    # Once each, untimed, so that neither pays for compiling its libraries to bytecode.
    run_timed([*NBGRADER, "validate", next(folder.glob("submitted/*/*/*.ipynb"))], folder)
    grade_afresh(folder)
    all_cores, _, out = grade_afresh(folder)
    with one_core():
        # A machine's speed drifts, so our short run is repeated on both sides of their long one.
        before = [grade_afresh(folder)[0] for _ in range(RUNS_A_SIDE)]
        theirs = run_timed([*NBGRADER, "autograde", assignment], folder).seconds
        ours = statistics.median([*before, *(grade_afresh(folder)[0] for _ in range(RUNS_A_SIDE))])
    run_timed([*NBGRADER, "export"], folder)
    full = [course().assignment(assignment).points] * students
    assert scores(out / "grades.csv") == scores(folder / "grades.csv") == full
    times = (f"{seconds:.1f} s" for seconds in (theirs, ours))
    print_row(assignment, students, *times, f"{theirs / ours:.0f}×", f"{all_cores:.1f} s")


def realistic_class(folder: Path, students: int, assignment: str = "02_impurity") -> None:
    """Mostly right, with wrong answers, plots, endless loops, and blank and truncated files."""
    right = solved(assignment, 0)
    kinds = {
        right: 45,
        solved(assignment, 0, PLOT): 15,
        right.replace(b"log2", b"log"): 20,
        right.replace(b"len(", b"size("): 9,
        as_bytes(starter_notebook(plan_for(assignment))): 6,
        right[:999]: 3,
        solved(assignment, 0, LOOP): 1,
        solved(assignment, 0).replace(b"    ### BEGIN SOLUTION", b"    while True: pass", 1): 1,
    }
    chosen = random.Random(students).choices(list(kinds), list(kinds.values()), k=students)
    for student, content in enumerate(chosen):
        hand_in(folder, assignment, student, content.replace(b"BY = 0", b"BY = %d" % student))
    seconds, megabytes, out = grade_afresh(folder, codes=(1,))
    late = folder / "late"
    hand_in(late, assignment, students, right)
    again = run_timed([*TREEGRADE, "grade", late, "--out", out], folder, codes=(1,))
    print_row(f"{students:,}", f"{seconds:.1f} s", f"{megabytes:.0f} MB", f"{again.seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignments", nargs="*", default=ASSIGNMENTS)
    parser.add_argument("--sizes", nargs="*", type=int, default=[200, 2000])
    options = parser.parse_args()
    print_header("Assignment", "Students", "nbgrader", "treegrade", "Ratio", "treegrade, all cores")
    for assignment in options.assignments:
        with tempfile.TemporaryDirectory() as folder:
            beside_nbgrader(Path(folder), assignment, STUDENTS)
    print()
    print_header("Mixed submissions", "Time", "Largest process", "Adding a late student")
    for students in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            realistic_class(Path(folder), students)


if __name__ == "__main__":
    main()
