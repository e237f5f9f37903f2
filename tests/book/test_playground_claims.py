"""What the playground's page says of its starting points is so."""

from booksite.playground import starting_sets
from grading.samples import solved, write_files
from treegrade.course.catalogue import course
from treegrade.frontends import playground


def test_stumps_fit_xor_far_worse_than_deeper_trees(tmp_path, monkeypatch):
    notebooks = {f"{name}.ipynb": solved(name) for name in course().assignments}
    monkeypatch.chdir(write_files(tmp_path, notebooks))
    playground.load("booster")
    xor = starting_sets()["XOR"]
    stumps, deeper = (playground.fit("booster", xor, depth, 12)["losses"][-1] for depth in (1, 2))
    assert stumps > 3 * deeper
