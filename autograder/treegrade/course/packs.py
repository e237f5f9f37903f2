"""A pack: one assignment in one JSON file, which needs neither its specs nor its answers.

The public pack of an assignment is handed out in `assignments/`, beside its notebook.
"""

import json
from pathlib import Path

from treegrade.course.assignment import Assignment, Question
from treegrade.course.catalogue import course
from treegrade.course.exercise import VERSION, Exercise
from treegrade.errors import CannotGrade, misnamed

_FOLDER = "assignments"


def pack_path(name: str) -> Path:
    """Where an assignment's pack lies, from the folder of its notebook."""
    return Path(_FOLDER, f"{name}.pack.json")


def pack_bytes(assignment: Assignment) -> bytes:
    """The course's own public cases are only named, so that they follow its upgrades."""
    exercises = [
        {"name": one.name, "points": one.points}
        if one.name not in assignment.own and not assignment.seed_fingerprint
        else one.to_plain()
        for one in assignment.exercises
    ]
    fields = {"version": VERSION, **vars(assignment), "exercises": exercises}
    return json.dumps(fields, default=vars, separators=(",", ":")).encode() + b"\n"


def read_pack(path: Path) -> Assignment:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") > VERSION:
            raise CannotGrade(f"{path} needs a newer treegrade.")
        exercises = [
            Exercise.from_plain(one)
            if "groups" in one
            else course().exercise(one["name"]).worth(one["points"])
            for one in fields["exercises"]
        ]
        questions = [Question(**question) for question in fields["questions"]]
        return Assignment(**fields | {"exercises": exercises, "questions": questions})
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CannotGrade(f"{path} is damaged. Get it again from your instructor.") from None


def handed_out(folder: Path) -> list[Assignment]:
    """The assignments that were handed out in this folder."""
    return [read_pack(path) for path in sorted(folder.glob(pack_path("*").as_posix()))]


def find_assignment(name: str, folder: Path) -> Assignment:
    """One of the course's, or one that was handed out in this folder."""
    path = folder / pack_path(name)
    if name in course().assignments:
        return course().assignment(name)
    if not path.is_file():
        stem = Path(name).stem
        if meant := [one for one in course().assignments if stem in (one, one.partition("_")[0])]:
            raise CannotGrade(misnamed("assignment", name, meant[0]))
        raise CannotGrade(
            f"The assignment {name} is not one of the course's, and its checks are not here. "
            f"Keep {pack_path(name).as_posix()} beside the notebook, as it was handed out."
        )
    return read_pack(path)
