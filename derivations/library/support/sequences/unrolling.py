"""Sequences that obey a linear recursion, unrolled."""

from collections.abc import Callable, Iterator, Sequence

from ....symbols import eq, ne, norm
from ....tactics import Proposals, Step, Trigger, have, induct, when
from ....tactics.proposals.algebra import occurs
from ....tactics.proposals.envelopes import (
    EXACT,
    LOWER,
    UPPER,
    Recursion,
    place_of,
    recursions,
    unrolled,
)
from ....tactics.views import value_of
from ....terms import Op, Term, lam, open_with, ops, unbind
from ...topic import ProverTopic, Result
from ..scalars import elementary
from ..variables import b, c, f, g, j, l, m, step, u, x, y
from .range_sums import range_sum_congruent, sum_last, total
from .reindexing import may_exceed
from .series_values import onwards

topic = ProverTopic("Unrolling a recursion", after=elementary.topic)


def _reads(recursion: Recursion, term: Term) -> Term | None:
    index, entry = unbind(recursion.entries, [term])
    return place_of(entry, index, term) if term.op is entry.op else None


def _spans(recursion: Recursion, term: Term, goal: Term) -> Iterator[tuple[Term, Term]]:
    """From where to where it may help to unroll, to bound a term that the search has met."""
    last = _reads(recursion, term)
    if last is None or not (occurs(term, goal) or (last.op is ops.CHOOSE and _binds(goal, term))):
        return
    others = (_reads(recursion, part) for part in goal.subterms() if not part.loose)
    for first in dict.fromkeys([recursion.start, *filter(None, others)]):
        gap = value_of(last - first)
        if may_exceed(last, first) and (gap is None or gap > FEW_STEPS):
            yield first, last


FEW_STEPS = 2  # the search takes so many one at a time


def _binds(goal: Term, term: Term) -> bool:
    """Whether the goal reads the same sequence under a binder."""
    read = (part for part in goal.subterms() if part.op is ops.APPLY and part.args[1].loose)
    return any(part.args[0].sort.is_sequence and part.args[0].free <= term.free for part in read)


def _kind(recursion: Recursion) -> str:
    index, inputs = unbind(recursion.inputs)
    if value_of(recursion.factor) == 1:
        return "increments" if index in inputs.free else "drift"
    return "inputs" if index in inputs.free else "constant"


def _unrolling(kind: str, side: int) -> list[Trigger]:
    def propose(term: Term, given: Sequence[Term], goal: Term) -> Proposals:
        for recursion in recursions(given):
            if (_kind(recursion), recursion.side) != (kind, side):
                continue
            varies = kind in ("increments", "inputs")
            values = {"f": recursion.entries} | (
                {"g": recursion.inputs} if varies else {"b": unbind(recursion.inputs)[1]}
            )
            if kind in ("inputs", "constant"):
                values["c"] = recursion.factor
            for first, last in _spans(recursion, term, goal):
                yield {**values, "m": first, "j": last, "x": unrolled(recursion, first, last)}

    return [
        when(f[l], cost=0, propose=lambda f, l, given, goal: propose(f[l], given, goal)),
        when(norm(u), cost=0, propose=lambda u, given, goal: propose(norm(u), given, goal)),
        when(abs(y), cost=0, propose=lambda y, given, goal: propose(abs(y), given, goal)),
    ]


def _aged(last: Term) -> Term:
    return lam(step, c ** (last - 1 - step) * g[step])


def _one_more_input() -> list[Step]:
    older = lam(step, c * open_with(_aged(j), step))
    return [
        have(
            eq(total(_aged(j + 1)), total(_aged(j + 1), last=j - 1) + g[j]),
            by=sum_last(f=_aged(j + 1)),
        ),
        have(
            eq(total(_aged(j + 1), last=j - 1), total(older, last=j - 1)),
            by=range_sum_congruent(f=_aged(j + 1), g=older, j=j - 1),
        ),
    ]


_faded = c ** (j - m) * f[m]
# Of each kind: the next entry, the entry at j, and what the step of the induction needs.
_KINDS: dict[str, tuple[Term, Term, Callable[[], list[Step]]]] = {
    "drift": (f[step] + b, f[m] + (j - m) * b, list),
    "increments": (f[step] + g[step], f[m] + total(g, last=j - 1), list),
    "constant": (c * f[step] + b, _faded + b * (1 - c ** (j - m)) / (1 - c), list),
    "inputs": (c * f[step] + g[step], _faded + total(_aged(j), last=j - 1), _one_more_input),
}


def _unrolled(kind: str, side: int, word: str, relation: Op) -> Result:
    following, solution, reasons = _KINDS[kind]
    signs = [c >= 0] * (c in following.free and side != EXACT) + [ne(c, 1)] * (kind == "constant")
    return topic.fact(
        f"unroll-{kind}-{word}",
        "unroll the recursion",
        relation(f[j], x),
        [onwards(relation(f[step + 1], following)), m <= j, *signs, eq(solution, x)],
        steps=lambda: induct(j, relation(f[j], solution), *reasons(), start=m),
        use=_unrolling(kind, side),
    )


_SIDES = ((UPPER, "above", ops.LE), (LOWER, "below", ops.GE), (EXACT, "exactly", ops.EQ))
unrolling = {(kind, each[0]): _unrolled(kind, *each) for kind in _KINDS for each in _SIDES}
