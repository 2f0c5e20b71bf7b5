"""Damage the library's results, and count what the judge makes of the mutants.

python benchmarks/mutate.py [--sample N] [--seed N] [--timeout SECONDS]
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter

from derivations import library
from derivations.options import TIMEOUT
from derivations.proving import decide
from derivations.terms import Num, Statement, Term, ops, state
from derivations.terms.mdp import P, r
from derivations.terms.standard import P_hat, pi_hat_star, pi_star, r_hat

VERDICTS = ("refuted", "proved", "vacuous", "open", "unreadable")
REVERSED = {ops.LE: ops.GE, ops.GE: ops.LE, ops.LT: ops.GT, ops.GT: ops.LT}
HATS = {P: P_hat, r: r_hat, pi_star: pi_hat_star}
HATS |= {hatted: plain for plain, hatted in HATS.items()}
POWERS = (ops.POW, ops.MATRIX_POWER, ops.ITERATE)


def constant(term: Term) -> Iterator[Term]:
    """A numeral goes up or down by one. Exponents have their own kind of damage."""
    for at, part in enumerate(term.args):
        if isinstance(part, Num) and not (term.op in POWERS and at == 1):
            for value in (part.value + 1, part.value - 1):
                if value >= 0:
                    yield term.with_args((*term.args[:at], Num(value), *term.args[at + 1 :]))


def exponent(term: Term) -> Iterator[Term]:
    if term.op in POWERS:
        base, power = term.args
        yield term.with_args((base, Num(power.value + 1) if isinstance(power, Num) else power + 1))
        if isinstance(power, Num) and power.value >= 1:
            yield term.with_args((base, Num(power.value - 1)))
    elif term.op is ops.SQRT:
        yield term.args[0]


def direction(term: Term) -> Iterator[Term]:
    if term.op in REVERSED:
        yield REVERSED[term.op](*term.args)


def hat(term: Term) -> Iterator[Term]:
    if term in HATS:
        yield HATS[term]


def anywhere(damage: Callable[[Term], Iterator[Term]], term: Term) -> Iterator[Term]:
    """The term with the damage done at one place, for each place."""
    yield from damage(term)
    for at, part in enumerate(term.args):
        for damaged in anywhere(damage, part):
            yield term.with_args((*term.args[:at], damaged, *term.args[at + 1 :]))


def mutants(statement: Statement) -> Iterator[tuple[str, Statement]]:
    claim, given = statement.claim, statement.given
    for damage in (constant, exponent, direction, hat):
        for damaged in dict.fromkeys(anywhere(damage, claim)):
            yield damage.__name__, state(damaged, given)
    for at in range(len(given)):
        yield "hypothesis", state(claim, given[:at] + given[at + 1 :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sample", type=int, help="judge only so many mutants, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=TIMEOUT, help="seconds for each mutant")
    options = parser.parse_args()
    results = library.results()
    everyone = [(each.name, *mutant) for each in results for mutant in mutants(each.statement)]
    count = len(everyone) if options.sample is None else min(options.sample, len(everyone))
    chosen = random.Random(options.seed).sample(everyone, count)
    questions = ((mutant.claim, mutant.given) for _, _, mutant in chosen)
    verdicts = decide(questions, attrgetter("verdict", "timed_out"), options.seed, options.timeout)
    counts, late = Counter[tuple[str, str]](), 0
    for (name, kind, mutant), ((verdict, timed_out), _) in zip(chosen, verdicts, strict=True):
        counts.update([(kind, verdict), ("all", verdict)])
        late += verdict == "open" and timed_out
        if verdict not in ("refuted", "proved"):
            print(f"{verdict}: {name}, {kind}: {mutant.claim}", flush=True, file=sys.stderr)
    print(f"{count} of the {len(everyone)} mutants of {len(results)} results")
    print(f"{'':12}", *(f"{verdict:>10}" for verdict in VERDICTS))
    for kind in ("constant", "exponent", "direction", "hat", "hypothesis", "all"):
        print(f"{kind:12}", *(f"{counts[kind, verdict]:10}" for verdict in VERDICTS))
    print(f"open: {counts['all', 'open'] / max(count, 1):.1%}, of which {late} ran out of time")


if __name__ == "__main__":
    main()
