"""Matching the writer's own letters with those of the problem, as u and v with V and V'."""

from collections.abc import Sequence
from itertools import islice, permutations

from ....documents.lines import DETERMINED
from ....kernel import normal_form
from ....tactics.views import ascending
from ....terms import Statement, Term, Var, mdp, ops, substitute

_MOST_WAYS = 24


def _arrays(terms: Sequence[Term]) -> list[Var]:
    parts = (part for term in terms for part in term.subterms() if isinstance(part, Var))
    return [v for v in dict.fromkeys(parts) if v.sort.is_function and v not in DETERMINED]


def _fit(way: dict[Var, Var], terms: Sequence[Term], problem: Statement) -> tuple[int, int, int]:
    renamed = [ascending(substitute(term, way)) for term in terms]
    said = {normal_form(term) for term in renamed if term.op in ops.RELATIONS}
    said |= {normal_form(ops.EQ(*term.args[::-1])) for term in renamed if term.op is ops.EQ}
    wholes = {
        ascending(x.with_args(tuple(map(_whole, x.args)))) for x in renamed if _has_entries(x)
    }
    parts = {part for term in renamed for part in term.subterms()}
    return (
        sum(own.name.lower() == meant.name.lower() for own, meant in way.items()),
        sum(normal_form(fact) in said or ascending(fact) in wholes for fact in problem.given),
        sum(part in parts for part in ascending(problem.claim).subterms()),
    )


def _has_entries(term: Term) -> bool:
    return term.op in ops.ORDERS and all(
        x.op is ops.APPLY and x.args[1].sort in (mdp.S, mdp.SA) for x in term.args
    )


def _whole(entry: Term) -> Term:
    return entry.args[0]


def matched(terms: Sequence[Term], problem: Statement) -> tuple[dict[Var, Var], bool]:
    """The problem's letter for each of the writer's, and whether no other way would do as well.

    Only a letter that the proof never uses can have been replaced.
    """
    used = _arrays(terms)
    missing = [v for v in _arrays([problem.claim, *problem.given]) if v not in used]
    found, sure = dict[Var, Var](), True
    for sort in dict.fromkeys(v.sort for v in missing):
        wanted = [v for v in missing if v.sort == sort]
        own = [v for v in used if v.sort == sort and v not in problem.free]
        if len(own) < len(wanted):
            continue
        orders = islice(permutations(own, len(wanted)), _MOST_WAYS)
        ways = [dict(zip(order, wanted, strict=True)) for order in orders]
        fits = [_fit(way, terms, problem) for way in ways]
        best = [way for way, fit in zip(ways, fits, strict=True) if fit[:2] == max(fits)[:2]]
        meanings = {
            frozenset(substitute(x, {b: a for a, b in way.items()}) for x in problem.given)
            for way in best
        }
        found, sure = found | ways[fits.index(max(fits))], sure and len(meanings) == 1
    return found, sure
