"""Measure `derive` against its marks for speed, on a Linux machine with two cores or more.

It prints a Markdown table, and exits with 1 if a mark is missed. docs/benchmark.md has the method.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple
from unittest import mock

from document_timing import before_and_after_edit, time_and_memory
from synthetic_class import write_class

HERE = Path(__file__).resolve().parent
ANSWERS, STEPS = HERE / "unseen_answers.jsonl", HERE / "unseen_steps.jsonl"
DERIVE = [sys.executable, "-P", "-m", "derivations"]
LOOKUPS = ("formula value-bound", "list", "show model-error")
SCALAR_STEP = r"1 - \gamma^n \le n(1-\gamma)"
MDP_STEP = r"\|Q - Q^*\| \le \|TQ - Q\|/(1-\gamma)"
CORES = sorted(os.sched_getaffinity(0))
CROSS_CHECKED = [
    "simulation-lemma",
    "model-error.a",
    "bellman-contraction",
    "hoeffding-sample-size",
]


class Row(NamedTuple):
    work: str
    mark: str
    measured: str
    holds: bool | None  # None where there is no mark


def run(*command: object) -> str:
    return subprocess.check_output([*map(str, command)], encoding="utf-8")


def records(lines: str) -> list[dict[str, Any]]:
    return [*map(json.loads, lines.splitlines())]


def timed(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def race(repeats: int, *tasks: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """The median seconds of each task, and its last result.

    The tasks take turns, so that a slow spell of the machine falls on all of them.
    """
    results: dict[int, Any] = {}

    def keep(at: int) -> None:
        results[at] = tasks[at]()

    rounds = [[timed(partial(keep, at)) for at in range(len(tasks))] for _ in range(repeats)]
    return [*map(median, zip(*rounds, strict=True))], [*results.values()]


def ratio(seconds: float, other: float) -> str:
    return f"{seconds / other:.2f} times ({seconds:.3g} s to {other:.3g} s)"


def answers() -> Iterator[Row]:
    (ours, theirs), outputs = race(
        3,
        partial(run, *DERIVE, "compare", "--batch", ANSWERS),
        partial(run, sys.executable, HERE / "with_math_verify.py", ANSWERS),
    )
    labels = [case["label"] for case in records(ANSWERS.read_text("utf-8"))]
    our_pairs, their_pairs = (
        [(record["verdict"], label) for record, label in zip(records(output), labels, strict=True)]
        for output in outputs
    )
    right = sum(verdict == label for verdict, label in our_pairs)
    rival = sum(
        (verdict == "equivalent") == (label == "equivalent") for verdict, label in their_pairs
    )
    yield Row(
        f"judging {len(labels)} answers",
        "at least 3 times as fast as Math-Verify",
        f"{ratio(theirs, ours)}; {right} right, to its {rival}",
        theirs >= 3 * ours,
    )


def start() -> Iterator[Row]:
    commands = {
        "`derive prove` on a scalar step, cold": (2, ["prove", SCALAR_STEP]),
        "`derive prove` on a step on MDPs, cold": (2.5, ["prove", MDP_STEP]),
        "`derive --help`": (1, ["--help"]),
        **{f"`derive {command}`": (2.5, command.split()) for command in LOOKUPS},
    }
    tasks = (partial(run, *DERIVE, *arguments) for _, arguments in commands.values())
    (sympy, *times), _ = race(7, partial(run, sys.executable, "-c", "import sympy"), *tasks)
    for (work, (most, _)), seconds in zip(commands.items(), times, strict=True):
        mark = f"at most {most} times `import sympy`"
        yield Row(work, mark, ratio(seconds, sympy), seconds <= most * sympy)


def steps() -> Iterator[Row]:
    """The first step starts the worker, and the first of each subject loads its lemmas."""
    import derivations

    cases = records(STEPS.read_text("utf-8"))
    tasks = [partial(derivations.prove, case["claim"], case["given"]) for case in cases]
    cuts = quantiles([1000 * timed(task) for task in tasks], n=20)
    for name, found, most in (("median", cuts[9], 30), ("95th percentile", cuts[18], 500)):
        work = f"one of {len(cases)} steps, in a running process"
        yield Row(work, f"{name} {most} ms", f"{found:.0f} ms", found <= most)


def lectures(files: Sequence[Path]) -> Iterator[Row]:
    os.sched_setaffinity(0, CORES[:2])
    first, again = (median(times) for times in zip(*map(before_and_after_edit, files), strict=True))
    work = f"`derive check` on one of {len(files)} lectures, two cores"
    yield Row(work, "median 8 s", f"{first:.1f} s", first <= 8)
    yield Row("the same after an edit of one line", "median 1 s", f"{again:.1f} s", again <= 1)


def length() -> Iterator[Row]:
    os.sched_setaffinity(0, CORES[:2])
    (short, _), (long, peak) = time_and_memory(1), time_and_memory(10)
    work = "a document ten times as long, two cores"
    yield Row(work, "at most 12 times the time", ratio(long, short), long <= 12 * short)
    yield Row(work, "all processes under 1.5 GB", f"{peak / 1e9:.2f} GB", peak < 1.5e9)


def _solving(count: int, states: int, actions: int, lead: int, cost: float | None) -> Iterator[Row]:
    import numpy as np
    from quantecon.markov import DiscreteDP

    from numeric_check import MDP, policy_iteration, random_mdps

    drawn = random_mdps(np.random.default_rng(0), count, states, actions, "dense", gamma=0.95)

    def solve() -> Any:
        return policy_iteration(MDP(drawn.P, drawn.r, np.full(count, 0.95))).V

    def solve_each() -> Any:
        problems = (DiscreteDP(r, P, 0.95) for P, r in zip(drawn.P, drawn.r, strict=True))
        return [problem.solve("policy_iteration").v for problem in problems]

    solve_each()  # Numba compiles
    with mock.patch.object(np.linalg, "solve", wraps=np.linalg.solve) as spy:
        solve()
    systems = [call.args for call in spy.call_args_list]
    (ours, theirs, bare), (values, their_values, _) = race(
        7, solve, solve_each, lambda: [np.linalg.solve(*system) for system in systems]
    )
    np.testing.assert_allclose(values, their_values, rtol=1e-9)
    work = f"solving {count:,} MDPs of {states} × {actions}"
    mark = f"at least {lead} times as fast as" if lead > 1 else "no slower than"
    yield Row(work, f"{mark} QuantEcon", ratio(theirs, ours), theirs >= lead * ours)
    if cost:
        mark = f"within {cost} times the bare LAPACK solves"
        yield Row(work, mark, ratio(ours, bare), ours <= cost * bare)


def solvers() -> Iterator[Row]:
    yield from _solving(10_000, 5, 3, lead=30, cost=3.5)
    yield from _solving(2_000, 20, 5, lead=4, cost=None)
    yield from _solving(200, 100, 10, lead=1, cost=None)


def _peak_megabytes(instances: int) -> float:
    """Of this process, once it has cross-checked the results and each line of their proofs."""
    from derivations import library
    from derivations.evidence import cross_check

    for result in (result for name in CROSS_CHECKED for result in library.find(name)):
        check = cross_check(result.statement, result.lines, instances)
        assert check.passed and check.instances >= instances, result.name
    # getrusage would count the memory of the process that started this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def memory() -> Iterator[Row]:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        usual, tenfold = fresh.map(_peak_megabytes, (2_000, 20_000))
    yield Row(
        "cross-checking on 10 times the instances",
        "memory flat (within 10%), under 500 MB",
        f"{tenfold / usual:.2f} times ({tenfold:.0f} MB to {usual:.0f} MB)",
        tenfold <= 1.1 * usual and tenfold < 500,
    )


def grading() -> Iterator[Row]:
    for students in (300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            files = write_class(Path(folder), students)
            seconds = timed(partial(run, *DERIVE, "grade", *files, "-o", Path(folder, "marks")))
        yield Row(f"marking 10 answers of {students:,} students", "", f"{seconds:.0f} s", None)


def main() -> int:
    parts: dict[str, Callable[[], Iterator[Row]]] = {
        "answers": answers,
        "steps": steps,
        "start": start,
        "lectures": lambda: lectures(options.lectures),
        "length": length,
        "solvers": solvers,
        "memory": memory,
        "grading": grading,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--lectures", nargs="+", type=Path, default=[], metavar="FILE")
    options = parser.parse_args()
    chosen = options.parts or [x for x in parts if x != "lectures" or options.lectures]
    if "lectures" in chosen and not options.lectures:
        parser.error("name the documents to time, after --lectures")
    if unknown := [name for name in chosen if name not in parts]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(parts)}")
    # pip compiles the other tools as it installs them, but not an editable package.
    for package in ("derivations", "numeric_check"):
        compileall.compile_dir(HERE.parent / package, quiet=1)
    print("| work | mark | measured | holds |\n| --- | --- | --- | --- |")
    missed = False
    for name in chosen:
        # Before NumPy is imported, which counts the cores for its threads. Children inherit this.
        os.sched_setaffinity(0, CORES[-1:])
        for row in parts[name]():
            holds = {True: "yes", False: "**no**", None: ""}[row.holds]
            print(f"| {row.work} | {row.mark} | {row.measured} | {holds} |", flush=True)
            missed |= row.holds is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
