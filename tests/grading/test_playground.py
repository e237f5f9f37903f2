"""What the playground draws is what the learner's own functions make."""

import json

import numpy as np
import pytest
from grading.samples import solved, with_answer, write_files
from treegrade.course.catalogue import course
from treegrade.frontends import playground
from treegrade.frontends.page import answers

SCATTERED = np.random.default_rng(3).uniform(0.3, playground.SIDE - 0.3, (48, 2)).round(1).tolist()
WAVE = [[x, y, int(y > 5 + 3 * np.sin(x))] for x, y in SCATTERED]
HOMES = {course().assignment_of[n] for model in playground.MODELS.values() for n in model.needs}
each_model = pytest.mark.parametrize("model", playground.MODELS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {f"{name}.ipynb": solved(name) for name in HOMES}))
    return tmp_path


def fitted(model, points=WAVE, depth=3, count=4):
    playground.load(model)
    return json.loads(json.dumps(playground.fit(model, points, depth, count), allow_nan=False))


def with_predict_row(folder, body):
    source = f"def predict_row(tree, x):\n    {body}"
    write_files(folder, {"01_structure.ipynb": with_answer(source, "predict_row", "01_structure")})


def test_a_trees_boxes_and_counts_are_those_of_the_learners_tree():
    picture, table = fitted("tree"), np.array(WAVE)
    X, y = table[:, :2], table[:, 2].astype(int)
    tree = answers("03_cart")["grow_classification_tree"](X, y, 3, 2, 1)
    follow = answers("01_structure")["predict_row"]
    for x in np.random.default_rng(0).uniform(0, playground.SIDE, (300, 2)):
        holders = [
            box["value"]
            for box in picture["boxes"]
            if box["x0"] < x[0] <= box["x1"] and box["y0"] < x[1] <= box["y1"]
        ]
        assert holders == [follow(tree, x)]
    assert picture["wrong"] == [i for i, x in enumerate(X) if follow(tree, x) != y[i]] != []
    root, left = picture["nodes"][:2]
    assert root["split"] == [tree["feature"], tree["threshold"]]
    assert (sum(root["counts"]), sum(left["counts"])) == (len(y), tree["left"]["n"])


@pytest.mark.parametrize("model", ["forest", "booster"])
def test_the_shading_lies_the_right_way_up(model):
    points = [[x, y, int(y > 5)] for x in (1, 4, 6, 9) for y in (1, 2, 8, 9)]
    shade = np.reshape(fitted(model, points, count=12)["shade"], (playground.CELLS, -1))
    assert shade[:20].mean() < 30 < 70 < shade[-20:].mean()


@each_model
@pytest.mark.parametrize("points", [[[1, 1, 0]], [[1, 1, 1], [2, 2, 1]], [[1, 1, 0], [1, 1, 1]]])
def test_too_few_points_to_split(model, points):
    assert "fault" not in fitted(model, points)


@each_model
def test_it_calls_no_exercise_that_it_does_not_list(model):
    vars(playground._own).clear()
    assert "fault" not in fitted(model)


@pytest.mark.parametrize(
    ("body", "exercise", "slow", "words"),
    [
        ("return x[2]", "predict_row", False, "return x[2]\nIndexError"),
        ("raise SystemExit", "predict_row", False, "SystemExit"),
        ("while True: x = +x", "predict_row", True, "while True"),
        ("return None", None, False, "TypeError"),
    ],
)
def test_a_fault_is_traced_to_its_line(folder, monkeypatch, body, exercise, slow, words):
    monkeypatch.setattr(playground, "SECONDS", 0.3 if slow else playground.SECONDS)
    with_predict_row(folder, body)
    fault = fitted("tree", depth=1)["fault"]
    assert (fault["exercise"], fault["slow"]) == (exercise, slow)
    assert words in fault["trace"]
