"""Runs a saved notebook from top to bottom, as Jupyter would, in this process.

It goes a statement at a time, and a statement that fails costs nothing else: the learner's
machine may have had the module or the file that is absent here.
"""

import ast
import builtins
import contextlib
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import TYPE_CHECKING, Any

from treegrade.course.catalogue import course
from treegrade.course.materials import code_digest
from treegrade.course.plain import Plain
from treegrade.execution import playing
from treegrade.execution.calls import LiveRunner, ended, not_defined
from treegrade.execution.deadline import Deadline, OutOfTime, run_learner_code
from treegrade.execution.libraries import Withheld
from treegrade.execution.parsing import Unparsed, is_starter, statements
from treegrade.execution.reach import names_in, reach
from treegrade.execution.tracebacks import CELL_LABELS, error_line, is_environmental, learner_trace
from treegrade.submission.reading import Cell

if TYPE_CHECKING:
    from treegrade.execution.plain_shell import PlainShell
    from treegrade.execution.shell import QuietShell


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    code: CodeType
    cell: Cell

    @property
    def place(self) -> str:
        return f"{self.cell.label}, line {self.node.lineno}"

    @property
    def defines(self) -> frozenset[str]:
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return frozenset([self.node.name])
        return names_in(self.code, "STORE")


@dataclass(frozen=True)
class Failure:
    """Why a statement did not run to its end."""

    trace: str
    environmental: bool = False
    statement: Statement | None = None
    lacked: str | None = None
    """The undefined name that stopped it, if that is what did."""


class Playback(playing.Player):
    """`exercises` are the functions that a later variable or starter may not take away."""

    def __init__(
        self, shell: "QuietShell | PlainShell", exercises: Iterable[str], seconds: float
    ) -> None:
        self.shell, self.namespace, self.seconds = shell, shell.user_ns, seconds
        self.failures: dict[str, Failure] = {}
        """By each name that the statement was to define."""
        self.notes: list[str] = []
        self._exercises = set(exercises)
        self._answers: dict[str, Any] = {}
        self._starters: list[Any] = []
        self._experiments = frozenset(course().experiments)
        self._skipped: list[Cell] = []
        self._running: list[tuple[Statement, Deadline]] = []
        self._retried: set[tuple[Statement, str]] = set()
        shell.run_source = self._run_nested

    def run(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            with self.shell.cell_events(cell.source):
                self._run_cell(cell)
            self._keep_answers()

    def is_written(self, name: str) -> bool:
        value = self.namespace.get(name)
        is_own = callable(value) and type(value) is not Withheld
        return is_own and not any(value is starter for starter in self._starters)

    def complete(self, name: str) -> None:
        """Defines what a function lacks only through the order of cells, or a skipped one."""
        supplied: set[str] = set()
        while wanted := {name, *reach(self.namespace.get(name), self.namespace).names} - supplied:
            for one in sorted(wanted):
                self._supply(one)
            supplied |= wanted

    def cause_of_absence(self, name: str) -> Failure | None:
        """The first failure in the chain that left this name undefined."""
        chain: list[Failure] = []
        while name in self.failures and self.failures[name] not in chain:
            chain.append(self.failures[name])
            name = chain[-1].lacked or ""
        return chain[-1] if chain else None

    def batch(self, runner: LiveRunner, name: str, calls: list[dict], seconds: float) -> Plain:
        """Calls a function, and traces whatever is undefined to the statement that failed."""
        if not self.is_written(name) and (cause := self.cause_of_absence(name)):
            return ended("unloadable", **_does_not_run(name, cause))
        if name not in self.namespace:
            return not_defined(name, self.namespace, "Was it renamed or deleted?")
        batch = runner.run_plain(name, calls, seconds)
        for outcome in batch["outcomes"]:
            if cause := self.cause_of_absence(outcome.get("undefined", "")):
                outcome |= _does_not_run(outcome["undefined"], cause, outcome["trace"])
        return batch

    @contextlib.contextmanager
    def as_main(self) -> Iterator[None]:
        """For a process that has a `__main__` of its own."""
        live, sys.modules["__main__"] = sys.modules["__main__"], self.shell.user_module
        try:
            yield
        finally:
            sys.modules["__main__"] = live

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the clock of the statement that is running."""
        with self._running[-1][1].paused() if self._running else contextlib.nullcontext():
            yield

    def admits(self, statement: Statement) -> bool:
        """Called before each statement, which runs only if this is true."""
        return True

    def overran(self, statement: Statement) -> None:
        """The statement used up its time or the memory."""

    def tick(self) -> None:
        """Called many times a second while Python code runs."""

    def _run_cell(self, cell: Cell) -> None:
        if code_digest(cell.source) in self._experiments:
            self._skipped.append(cell)
            return
        for statement in self._compiled(cell):
            node = statement.node
            if is_starter(node) and statement.defines <= self._exercises:
                self._run_starter(statement)
            elif experiment := self._untouched_experiment(statement):
                self._skipped.append(experiment)
            else:
                self._note_redefinition(statement)
                self._execute(statement)
                if cell.is_script:
                    self._keep_answers()

    def _run_nested(self, source: str) -> None:
        outer = self._running[-1][0]
        with self.paused():
            self._run_cell(Cell(outer.cell.label, source, outer.node.lineno))

    def _compiled(self, cell: Cell) -> Iterator[Statement]:
        text = "\n" * cell.lines_before + cell.source
        filename = self.shell.compile.cache(text.encode(errors="replace").decode(), len(cell.label))
        CELL_LABELS[filename] = cell.label
        for node in statements(cell, self.shell.transform_cell):
            try:
                if not isinstance(node, Unparsed):
                    with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                        code = self._compile(node, filename)
            except (SyntaxError, ValueError, RecursionError) as error:
                names = [node.name] if isinstance(node, ast.FunctionDef) else []
                line = getattr(error, "lineno", None) or node.lineno
                node = Unparsed(line, linecache.getline(filename, line).strip(), str(error), names)
            if isinstance(node, Unparsed):
                place = f"{cell.label}, line {node.lineno}"
                self.notes.append(f"{place} does not parse, and was left out ({node.problem}).")
                trace = f"{place}\n    {node.text}\n{node.problem}"
                self.failures.update(dict.fromkeys(node.names, Failure(trace)))
            else:
                yield Statement(node, code, cell)

    def _compile(self, node: ast.stmt, filename: str) -> CodeType:
        """An expression gives its value, which Jupyter keeps as `_`."""
        is_value = isinstance(node, ast.Expr)
        tree: Any = (
            ast.Expression(node.value) if isinstance(node, ast.Expr) else ast.Module([node], [])
        )
        return self.shell.compile(tree, filename, "eval" if is_value else "exec")

    def _untouched_experiment(self, statement: Statement) -> Cell | None:
        """One that shares its cell with other code, as in a script."""
        node = statement.node
        if not isinstance(node, ast.If):
            return None
        lines = linecache.getlines(statement.code.co_filename)[node.lineno - 1 : node.end_lineno]
        cell = Cell(statement.cell.label, "".join(lines), node.lineno - 1)
        return cell if code_digest(cell.source) in self._experiments else None

    def _run_starter(self, statement: Statement) -> None:
        (name,) = statement.defines
        if name not in self.namespace and name not in self.failures:
            self._execute(statement)
            self._starters.append(self.namespace.get(name))

    def _note_redefinition(self, statement: Statement) -> None:
        node = statement.node
        is_answer = isinstance(node, ast.FunctionDef) and node.name in self._exercises
        if is_answer and self.is_written(name := next(iter(statement.defines))):
            self.notes.append(f"`{name}` is defined again in {statement.place}.")

    def _execute(self, statement: Statement) -> None:
        if not self.admits(statement):
            return
        deadline = Deadline(self.seconds, self.namespace, set(), self.tick)
        self._running.append((statement, deadline))
        try:
            with deadline.running():
                run_learner_code(self._evaluate, statement.code)
        except BaseException as error:
            self._record(statement, error)
        finally:
            self._running.pop()

    def _evaluate(self, code: CodeType) -> None:
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = _awaited(value)
        if value is not None:
            self.namespace["_"] = value

    def _record(self, statement: Statement, error: BaseException) -> None:
        if isinstance(error, OutOfTime | MemoryError):
            self.overran(statement)
        lacked = error.name if isinstance(error, NameError) else None
        trace = learner_trace(error, self.namespace)
        # The notebook had the real library, where this has only something in its place.
        environmental = is_environmental(error) or Withheld.__name__ in trace
        failure = Failure(trace, environmental, statement, lacked)
        self.failures.update(dict.fromkeys(statement.defines, failure))
        if not (lacked or Withheld.__name__ in trace or isinstance(error, NotImplementedError)):
            self.notes.append(
                f"{statement.place} failed, and was passed over ({error_line(error)})."
            )

    def _keep_answers(self) -> None:
        """`entropy = entropy(y)` in a scratch cell does not take the answer away."""
        for name in self._exercises:
            if self.is_written(name):
                self._answers[name] = self.namespace[name]
            elif name in self._answers:
                self.namespace[name] = self._answers[name]

    def _supply(self, name: str) -> None:
        if name in self.namespace or hasattr(builtins, name):
            return
        match self.failures.get(name):
            case Failure(statement=Statement() as statement, lacked=str(lacked)):
                if (statement, lacked) not in self._retried:
                    self._retried.add((statement, lacked))
                    self._supply(lacked)
                    self._run_out_of_turn([statement])
                    self._supply(name)
        for cell in [cell for cell in self._skipped if name in cell.source]:
            its_statements = list(self._compiled(cell))
            if name not in self.namespace and any(name in one.defines for one in its_statements):
                self._skipped = [other for other in self._skipped if other is not cell]
                self._run_out_of_turn(its_statements)
                self._supply(name)

    def _run_out_of_turn(self, late: list[Statement]) -> None:
        """They may add names, but replace none."""
        before = dict(self.namespace)
        for statement in late:
            self._execute(statement)
        self.namespace.update(before)


def _does_not_run(name: str, cause: Failure, trace: str = "") -> dict[str, Any]:
    return {
        "message": f"The code that defines `{name}` does not run.",
        "trace": f"{trace}\n\n{cause.trace}".strip(),
        "environmental": cause.environmental,
    }


def _awaited(coroutine: Any) -> Any:
    """Without an event loop, which needs a socket."""
    try:
        while True:
            coroutine.send(None)
    except StopIteration as end:
        return end.value
