"""Look for a statement that is both proved and refuted, among mutants of the library and the tests.

python benchmarks/clashes.py [--count N] [--seed N]

The judge stops at its first verdict. Here each mutant gets both searches, whatever the first finds.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from mutate import mutants

from derivations import library
from derivations.api.search_jobs import prepare
from derivations.evidence import refute
from derivations.judge.decision import confirmed, grounds
from derivations.judge.edits import anywhere, factors, signs
from derivations.runtime.workers import Done, Job, shared_pool
from derivations.syntax import ReadError, read
from derivations.tactics.automatic import QUICK
from derivations.terms import Statement, state

CASES = Path(__file__).resolve().parents[1] / "tests/judge"
_SECONDS = 1.0  # for each search
_BATCH = 10


def originals() -> Iterator[Statement]:
    yield from (result.statement for result in library.results())
    written = [
        line.split(";;")
        for file in sorted(CASES.glob("*_steps.txt"))
        for line in file.read_text("utf-8").splitlines()[1:]
    ]
    for line in (CASES / "labelled_steps.jsonl").read_text("utf-8").splitlines():
        written.append([json.loads(line)["claim"], *json.loads(line)["given"]])
    for claim, *given in written:
        with suppress(ReadError):
            yield read(claim, given)


def damaged(statement: Statement) -> Iterator[Statement]:
    yield from (mutant for _, mutant in mutants(statement))
    for edit in (signs, factors):
        yield from (state(claim, statement.given) for claim in anywhere(edit, statement.claim))


def findings(batch: list[Statement], seed: int) -> list[tuple[bool, bool]]:
    """For each, whether it is proved and whether it is refuted."""
    found = []
    for each in batch:
        search = refute(each, seed, "quick", time.monotonic() + _SECONDS, simplify=False)
        proof = grounds(each, [QUICK], timeout=_SECONDS, on_found=lambda: None)
        found.append((proof is not None, confirmed(search, each).counterexample is not None))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    everyone = list(dict.fromkeys(x for each in originals() for x in damaged(each)))
    places = random.Random(options.seed).sample(
        range(len(everyone)), min(options.count, len(everyone))
    )
    chosen = [everyone[at] for at in sorted(places)]  # neighbours share most of their terms
    batches = [chosen[at : at + _BATCH] for at in range(0, len(chosen), _BATCH)]
    jobs = (Job(partial(findings, x, options.seed), 12 * _BATCH, prepare) for x in batches)
    names = {(True, True): "both", (True, False): "proved", (False, True): "refuted"}
    counts = Counter[str]()
    for batch, done in zip(batches, shared_pool().map(jobs), strict=True):
        if not isinstance(done, Done):
            counts["not judged"] += len(batch)
            print(f"not judged: {done.message}, near {batch[0].claim}", flush=True)
            continue
        for statement, found in zip(batch, done.value, strict=True):
            counts[names.get(found, "neither")] += 1
            if all(found):
                print("both:", statement.claim, "given", *statement.given, flush=True)
        print(f"\r{counts.total():,}", end="", file=sys.stderr)
    print(f"\n{len(chosen):,} of {len(everyone):,} mutants:", dict(counts))
    return int(counts["both"] > 0)


if __name__ == "__main__":
    # Workers must be able to import what they run.
    sys.exit(import_module(Path(__file__).stem).main())
