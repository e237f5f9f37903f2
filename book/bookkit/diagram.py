"""A tree in a figure that the reader handles: as a diagram, and as regions of a plane."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from treeref import Tree
from treeref.naming import number
from treeref.plot.layout import arrange

from .plot import Axis, Plot
from .style import COLOURS, GREY, INK

ROOM = 335  # pixels across, on a phone or in half of a wide figure
LETTER = 6.4
PILE_STEP = 6.6


class Diagram:
    """A `treeref.Tree` with numeric splits, whose classes, if it has any, are 0, 1, ...

    With `labels` "full", a node gives its question or answer and its rows. With "short", a leaf
    gives only its rows; with "none", nodes are dots. `notes` replaces the second line of each
    full label. `across` places each node on the `Axis` `x`, instead of in the tidy layout.
    `trunk` is the width in pixels of all the rows together, and `tint` the branches' opacity.

    Wherever a method takes `opened`, that lists the nodes whose children are shown. By default
    it is all of them. The other nodes fold into their nearest visible ancestor.
    """

    def __init__(
        self,
        tree: Tree,
        features: Sequence[str],
        classes: Sequence[str] = (),
        *,
        labels: Literal["full", "short", "none"] = "full",
        notes: Sequence[str] | None = None,
        trunk: float = 34,
        tint: float = 0.55,
        x: Axis | None = None,
        across: ArrayLike | None = None,
    ) -> None:
        self.tree, self.features, self.classes = tree, features, classes
        self.labels, self.trunk, self.tint = labels, trunk, tint
        self.notes = [f"n = {n:,}" for n in tree.n] if notes is None else notes
        self.nodes = np.arange(tree.node_count)
        self.parents, self.depths = np.maximum(tree.parents, 0), tree.depths
        self.colours = np.take(COLOURS, tree.predictions if len(classes) else 0 * self.nodes)
        self.edge = 6 + 7 * len(self._label(0, True).splitlines())  # half the height of a node
        self.x, self.across, self.room = (x, np.asarray(across), None) if x else self._lay_out()

    def question(self, node: int) -> str:
        return f"{self.features[self.tree.feature[node]]} ≤ {number(self.tree.threshold[node])}"

    def answer(self, node: int) -> str:
        value = self.tree.predictions[node]
        return self.classes[value] if len(self.classes) else number(value, 3).replace("-", "−")

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        return [*self.path(self.parents[node]), int(node)] if node else [0]

    def opened_in(self, subtree: Tree, node: int = 0, twin: int = 0) -> list[int]:
        """The nodes that are still split in `subtree`, a pruning or an earlier stage of growth."""
        if subtree.is_leaf[twin]:
            return []
        left = self.opened_in(subtree, self.tree.left[node], subtree.left[twin])
        right = self.opened_in(subtree, self.tree.right[node], subtree.right[twin])
        return [int(node), *left, *right]

    def homes(self, opened: ArrayLike | None = None) -> np.ndarray:
        """Each node itself if it is visible, and otherwise the leaf into which it is folded."""
        is_open, homes = self._is_open(opened), self.nodes.copy()
        for node, parent in list(enumerate(self.parents))[1:]:
            if homes[parent] != parent or not is_open[parent]:
                homes[node] = homes[parent]
        return homes

    def plot(
        self,
        opened: ArrayLike | None = None,
        *,
        follow: int | None = None,
        lit: ArrayLike = (),
        stretch: bool = False,
        spare: tuple[float, float, float, float] = (0, 0, 0, 0),
        **layout: Any,
    ) -> Plot:
        """The diagram, with pixels to `spare` on each side. `layout` goes to `Plot`.

        A token travels from the root to the node `follow`, and the other branches fade. The
        nodes in `lit` are outlined. With `stretch`, the visible levels fill the height.
        """
        homes, is_open = self.homes(opened), self._is_open(opened)
        shown = homes == self.nodes
        margin = np.add(spare, (self.edge, 0, self.edge + 16 * (follow is not None), 0)).tolist()
        down = Axis(None, max(self.tree.max_depth, 1), 0)
        plot = Plot(self.x, down, **{"margin": margin, **layout})
        x, y = self.across[homes], self.depths[homes]
        if stretch:
            y = y * down.low / max(y.max(), 1)
        route = self.nodes if follow is None else self.path(follow)
        on_route = np.isin(self.nodes, route)
        self._ribbons(plot, x, y, shown * np.where(on_route, self.tint, self.tint / 4))
        if self.labels == "full":
            child, parent = self.nodes[1:], self.parents[1:]
            left = self.tree.left[parent] == child
            middle = (x[child] + x[parent]) / 2, (y[child] + y[parent]) / 2
            words = np.where(left, "yes", "no")
            plot.text(*middle, words, opacity=shown[child] * 1, look="quiet")
        if follow is not None:
            plot.mark("travellers", INK, x=[x[route]], y=[y[route]], dy=self.edge + 7)

        looks = np.where(is_open, "", "leaf ").astype(object)
        looks += np.where(np.isin(self.nodes, lit), "lit", np.where(on_route, "", "faded"))
        texts = [self._label(node, is_open[node]) for node in self.nodes]
        colours = np.where(is_open, GREY, self.colours)
        columns = {"text": texts, "look": looks, "size": np.where(is_open, 2, 3), "x": x, "y": y}
        columns |= {"tip": [self._tip(node) for node in self.nodes], "link": self.nodes}
        return plot.mark("cards", colours, shown * 1, room=self.room, **columns)

    def piles(
        self, plot: Plot, at: np.ndarray, y: np.ndarray, columns: int = 10, **options: Any
    ) -> Plot:
        """Add a dot for each row, piled by class `y` at its node: over the root, under others."""
        slots = np.empty(len(at), int)
        for node in np.unique(at):
            rows = np.flatnonzero(at == node)
            slots[rows[np.argsort(y[rows], kind="stable")]] = np.arange(len(rows))
        # A tall pile under a question would cover the "yes" and "no" of its branches.
        widths = columns * np.select([at == 0, self.tree.is_leaf[at]], [3, 1], 2)
        dx = (slots % widths - (widths - 1) / 2) * PILE_STEP
        dy = slots // widths * PILE_STEP + self.edge + 5
        dy[at == 0] *= -1
        routes = np.array([self._padded(self.path(node)) for node in at])
        places = {"x": self.across[routes], "y": self.depths[routes], "depth": self.depths[at]}
        for k, name in enumerate(self.classes):
            plot.legend(name, k, shape=k)
        plot.mark("piles", y, shape=y, size=2.9, dx=dx, dy=dy, stagger=True, **places, **options)
        plot.marks.insert(1, plot.marks.pop())  # over the branches, and under the nodes
        return plot

    def bounds(self, plot: Plot) -> np.ndarray:
        """Each node's region in a plot of features 0 and 1, as (nodes, feature, low or high)."""
        whole = [[axis.low, axis.high] for axis in (plot.x, plot.y)]
        bounds = np.tile(np.array(whole, float), (len(self.nodes), 1, 1))
        for node, parent in list(enumerate(self.parents))[1:]:
            bounds[node] = bounds[parent]
            end = int(self.tree.left[parent] == node)
            bounds[node, self.tree.feature[parent], end] = self.tree.threshold[parent]
        return bounds

    def regions(self, plot: Plot, opened: ArrayLike | None = None, lit: ArrayLike = ()) -> Plot:
        """Tint each leaf's region, and draw the cuts. The regions of `lit` nodes are outlined."""
        shown, is_open = self.homes(opened) == self.nodes, self._is_open(opened)
        bounds, is_lit = self.bounds(plot), np.isin(self.nodes, lit)
        fill = np.where(shown & ~is_open, np.where(is_lit, 0.26, 0.13), 0)
        options = {"look": np.where(is_lit, "outlined", ""), "opacity": shown * 1}
        plot.boxes(*bounds.reshape(-1, 4).T, self.colours, fill=fill, link=self.nodes, **options)
        inner = np.flatnonzero(~self.tree.is_leaf)
        cuts, feature = bounds[inner], self.tree.feature[inner]
        cuts[np.arange(len(inner)), feature] = self.tree.threshold[inner, None]
        drawn = (shown & is_open)[inner]
        # A cut that is not yet made has no length, so it grows across its region.
        cuts[~drawn, :, 1] = cuts[~drawn, :, 0]
        return plot.segments(*cuts.reshape(-1, 4).T, INK, width=1.1, opacity=0.7 * drawn)

    def _padded(self, path: list[int]) -> list[int]:
        return path + path[-1:] * (self.tree.max_depth + 1 - len(path))

    def _is_open(self, opened: ArrayLike | None) -> np.ndarray:
        return ~self.tree.is_leaf & np.isin(self.nodes, self.nodes if opened is None else opened)

    def _label(self, node: int, is_open: bool) -> str:
        if self.labels == "none":
            return ""
        if self.labels == "short":
            return self.question(node) if is_open else str(self.tree.n[node])
        heading = self.question(node) if is_open else self.answer(node)
        return f"{heading}\n{self.notes[node]}".strip()

    def _tip(self, node: int) -> str:
        if not len(self.classes):
            return f"n = {self.tree.n[node]:,}, mean {self.answer(node)}"
        counts = zip(self.tree.value[node] * self.tree.n[node], self.classes)
        return ", ".join(f"{count:,.0f} {name}" for count, name in counts if count)

    def _lay_out(self) -> tuple[Axis, np.ndarray, np.ndarray]:
        """The axis, and on it the place of each node and the width that it may take."""
        root = self.tree.to_dict()
        turns, dicts = [()], [root]
        for node, parent in list(enumerate(self.parents))[1:]:
            side = "left" if self.tree.left[parent] == node else "right"
            turns.append((*turns[parent], side))
            dicts.append(dicts[parent][side])
        index = {id(each): node for node, each in enumerate(dicts)}

        def measure(each: dict, is_open: bool) -> tuple[float, float]:
            letters = max(map(len, self._label(index[id(each)], is_open).split("\n")))
            return max(LETTER * letters + 12, 22) if letters else 1, 1

        inner = {turns[node] for node in np.flatnonzero(~self.tree.is_leaf)}
        layout = arrange(root, inner, measure, gap=3)
        if layout.width > ROOM:
            raise ValueError(
                f"This diagram needs {layout.width:.0f} px, and a phone has {ROOM}. "
                "Shorten the names, or choose smaller labels."
            )
        across, room = np.array([(layout.boxes[at].x, layout.boxes[at].width) for at in turns]).T
        spare = 0.02 * layout.width
        return Axis(None, -spare, layout.width + spare), across, room + 1

    def _ribbons(self, plot: Plot, x: np.ndarray, y: np.ndarray, opacity: np.ndarray) -> None:
        """A strand for each class in each branch. They leave the parent side by side."""
        shares = self.tree.value if len(self.classes) else np.ones((len(x), 1))
        widths = self.trunk * shares * (self.tree.n / self.tree.n[0])[:, None]
        totals = widths.sum(axis=1)
        child, k = np.nonzero(widths)
        child, k = child[child > 0], k[child > 0]
        parent = self.parents[child]
        within = (widths.cumsum(axis=1) - widths)[child, k]
        is_left = self.tree.left[parent] == child
        start = np.where(is_left, 0, totals[parent] - totals[child]) - totals[parent] / 2
        plot.mark(
            "ribbons",
            k if len(self.classes) else GREY,
            opacity[child],
            x0=x[parent],
            y0=y[parent],
            dx0=start + within,
            x1=x[child],
            y1=y[child],
            dx1=within - totals[child] / 2,
            width=widths[child, k],
        )
