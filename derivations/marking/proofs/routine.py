"""Proofs of a claim that the search settles by algebra alone. Any lines at all would give such a
claim, so they have to show it by their form."""

from collections.abc import Sequence

from ...kernel import normal_form
from ...tactics.views import ascending
from ...terms import Num, Term, Var, ops


def _is_a_square(term: Term) -> bool:
    power = term.args[1] if term.op is ops.POW else None
    return isinstance(power, Num) and power.value % 2 == 0


def squares_in(term: Term) -> list[Term]:
    """The sums and differences that it squares."""
    squared = (part.args[0] for part in term.subterms() if _is_a_square(part))
    return [each for each in squared if each.op in (ops.ADD, ops.SUB)]


def is_a_chain(lines: Sequence[Term], claim: Term) -> bool:
    """Whether the lines lead from one side of the claim to the other in several moves. In a chain
    for an inequality, to rewrite a side is no move."""
    if claim.op not in ops.RELATIONS:
        return False
    start, end = ascending(claim).args
    links = [
        (sides[0], sides[1], line.op is not ops.EQ or claim.op is ops.EQ)
        for line in lines
        if line.op in ops.RELATIONS and len({*line.args}) > 1 and {*line.args} != {start, end}
        for sides in ([line.args, line.args[::-1]] if line.op is ops.EQ else [ascending(line).args])
    ]
    reached = {(start, 0)}
    for _ in links:
        reached |= {
            (high, min(moves + counts, 2))
            for low, high, counts in links
            for side, moves in reached
            if side == low
        }
    return (end, 2) in reached


def without_choices(terms: Sequence[Term]) -> list[Term]:
    """With a letter for each absolute value, maximum and minimum of numbers, so that only the
    lines say what those are."""
    letters: dict[object, Var] = {}

    def plain(term: Term) -> Term:
        if term.op in (ops.ABS, ops.MAX, ops.MIN) and term.sort.is_scalar and not term.loose:
            parts = (*term.args, -term.args[0]) if term.op is ops.ABS else term.args
            same = term.op, frozenset(map(normal_form, parts))
            return letters.setdefault(same, Var(f"choice_{len(letters)}", term.sort))
        return term.with_args(tuple(map(plain, term.args))) if term.args else term

    return [plain(term) for term in terms]
