"""A sum with dots, if exactly one general term reproduces all that is shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product

from ...terms import INTEGER, Lam, Num, Sort, SortError, Term, Var, as_term, ops, substitute
from ...terms.build import series, sum_range
from ..offsets import POWERS, is_backward, steps_between, tidied
from .attempt import Attempt
from .trees import DOTS, Tree

Path = tuple[int, ...]
_MOST_PLACES = 5


def completed(r: Attempt, tree: Tree, want: Sort | None) -> Term | None:
    at = tree.parts.index(DOTS)
    before, after = tree.parts[:at], tree.parts[at + 1 :]
    if not before or any(part.matches("constant", "dots") for part in after):
        return None
    values: list[Term] = []
    for part in (*before, *after):
        values.append(r.term(part, values[0].sort if values and values[0].sort.is_array else want))
    shown, later = values[:at], values[at:]
    index = r.variable("j_term", INTEGER)
    # As many terms as possible belong to the pattern, and the others are added to it.
    for start, end in product(range(len(shown)), range(len(later), -1, -1)):
        enough = len(shown) - start + end >= 2 and bool(end) == bool(later)
        found = enough and _sums(shown[start:], later[:end], index)
        if found and len(found) > 1:
            return None
        if found:
            ((whole, count),) = found.values()
            r.implied += [count >= 0] if count is not None and count.free else []
            return reduce(Term.__add__, [*shown[:start], whole, *later[end:]])
    return None


def _sums(
    shown: Sequence[Term], last: Sequence[Term], index: Var
) -> dict[object, tuple[Term, Term | None]]:
    """Each sum that fits, by the normal form of its general term."""
    from ...kernel import TooLarge, normal_form

    def same(general: Term, position: Term | int, term: Term) -> bool:
        return normal_form(_tidy(substitute(general, {index: as_term(position)}))) == normal_form(
            _tidy(term)
        )

    found: dict[object, tuple[Term, Term | None]] = {}
    anchor = max(
        range(len(shown)), key=lambda at: (len([*_places(_with_exponents(shown[at]))]), at)
    )
    model = _with_exponents(shown[anchor])
    places = [*_places(model)]
    moves = product((0, 1, -1), repeat=len(places)) if len(places) <= _MOST_PLACES else ()
    fitting: list[set[tuple[int, int]]] = []
    for steps in sorted(filter(any, moves), key=lambda steps: -steps.count(0)):
        # Two more moves may only swap the sides of a norm.
        moving = {(at, step) for at, step in enumerate(steps) if step}
        if any(simpler < moving for simpler in fitting):
            continue
        general = model
        for (path, position), step in zip(places, steps, strict=True):
            moved = (ops.ADD if step > 0 else ops.SUB)(position, index - anchor)
            general = _replaced(general, path, tidied(moved)) if step else general
        with suppress(SortError, TooLarge):
            if not all(same(general, at, term) for at, term in enumerate(shown) if at != anchor):
                continue
            if not last:
                fitting.append(moving)
                found[normal_form(general)] = series(index, 0, _tidy(general)), None
            for count in _counts(general, last[-1], index) if last else ():
                if all(same(general, count - at, term) for at, term in enumerate(last[::-1])):
                    found[normal_form(general)] = sum_range(index, 0, count, _tidy(general)), count
    return found


def _counts(general: Term, last: Term, index: Var) -> Iterator[Term]:
    """The positions that the last term may have."""
    first = [x for _, x in _places(general) if index in x.free][:1]
    for position, (_, end) in product(first, _places(_with_exponents(last))):
        start = substitute(position, {index: Num(0)})
        rising = steps_between(start, substitute(position, {index: Num(1)})) == 1
        count = tidied(end - start if rising else start - end)
        if not is_backward(count) and count != Num(0):
            yield count


def _places(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Its exponents and positions."""
    for at, part in enumerate(term.args):
        counts = at == 1 and (term.op in POWERS or term.op is ops.APPLY or term.op is ops.DIV)
        if counts and part.sort == INTEGER and not part.loose:
            yield (*path, at), part
        else:
            yield from _places(part, (*path, at))
    if not path and term.sort == INTEGER:
        yield (), term


def _replaced(term: Term, path: Path, part: Term) -> Term:
    if not path:
        return part
    inner = _replaced(term.args[path[0]], path[1:], part)
    return term.with_args((*term.args[: path[0]], inner, *term.args[path[0] + 1 :]))


def _with_exponents(term: Term) -> Term:
    """γ x as γ¹ x, if it has no power already."""
    if any(part.op in POWERS for part in term.subterms()):
        return term
    if isinstance(term, Var) and term.sort.is_scalar and term.sort != INTEGER:
        return ops.POW(term, 1)
    return _replaced(term, (0,), _with_exponents(term.args[0])) if term.op is ops.MUL else term


def _tidy(term: Term) -> Term:
    """With its positions collected, and no power of 0 or 1."""
    if term.sort == INTEGER and not term.loose:
        return tidied(term)
    term = term.with_args(tuple(map(_tidy, term.args))) if term.args else term
    if term.op in POWERS and term.args[1] == Num(1):
        return term.args[0]
    if term.op is ops.APPLY and term.args[0].op is ops.ITERATE and term.args[0].args[1] == Num(0):
        return term.args[1]
    return (
        Num(1)
        if term.op is ops.POW and term.args[1] == Num(0) and not isinstance(term, Lam)
        else term
    )
