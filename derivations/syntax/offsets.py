"""Positions such as t + k + 1, as counters with coefficients."""

from collections import Counter
from functools import reduce
from operator import add

from ..terms import Num, Term, as_term, ops

POWERS = (ops.POW, ops.MATRIX_POWER, ops.ITERATE)  # the exponent is the second argument
_ONE = Num(1)


def _coefficients(position: Term) -> Counter[Term]:
    found: Counter[Term] = Counter()
    signs = {ops.ADD: (1, 1), ops.SUB: (1, -1), ops.NEG: (-1,)}.get(position.op)  # type: ignore[arg-type]
    if isinstance(position, Num):
        found[_ONE] = int(position.value)
    elif signs:
        for sign, part in zip(signs, position.args, strict=True):
            found.update({atom: sign * count for atom, count in _coefficients(part).items()})
    elif position.op is ops.MUL and isinstance(scale := position.args[0], Num):
        found.update({x: int(scale.value) * n for x, n in _coefficients(position.args[1]).items()})
    else:
        found[position] = 1
    return found


def tidied(position: Term) -> Term:
    """With like terms collected."""
    atoms = sorted(_coefficients(position).items(), key=lambda x: (x[0] == _ONE, str(x[0])))
    sized = [
        (n, as_term(abs(n)) if x == _ONE else x if abs(n) == 1 else ops.MUL(abs(n), x))
        for x, n in atoms
    ]
    added = [term for count, term in sized if count > 0]
    found = reduce(add, added) if added else Num(0)
    return reduce(ops.SUB, (term for count, term in sized if count < 0), found)


def steps_between(earlier: Term, later: Term) -> int | None:
    """None unless it is a plain number."""
    counts = _coefficients(later - earlier)
    return None if any(n for atom, n in counts.items() if atom != _ONE) else counts[_ONE]


def is_backward(position: Term) -> bool:
    """Whether it falls as its counters grow, or is a negative number."""
    counts = _coefficients(position)
    varying = [n for atom, n in counts.items() if n and atom != _ONE]
    return max(varying) < 0 if varying else counts[_ONE] < 0


def never_negative(position: Term) -> bool:
    """Whether it only adds counters and numbers."""
    return min(_coefficients(position).values()) >= 0
