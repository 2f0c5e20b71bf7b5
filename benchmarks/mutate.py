"""Damage the library's results, and count what the judge makes of the mutants.

python benchmarks/mutate.py [RESULT ...] [--sample N] [--seed N] [--timeout SECONDS]

It runs on all cores. A mutant `follows` if it is proved only once the judge is told the result. It
is `late` if it is open and the judge ran out of time. Each that is left open is printed.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from derivations import library
from derivations.api.search_jobs import LEMMA_SECONDS
from derivations.evidence.runs.sources import is_sure
from derivations.judge.decision import judge, warm_up
from derivations.judge.edits import Edit, anywhere, direction, with_part
from derivations.runtime.options import TIMEOUT
from derivations.runtime.workers import Done, Job, shared_pool, stop_clock
from derivations.syntax.offsets import POWERS
from derivations.terms import (
    Num,
    Statement,
    Term,
    conditions,
    open_with,
    ops,
    state,
)
from derivations.terms.mdp import P, r
from derivations.terms.sampling import is_random
from derivations.terms.standard import P_hat, omega, pi_hat_star, pi_star, r_hat
from derivations.verdicts.verdict import Verdict

Judge = Callable[[Statement], Verdict]

OUTCOMES = ("refuted", "proved", "follows", "vacuous", "open", "late")
KINDS = ("constant", "exponent", "direction", "hat", "hypothesis")
_JUDGEMENTS = 6  # at most, for one mutant
HATS = {P: P_hat, r: r_hat, pi_star: pi_hat_star}


def constant(term: Term) -> Iterator[Term]:
    """A numeral goes up or down by one. Exponents have their own kind of damage."""
    for at, part in enumerate(term.args):
        if isinstance(part, Num) and not (term.op in POWERS and at == 1):
            for value in (part.value + 1, part.value - 1):
                if value >= 0:
                    yield with_part(term, at, Num(value))


def exponent(term: Term) -> Iterator[Term]:
    if term.op in POWERS:
        base, power = term.args
        yield term.with_args((base, Num(power.value + 1) if isinstance(power, Num) else power + 1))
        if isinstance(power, Num) and power.value >= 1:
            yield term.with_args((base, Num(power.value - 1)))
    elif term.op is ops.SQRT:
        yield term.args[0]


def hat_in(statement: Statement) -> Edit:
    """Where the statement has P̂ or r̂ random, that is what a hat gives; of a sequence, the first."""
    random = {v.name: v for v in statement.free if is_random(v)}
    hats = {}
    for plain, hatted in HATS.items():
        if (drawn := random.get(hatted.name)) is not None:
            hatted = (drawn[0] if drawn.sort.is_sequence else drawn)(omega)
        hats |= {plain: hatted, hatted: plain}
    return lambda term: iter([hats[term]] if term in hats else [])


def mutants(statement: Statement) -> Iterator[tuple[str, Statement]]:
    claim, given = statement.claim, statement.given
    damages = (constant, exponent, direction, hat_in(statement))
    for kind, damage in zip(KINDS, damages, strict=False):
        for damaged in dict.fromkeys(anywhere(damage, claim)):
            yield kind, state(damaged, given)
    for at in range(len(given)):
        yield "hypothesis", state(claim, given[:at] + given[at + 1 :])


def _is_proved(claim: Term, given: Iterable[Term], judged: Judge) -> bool:
    return judged(state(claim, given)).verdict == "proved"


def _chances(claim: Term) -> list[Term]:
    return [part for part in claim.subterms() if part.op is ops.PROBABILITY]


def follows(mutant: Statement, result: Statement, judged: Judge) -> bool:
    """Whether the judge proves the mutant when it is told the result, which the library proves.

    A damaged event is first compared with the result's at one sample. If one implies the other, the
    judge is also told that it is at most as likely, which is the axiom `probability-monotone`.
    """
    if not set(result.given) <= set(mutant.given):
        return False
    given, defined = mutant.given, conditions(result.claim)
    known = [*defined, result.claim]
    here = [open_with(c.args[0], omega) if is_sure(c) else c for c in defined]
    for old, new in zip(_chances(result.claim), _chances(mutant.claim), strict=False):
        for less, more in [(old, new), (new, old)] if old != new else []:
            first, second = (open_with(chance.args[0], omega) for chance in (less, more))
            if _is_proved(second, [*given, *here, first], judged):
                known.append(less <= more)
                break
    return _is_proved(mutant.claim, [*given, *known], judged)


def outcome(name: str, mutant: Statement, seed: int, timeout: float) -> str:
    def on_found() -> None:
        stop_clock(_JUDGEMENTS * timeout + LEMMA_SECONDS)

    judged = partial(judge, seed=seed, timeout=timeout, repair=False, on_found=on_found)
    verdict = judged(mutant)
    if verdict.verdict != "open":
        return verdict.verdict
    if follows(mutant, library.result(name).statement, partial(judged, thorough=False)):
        return "follows"
    return "late" if verdict.timed_out else "open"


def _prepare() -> None:
    library.results()
    warm_up()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", nargs="*", help="ids of the results to damage; by default, all")
    parser.add_argument("--sample", type=int, help="judge only so many mutants, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=TIMEOUT, help="seconds for a judgement")
    options = parser.parse_args()
    results = [each for name in options.results for each in library.find(name)] or library.results()
    everyone = [(each, *mutant) for each in results for mutant in mutants(each.statement)]
    count = len(everyone) if options.sample is None else min(options.sample, len(everyone))
    chosen = random.Random(options.seed).sample(everyone, count)
    task = partial(outcome, seed=options.seed, timeout=options.timeout)
    jobs = (
        Job(partial(task, result.name, mutant), _JUDGEMENTS * options.timeout, _prepare)
        for result, _, mutant in chosen
    )
    counts = Counter[tuple[str, str]]()
    for (result, kind, mutant), done in zip(chosen, shared_pool().map(jobs), strict=True):
        found = done.value if isinstance(done, Done) else "late" if done.cause == "time" else "open"
        group = "random" if is_random(result.statement) else "not random"
        counts.update((row, found) for row in (kind, group, "all"))
        if found in ("open", "late", "vacuous"):
            notes = [f"without {g}" for g in result.statement.given if g not in mutant.given]
            notes += [] if isinstance(done, Done) else [f"({done.message})"]
            print(f"{found}: {result.name}, {kind}: {mutant.claim}", *notes, flush=True)
    print(f"{count} of the {len(everyone)} mutants of {len(results)} results")
    print(f"{'':12}", *(f"{each:>8}" for each in OUTCOMES))
    for row in (*KINDS, "not random", "random", "all"):
        print(f"{row:12}", *(f"{counts[row, each]:8}" for each in OUTCOMES))
    print(f"open or late: {(counts['all', 'open'] + counts['all', 'late']) / max(count, 1):.1%}")


if __name__ == "__main__":
    # Workers must be able to import what they run.
    import_module(Path(__file__).stem).main()
