"""The notebooks are what their sources make, and they run from top to bottom."""

import json
import re
import shutil
import symtable

import nbformat
import pytest
from grading.samples import points, saved, solved, starter
from kernels import execute
from nbformat.v4 import new_code_cell
from treecases.catalogue import PACKAGE, manifest
from treegrade.authoring.notebooks import as_bytes
from treegrade.course.catalogue import PUBLIC, course
from treegrade.course.materials import exercises_folder, is_worked_in

each_assignment = pytest.mark.parametrize("assignment", course().assignments)
REGENERATE = "run: python -m treecases regenerate"


def run(notebook, folder):
    shutil.copytree(exercises_folder() / "data", folder / "data")
    notebook = nbformat.reads(saved(notebook).decode(), 4)
    execute(notebook, folder)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)


def test_the_published_course_has_not_drifted():
    assert (PUBLIC / "course.json").read_bytes() == manifest(), REGENERATE
    sources, copies = (
        {path.name: path.read_bytes() for path in folder.glob("stand_ins/[!_]*.py")}
        for folder in (PACKAGE, PUBLIC)
    )
    assert sources == copies != {}, REGENERATE


def test_the_public_pack_is_at_most_twice_as_large_as_version_1s():
    assert sum(path.stat().st_size for path in PUBLIC.rglob("*.json")) <= 2 * 1_859_246


@each_assignment
def test_the_starter_has_not_drifted(assignment):
    path = exercises_folder() / f"{assignment}.ipynb"
    if is_worked_in(path):
        pytest.skip("a learner has worked in this notebook")
    assert path.read_bytes() == as_bytes(starter(assignment)), REGENERATE


@each_assignment
def test_the_starter_has_every_part_and_no_answer(assignment):
    notebook = nbformat.reads(saved(starter(assignment)).decode(), 4)
    nbformat.validate(notebook)
    ids = [cell.id for cell in notebook.cells]
    checks = [name.removeprefix("check-") for name in ids if name.startswith("check-")]
    assert checks == course().assignments[assignment]
    assert "written-question" in ids
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "SOLUTION" not in text
    assert "import treeref" not in text
    assert "from treeref" not in text


def code_of(notebook):
    """The given cells, and then the answers."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return [
        ["".join(cell["source"]) for cell in cells if cell["id"].startswith("answer-") == is_answer]
        for is_answer in (False, True)
    ]


def bound_in(scope):
    return {one.get_name() for one in scope.get_symbols() if one.is_assigned() or one.is_imported()}


def scope_of(sources):
    return symtable.symtable("\n".join(sources), "cells", "exec")


@pytest.mark.parametrize("assignment", [*course().assignments, "a homework of every exercise"])
def test_given_cells_bind_only_what_the_learner_is_told_to_use(assignment, tmp_path):
    if assignment not in course().assignments:
        assignment = tmp_path / "all.toml"
        exercises = "".join(f"{name} = 1\n" for name in course().assignment_of)
        assignment.write_text(f'name = "all"\n[exercises]\n{exercises}')
    (_, *given), answers = code_of(solved(assignment))
    experiments = [source for source in given if source.startswith("@when_ready(")]
    others = bound_in(scope_of(source for source in given if source not in experiments))
    assert others <= set(re.findall(r"\w+", "\n".join(answers))) - bound_in(scope_of(answers))
    # The decorator gives this name its old value back.
    assert bound_in(scope_of(experiments)) == {"experiment"}


@each_assignment
def test_untouched_it_runs_to_its_end(assignment, tmp_path):
    assert f"Total 0/{points(assignment)}" in run(starter(assignment), tmp_path)


@each_assignment
def test_solved_it_runs_every_experiment_and_they_leave_the_learners_names(assignment, tmp_path):
    if b"mine." in saved(solved(assignment)):
        for earlier in filter(assignment.__gt__, course().assignments):
            (tmp_path / f"{earlier}.ipynb").write_bytes(saved(solved(earlier)))
    notebook = solved(assignment)
    given, answers = code_of(notebook)
    inside = {name for scope in scope_of(given).get_children() for name in bound_in(scope)}
    names = json.dumps(sorted({"experiment", *inside} - bound_in(scope_of([given[0], *answers]))))
    notebook["cells"].insert(0, new_code_cell(f"globals().update(dict.fromkeys({names}, 7))"))
    notebook["cells"].append(new_code_cell(f"assert all(globals()[one] == 7 for one in {names})"))
    shown = run(notebook, tmp_path)
    assert f"Total {points(assignment)}/{points(assignment)}" in shown
    assert "This cell will run once" not in shown
