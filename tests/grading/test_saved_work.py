"""Running a saved file: what stops it, what it may use, and that the kernel agrees with it."""

import contextlib
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from grading.samples import (
    GINI,
    TARGET,
    code_cell,
    defines,
    gini_that,
    in_kernel,
    points,
    run_pytest,
    saved,
    solved,
    with_answer,
    with_cells,
    write_files,
)
from treegrade.authoring.assignment_file import plan_for
from treegrade.course.catalogue import course
from treegrade.course.exercise import Exercise
from treegrade.execution import deadline
from treegrade.execution.calls import LiveRunner
from treegrade.execution.sandbox import client
from treegrade.execution.saved_work import SavedWork
from treegrade.frontends.notebook import summary
from treegrade.judging.grading import grade
from treegrade.submission.reading import read_document

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(scope="module")
def sandbox():
    if sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    with contextlib.closing(client.Sandbox()) as sandbox:
        yield sandbox


def graded(sandbox, notebook, assignment="02_impurity", seed=None):
    work = SavedWork(sandbox.launch, read_document("a.ipynb", saved(notebook)))
    plan = plan_for(assignment)
    result = grade(plan.with_private_cases(seed) if seed else plan.assignment, work)
    return result, {one.name: one for one in result.exercises}


def test_experiments_are_skipped_and_a_cell_that_uses_their_data_is_no_fault(sandbox):
    edited = "@when_ready()\ndef experiment():\n    1 / 0"
    result, _ = graded(sandbox, with_cells(edited, "entropy(given.earns_more)"))
    assert (result.score, result.notes) == (points(), [])


def test_released_experiments_are_skipped_if_untouched_and_run_if_edited(sandbox):
    released = json.loads((RELEASED / "06_forests.ipynb").read_bytes())["cells"]
    experiment = next(s for c in released if (s := "".join(c["source"])).startswith("if ready("))
    cells = ["from treegrade.lab import ready\nsample_features = lambda *_: [0]", experiment]
    assert graded(sandbox, with_cells(*cells, "assert 'dice' not in globals()"))[0].notes == []
    cells[1] += "\n    MARK = 1"
    assert graded(sandbox, with_cells(*cells, "assert 'MARK' in globals()"))[0].notes == []


def test_a_name_from_a_skipped_experiment_is_there_if_an_answer_needs_it(sandbox):
    released = json.loads((RELEASED / "06_forests.ipynb").read_bytes())
    for cell in filter(lambda cell: cell["id"].startswith("answer"), released["cells"]):
        name = cell["id"].removeprefix("answer-")
        source = "".join(
            next(c for c in solved("06_forests")["cells"] if defines(c, name))["source"]
        )
        cell["source"] = source.replace(
            "### BEGIN SOLUTION", "dice" if name == "random_forest" else ""
        )
    result, _ = graded(sandbox, released, "06_forests")
    assert (result.score, result.notes) == (points("06_forests"), [])


def test_a_pack_of_version_1_is_read():
    exercise = Exercise.from_json((RELEASED / "02-midpoints.json").read_bytes())
    assert (exercise.signature, exercise.points) == (
        "midpoints(x)",
        course().exercise("midpoints").points,
    )


def test_the_state_at_a_check_must_pass_the_private_cases_too(sandbox):
    public = str([case.call["args"] for g in course().exercise(TARGET).groups for case in g.cases])
    notebook = gini_that(f"assert str(y.tolist()) in {public!r}, f'LEAK {{y}}'")
    notebook["cells"].append(code_cell(f"def {TARGET}(y):\n    return -1"))
    assert graded(sandbox, notebook)[1][TARGET].score == 4
    result = graded(sandbox, notebook, seed="s")[1][TARGET]
    assert (result.score, "LEAK" in str(result)) == (0, False)


@pytest.mark.parametrize(
    "statement",
    [
        "import os; os._exit(0)",
        "import ctypes; ctypes.string_at(0)",
        "hoard = [bytearray(10**8) for _ in range(99)]",
        "for i in range(10**6): open(str(i), 'w').close()",
    ],
)
def test_a_statement_that_ends_python_costs_nothing_else(sandbox, statement):
    notebook = with_answer(statement + GINI.format("pass"))
    result, _ = graded(sandbox, notebook)
    assert (result.score, "was left out" in result.notes[0]) == (points(), True)


@pytest.mark.parametrize(
    "filling",
    [
        "[open(str(i), 'w').close() for i in range(3000)]",
        "[open(str(i), 'w').write('x' * 15 * 10**6) for i in range(12)]",
        "kept = [tempfile.TemporaryFile() for _ in range(12)]; "
        "[f.write(bytes(15 * 10**6)) for f in kept]",
        "[(os.mkdir('a'), os.chdir('a')) for _ in range(1500)]",
    ],
    ids=["many", "large", "deleted", "deep"],
)
def test_scratch_files_are_limited(sandbox, filling):
    source = f"import os, tempfile, time\ndef {TARGET}(y):\n    {filling}\n    time.sleep(60)"
    work = SavedWork(sandbox.launch, read_document("a.py", source.encode()))
    with work.at_end([TARGET]) as run:
        (outcome,) = run.run(TARGET, [{"args": [0]}], 30).outcomes
    assert "wrote too much to disk" in outcome.message
    assert graded(sandbox, gini_that("import os; assert os.listdir() == ['data']"))[0].passed


@linux_only
def test_a_runaway_list_stays_within_a_small_container(tmp_path, monkeypatch):
    write_files(tmp_path, {"memory.max": f"{768 * 2**20}\n"})
    monkeypatch.setattr(client, "_CONTAINER_LIMITS", [tmp_path / "memory.max"])
    runaway = "hoard = []\n    while len(hoard) < 600:\n        hoard.append(bytes(2**20))"
    notebook = with_answer(f"import numba, pandas\n{GINI.format(runaway)}")
    with contextlib.closing(client.Sandbox()) as small:
        result, exercises = graded(small, notebook)
    assert (result.score, "MemoryError" in exercises[TARGET].evidence.trace) == (points() - 4, True)


def test_a_function_that_loops_is_waited_for_once(monkeypatch):
    """Counted in turns of the loop on a made-up clock, where each takes a millisecond."""
    namespace = {"turns": [0]}
    exec("def loop():\n    while True: turns[0] += 1\ndef user():\n    loop()", namespace)
    monkeypatch.delattr(deadline.signal, "setitimer", raising=False)
    monkeypatch.setattr(deadline.time, "process_time", lambda: namespace["turns"][0] / 1000)
    runner, turns = LiveRunner(namespace), []
    for name in ("user", "user", "loop"):
        assert runner.run(name, [{"args": []}], 5).outcomes[0].kind == "timeout"
        turns.append(namespace["turns"][0] - sum(turns))
    assert turns[0] > 20 * max(turns[1:])


@pytest.mark.parametrize(
    "source", ["import yaml\n" + GINI.format("yaml.safe_load"), GINI.format("import yaml")]
)
def test_the_kernel_tells_at_once_of_a_library_that_is_not_listed(source):
    result = in_kernel(source)
    assert (result.score, result.flag) == (0, "environment")
    assert "`yaml` will not be there when your work is graded" in str(result)


def test_an_earlier_answer_fails_alike_in_the_kernel_and_when_graded(
    sandbox, tmp_path, monkeypatch
):
    monkeypatch.chdir(
        write_files(tmp_path, {"02_impurity.ipynb": with_cells("%%writefile a.txt\nx")})
    )
    borrowing = f"from treegrade.lab import mine\nearlier = mine.{TARGET}\n"
    source = borrowing + GINI.format("earlier(y)")
    for result in (in_kernel(source), graded(sandbox, with_answer(source))[1][TARGET]):
        assert (result.score, f"Copy `{TARGET}` into" in result.evidence.trace) == (0, True)
    exec(f"{borrowing}assert earlier([0, 1]) == 0.5", {})
    assert [path.name for path in tmp_path.iterdir()] == ["02_impurity.ipynb"]


@pytest.mark.parametrize(("statement", "differs"), [("pass", False), ("lingering", True)])
def test_summary_says_if_the_saved_file_differs(tmp_path, monkeypatch, capsys, statement, differs):
    source = GINI.format(statement)
    monkeypatch.chdir(write_files(tmp_path, {"02_impurity.ipynb": {"cells": [code_cell(source)]}}))
    exec(f"{source}\nsummary('02_impurity')", {"summary": summary, "lingering": 1})
    assert (f"scores 0/29 (`{TARGET}` 0, not 4)" in capsys.readouterr().out) == differs


@pytest.mark.parametrize("options", ["-k entropy", "-c pytest.ini -k entropy"])
def test_pytest_refuses_private_cases_under_a_configuration_it_found_itself(tmp_path, options):
    files = {"w/a.ipynb": gini_that("return 9"), "w/pytest.ini": f"[pytest]\naddopts = {options}"}
    write_files(tmp_path, files)
    private = ["w", "--treegrade-private", "--treegrade-no-sandbox"]
    run = run_pytest(tmp_path, *private)
    assert (run.returncode, "name pytest's configuration outright" in run.stderr) == (4, True)
    run = run_pytest(tmp_path, *private, "-c", os.devnull, "--rootdir=.")
    assert f"treegrade: {points() - 4}/{points()}" in run.stdout


def score_with_little_time(sandbox, *cells):
    imports = "import numpy as np\nfrom treegrade import check"
    notebook = saved({"cells": list(map(code_cell, (imports, *cells)))})
    whole = course().assignment("02_impurity")
    assignment = replace(whole, exercises=[replace(whole[TARGET], seconds=0.5)])
    return grade(assignment, SavedWork(sandbox.launch, read_document("a.ipynb", notebook))).score


@pytest.mark.parametrize(
    ("before", "condition", "after"),
    [
        ("wait = False", "wait", "wait = True"),
        ("wait = []", "wait", "wait.append(1)"),
        ("def wait(): return False", "wait()", "def wait(): return True"),
        ("def helper(): pass", "hasattr(helper, 'wait')", "helper.wait = True"),
        ("def wait(seen=[]): return seen", "wait()", "wait().append(1)"),
        ("np.wait = False", "np.wait", "np.wait = True"),
    ],
)
def test_an_answer_that_loops_only_after_its_check_keeps_its_marks(
    sandbox, before, condition, after
):
    cells = before, GINI.format(f"while {condition}: pass"), f"check({TARGET!r})", after
    assert score_with_little_time(sandbox, *cells) == 4


@pytest.mark.parametrize(("written", "is_named"), [("gini_impurty", True), ("helper", False)])
def test_a_misspelt_function_is_pointed_out(sandbox, written, is_named):
    source = GINI.format("pass").replace(TARGET, written)
    for result in (in_kernel(source), graded(sandbox, with_answer(source))[1][TARGET]):
        assert (f"If `{written}` is your answer" in str(result)) == is_named


def test_an_endless_helper_does_not_cost_a_later_exercise_its_state_at_its_check(sandbox):
    cells = [
        "import numpy as np\nfrom treegrade import check",
        "def error_rate(y):\n    return entropy(y) if len(y) == 1 else min_error(y)",
        "min_error = lambda y: len(y) and 1 - np.unique(y, return_counts=True)[1].max() / len(y)",
        "check('error_rate')",
        "def entropy(y):\n    while True: pass",
        "check('entropy')",
        GINI.format("pass"),
        f"check({TARGET!r})",
        f"def {TARGET}(y): return -1\ndef error_rate(y): return -1",
    ]
    whole = plan_for("02_impurity").with_private_cases("s")
    names = ("error_rate", "entropy", TARGET)
    assignment = replace(whole, exercises=[replace(whole[name], seconds=0.2) for name in names])
    notebook = saved({"cells": list(map(code_cell, cells))})
    result = grade(assignment, SavedWork(sandbox.launch, read_document("a.ipynb", notebook)))
    assert [one.score for one in result.exercises] == [3, 0, 4]
