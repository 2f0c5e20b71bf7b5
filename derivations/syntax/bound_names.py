"""Names for bound variables: they clash with nothing, and show their sort where they can."""

from collections.abc import Collection, Iterator
from itertools import count

from ..terms import INTEGER, SAMPLE, Sort, Term, Var, substitute
from ..terms.mdp import a, pi, s
from ..terms.standard import RANGES, STANDARD
from .names import Name
from .table import RESERVED

_USUAL = {s.sort: "s", a.sort: "a", SAMPLE: "omega"}


def usual_variable(name: str) -> Var | None:
    """The standard symbol whose sort and range a bound name has: `s` for `s''`."""
    if name == "omega":
        return Var(name, SAMPLE)
    parts = Name.of(name)
    return STANDARD.get(name) or STANDARD.get(str(parts._replace(primes=0)))


def usual_range(variable: Var) -> tuple[Term, ...] | None:
    """What binding this variable says without a word, or None if not even its sort."""
    usual = usual_variable(variable.name)
    if usual is None or usual.sort != variable.sort:
        return None
    return tuple(substitute(part, {usual: variable}) for part in RANGES.get(usual, ()))


def candidates(hint: str, sort: Sort, taken: Collection[str]) -> Iterator[Var]:
    """Free names for a bound variable, the best first, without end."""
    usual = usual_variable(hint)
    if sort in _USUAL:
        letters = [_USUAL[sort]]
        first = [hint] if usual is not None and usual.sort == sort else []
    else:
        misleading = usual is not None and usual.sort != sort and Var(hint, sort) not in RANGES
        misleading |= hint.split("_")[0] in RESERVED
        misleading |= sort == INTEGER and hint in ("x", "y", "z")
        first = [] if misleading or Name.of(hint).star or Name.of(hint).label else [hint]
        if sort == INTEGER:
            letters = ["k", "t", "i", "n"]
        elif sort == pi.sort:
            letters = ["pi"]
        else:
            letters = first or (["u", "v", "w"] if sort.is_function else ["x", "y", "z"])
    for primes in count():
        for name in (*first, *(letter + "_prime" * primes for letter in letters)):
            if name not in taken:
                yield Var(name, sort)
        first = []
