"""The normal form of finite sums.

Sums are linear, commute with each other, and collapse at a Kronecker delta. So each is a
polynomial in atoms Σ_{i,j,…} of one connected product. That decides the algebra of matrices.
"""

from itertools import permutations

from .forms import (
    Form,
    Monomial,
    Polynomial,
    close,
    collect,
    form,
    freeze,
    monomial_of,
    rename,
    reopen,
    summarise,
)
from .limits import spend

# What a variable ranges over: its whole index set, or the integers from 0 below a polynomial.
Ranges = dict[Form, Form]
WHOLE_SET = form("whole set")


def total(ranges: Ranges, summand: Polynomial) -> Polynomial:
    return collect((_sum_of_product(ranges, m), c) for m, c in summand.items())


def _sum_of_product(outer: Ranges, product: Monomial) -> Monomial:
    ranges = dict(outer)
    factors = _collapse_deltas(ranges, _merge_inner_sums(ranges, product))
    result = [(f, power) for f, power in factors if f.open.keys().isdisjoint(ranges)]
    for variables in _connected(ranges, factors):
        inside = frozenset(f for f in factors if not variables.isdisjoint(f[0].open))
        ordered = _canonical_order([v for v in ranges if v in variables], ranges, inside)
        binder = close(ordered, freeze({inside: 1}))
        result.append((form("sum", (binder, *(ranges[v] for v in ordered))), 1))
    return monomial_of(result)


def _merge_inner_sums(ranges: Ranges, product: Monomial) -> Monomial:
    """Open each inner sum whose summand, but not range, depends on our variables."""
    ours = set(ranges)
    factors: list[tuple[Form, int]] = []
    for factor, power in product:
        binder, *counts = factor.parts if factor.head == "sum" else [factor]
        if not counts or ours.isdisjoint(binder.open) or any(ours & c.open.keys() for c in counts):
            factors.append((factor, power))
            continue
        for _ in range(power):
            variables, body = reopen(binder)
            ranges.update(zip(variables, counts, strict=True))
            ((inner, _one),) = body.parts
            factors += inner
    return monomial_of(factors)


def _collapse_deltas(ranges: Ranges, product: Monomial) -> Monomial:
    """Σ_j δ(i, j) f(j) = f(i)."""
    choices = []
    for factor, power in product:
        if factor.head != "delta":
            continue
        rest = product - {(factor, power)}
        if len(factor.parts) == 1:
            return _collapse_deltas(ranges, rest)
        for summed, other in permutations(factor.parts):
            if summed in ranges and summed not in other.open:
                choices.append((summed, other, rest))
    if not choices:
        return product
    # Any choice is sound. A set's order differs between processes, and must not decide.
    summed, other, rest = min(choices, key=lambda choice: (choice[1].digest, choice[0].digest))
    del ranges[summed]
    return _collapse_deltas(ranges, monomial_of((rename(f, {summed: other}), p) for f, p in rest))


def _connected(ranges: Ranges, product: Monomial) -> list[set[Form]]:
    groups = [{variable} for variable in ranges]
    for factor, _ in product:
        joined = [group for group in groups if not group.isdisjoint(factor.open)]
        if len(joined) > 1:
            groups = [group for group in groups if group not in joined] + [set().union(*joined)]
    return groups


def _canonical_order(variables: list[Form], ranges: Ranges, product: Monomial) -> list[Form]:
    """Order the variables by the part they play. Any order is sound; this one is canonical."""
    if len(variables) == 1:
        return variables
    roles = [
        {v: hash((_role(factor, v), power)) for v in variables if v in factor.open}
        for factor, power in product
    ]
    colours = {v: hash((v.outline, ranges[v].outline)) for v in variables}
    while (count := len(set(colours.values()))) < len(variables):
        spend(len(variables) * len(roles))
        around = [sum(hash((role, colours[v])) for v, role in each.items()) for each in roles]
        colours = {
            v: hash((c, sum(hash((r[v], a)) for r, a in zip(roles, around, strict=True) if v in r)))
            for v, c in colours.items()
        }
        if len(set(colours.values())) == count:  # the rest are symmetric: single one out
            tied = [v for v in variables if list(colours.values()).count(colours[v]) > 1]
            colours[min(tied, key=colours.__getitem__)] += 1
    return sorted(variables, key=colours.__getitem__)


def _role(node: Form, variable: Form) -> int:
    spend(1)
    if node is variable:
        return 1
    if variable not in node.open:
        return node.outline
    return summarise(node, lambda part: _role(part, variable))
