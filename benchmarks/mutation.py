"""Which share of small faults do the tests notice? `python -m benchmarks.mutation [--seed N]`.

Each mutant is one change to a temporary copy of the core. It meets only the quickest of the core's
tests that reach its line, so the share is a lower bound for the whole suite.
"""

import argparse
import ast
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import coverage
import pytest

ROOT = Path(__file__).parent.parent
STAGES = ("placement", "attention", "visitors")
OTHER_TESTS = ("search_*", "report_*", "foveation", "floor", "run_script", "scratch")
BAR = 0.85
PATIENCE = 4  # times the tests' usual seconds; a mutant that takes longer hangs, and so is noticed
OPPOSITES = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.Is: ast.IsNot,
    ast.In: ast.NotIn,
    ast.Add: ast.Sub,
    ast.Mult: ast.Div,
    ast.And: ast.Or,
    ast.BitAnd: ast.BitOr,
}
OPPOSITES |= {other: one for one, other in OPPOSITES.items()}


@dataclass(frozen=True)
class Mutant:
    """`node` of a file, written as `text` instead."""

    file: Path
    node: ast.expr | ast.stmt
    text: str

    def applied_to(self, source: bytes) -> bytes:
        """The file's source with this change."""
        node, lines = self.node, source.splitlines(keepends=True)
        before = [*lines[: node.lineno - 1], lines[node.lineno - 1][: node.col_offset]]
        last = node.end_lineno or node.lineno
        after = [lines[last - 1][node.end_col_offset :], *lines[last:]]
        text = f"({self.text})" if isinstance(node, ast.expr) else self.text
        return b"".join([*before, text.encode(), *after])

    def __str__(self) -> str:
        where = f"{self.file.parent.name}/{self.file.name}:{self.node.lineno}"
        return f"{where}  {ast.unparse(self.node)[:70]}  ->  {self.text[:70]}"


def changes(node: ast.AST) -> Iterator[str]:
    """The faulty ways to write one node."""
    match node:
        case ast.Compare(left, [op], right):
            yield ast.unparse(ast.Compare(left, [OPPOSITES[type(op)]()], right))
        case ast.BinOp(left, op, right) if type(op) in OPPOSITES:
            yield ast.unparse(ast.BinOp(left, OPPOSITES[type(op)](), right))
        case ast.BoolOp(op, values):
            yield ast.unparse(ast.BoolOp(OPPOSITES[type(op)](), values))
        case ast.UnaryOp(_, operand):
            yield ast.unparse(operand)
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield str(value + 1 if value < 3 else -value)
        case ast.Constant(float(value)):
            yield str(-value or 1.0)
        case ast.AugAssign() | ast.Raise() | ast.Expr(ast.Call()):
            yield "pass"
        case ast.Assign([ast.Subscript()]):
            yield "pass"


def mutants_of(file: Path) -> Iterator[Mutant]:
    """All of a file's, but for what computes nothing: types, decorators, progress and wording."""
    waiting: list[ast.AST] = [ast.parse(file.read_bytes())]
    for node in waiting:
        if isinstance(node, ast.expr | ast.stmt):
            yield from (Mutant(file, node, text) for text in changes(node))
        match node:
            case ast.Call(ast.Name("Progress")) | ast.keyword("strict") | ast.JoinedStr():
                continue
        types = getattr(node, "annotation", None), getattr(node, "returns", None)
        declared = (*types, *getattr(node, "decorator_list", ()))
        waiting += (child for child in ast.iter_child_nodes(node) if child not in declared)


class Recorder:
    """A pytest plugin that notes which lines each test reaches, and how long it takes."""

    def __init__(self, copy: Path) -> None:
        folders = [f"{copy}/core/gaze_core/{stage}/*" for stage in STAGES]
        self.coverage = coverage.Coverage(data_file=None, include=folders)
        self.seconds: dict[str, float] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.coverage.switch_context(item.nodeid)
        start = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - start
        return result


def record(copy: Path) -> None:
    """Run the tests unchanged, and write what they reach into the copy."""
    recorder = Recorder(copy)
    recorder.coverage.start()
    others = [f"--ignore-glob=*/test_{name}.py" for name in OTHER_TESTS]
    if pytest.main(["core/tests", "-qx", *others], [recorder]):
        sys.exit("The tests must pass before they can judge mutants.")
    recorder.coverage.stop()
    data = recorder.coverage.get_data()
    reached = {file: data.contexts_by_lineno(file) for file in data.measured_files()}
    (copy / "reached.json").write_text(json.dumps([recorder.seconds, reached]))


def tests_reaching(mutant: Mutant, reached: dict[str, dict[str, list[str]]]) -> set[str]:
    """A line that runs on import is reached wherever its name is used, or else its module is."""
    own, line = defaultdict(list, reached.get(str(mutant.file), {})), mutant.node.lineno
    statement = mutant.node
    for node in ast.walk(ast.parse(mutant.file.read_bytes())):  # the innermost comes last
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0):
            statement = node
    tests = {*own[str(line)]} or {*own[str(statement.lineno)]}
    if "" not in tests:
        return tests
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    users = (
        lines.get(str(node.lineno), ())
        for file, lines in reached.items()
        for node in ast.walk(ast.parse(Path(file).read_bytes()))
        if isinstance(node, ast.Name) and node.id.isupper() and node.id in names
    )
    return set().union(*users) - {""} or set().union(*own.values()) - {""}


def python_in(copy: Path, *arguments: str, timeout: float | None = None) -> int:
    """The exit code of Python on the copy, with one core and without the outside data."""
    environment = os.environ | {"GAZE_THREADS": "1", "OMP_NUM_THREADS": "1", "GAZE_SHARED": ""}
    paths = copy, copy / "core", os.environ.get("PYTHONPATH", "")
    environment["PYTHONPATH"] = os.pathsep.join(map(str, paths))
    output = subprocess.DEVNULL if timeout else None
    command = [sys.executable, *arguments]
    return subprocess.call(
        command, cwd=copy, env=environment, timeout=timeout, stdout=output, stderr=output
    )


def is_killed(mutant: Mutant, copy: Path, budget_s: float) -> bool:
    """Whether one of the quickest tests that reach it fails, within so many seconds of them."""
    seconds, reached = json.loads((copy / "reached.json").read_text())
    # A test that runs through few files is the likelier to be about this one.
    files = Counter(test for lines in reached.values() for test in set().union(*lines.values()))
    tests, chosen, total = sorted(tests_reaching(mutant, reached)), [], 0.0
    for test in sorted(tests, key=lambda test: seconds[test] * files[test] ** 2):
        if total < budget_s:
            chosen.append(test)
            total += seconds[test]
    source = mutant.file.read_bytes()
    try:
        mutant.file.write_bytes(mutant.applied_to(source))
        run = "-B", "-m", "pytest", "-x", "--tb=no", "--assert=plain", *chosen
        return bool(chosen and python_in(copy, *run, timeout=PATIENCE * (total + 10)))
    except subprocess.TimeoutExpired:
        return True
    finally:
        mutant.file.write_bytes(source)


def main() -> int:
    """Print each mutant's fate and the share killed. Exits 3 if that is under the bar."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mutants", type=int, default=60)
    parser.add_argument("--seconds", type=float, default=30, help="of tests for each mutant")
    parser.add_argument("--copy", help="a folder to keep the copy in, or to take it from again")
    options, killed = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(options.copy or folder).resolve() / "mutated"
        if not (copy / "reached.json").exists():
            shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
            if python_in(copy, "-c", "from benchmarks.mutation import *; record(Path.cwd())"):
                return 1
        folders = (copy / "core" / "gaze_core" / stage for stage in STAGES)
        files = sorted(file for folder in folders for file in folder.rglob("*.py"))
        every = [mutant for file in files for mutant in mutants_of(file)]
        for mutant in random.Random(options.seed).sample(every, options.mutants):
            killed += (noticed := is_killed(mutant, copy, options.seconds))
            print("killed  " if noticed else "SURVIVED", mutant, flush=True)
    share = killed / options.mutants
    print(f"{killed} of {options.mutants} killed ({share:.0%}), from {len(every):,} possible")
    return 3 * (share < BAR)


if __name__ == "__main__":
    sys.exit(main())
