"""What prose may have supposed of a symbol.

There is no end to the ways of wording a hypothesis, but this subject has few hypotheses. So they
are not looked for in the text: each is tried on every symbol of which the text speaks.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

from ..terms import REAL, Num, Statement, Term, Var, linear, mdp, open_with, ops
from ..terms.build import all_of, eq, forall, max_over, size
from ..terms.standard import (
    N,
    P_hat,
    R_max,
    a_prime,
    delta,
    epsilon,
    k,
    n,
    pi_star,
    r_hat,
    s_prime,
    t,
)
from .lines import VALUES

_MODEL = mdp.P, mdp.r, mdp.gamma
_HALF, _TENTH = Num(Fraction(1, 2)), Num(Fraction(1, 10))
_USUAL: dict[Var, Term] = {
    mdp.gamma: mdp.gamma >= _HALF,
    delta: delta <= _TENTH,
    epsilon: epsilon <= 1,
    **{count: count >= 3 for count in (n, N)},
    **{count: count >= 1 for count in (k, t)},
}


class Rescue(NamedTuple):
    hypothesis: Term
    pins: bool = False  # it fixes a symbol, so that a term with a wrong factor may simply vanish


def usual_values(claim: Term, bounded: Collection[Var]) -> Term | None:
    """What goes without saying in an inequality between numbers."""
    if claim.op is ops.EQ or not all(v.sort.is_scalar for v in claim.free):
        return None
    sets = sorted({part.over[0] for part in claim.subterms() if part.op is ops.SIZE}, key=str)
    usual = [fact for v, fact in _USUAL.items() if v in claim.free and v not in bounded]
    usual += [size(index) >= 2 for index in sets]
    return all_of(*usual) if usual else None


def rescues(statement: Statement, spoken: Collection[Var]) -> list[Rescue]:
    """The hypotheses about these symbols that bring no others into the statement."""
    parts = [
        part
        for part in dict.fromkeys(statement.claim.subterms())
        if not part.loose and not part.sort.is_sequence
    ]
    symbols = [*filter(_is_symbol, [*parts, *sorted(statement.free, key=str)])]
    symbols = [x for x in dict.fromkeys(symbols) if x not in (*_MODEL, P_hat, r_hat)]
    vectors = [x for x in symbols if x.sort in (mdp.Q.sort, mdp.V.sort)]
    policies = [x for x in symbols if x.sort == mdp.pi.sort]
    vectors = [x for x in vectors if x.free <= statement.claim.free] or vectors
    known = [*vectors, *(part for part in parts if part.op in VALUES)]
    open_to = [x for x in symbols if _root(x) in spoken and x.free <= statement.claim.free]
    found: list[Rescue] = []
    for symbol in open_to:
        if symbol in policies:
            found += _of_policy(symbol, policies, known)
        elif symbol in vectors:
            found += _of_vector(symbol, policies, known)
        elif symbol.sort.is_index:
            found += _of_index(symbol, policies, known, parts)
        elif symbol.sort.is_scalar:
            found += _of_number(symbol, statement.claim, symbols)
    fixed = [eq(x, _best(x)) for x in vectors if x in open_to and not x.args]
    found += [Rescue(all_of(*fixed), pins=True)] if fixed[1:] else []
    found += _of_model(statement.claim, spoken)
    return [way for way in dict.fromkeys(found) if way.hypothesis.free <= statement.free]


def _is_symbol(term: Term) -> bool:
    entry = term.op is ops.APPLY and term.args[0].sort.is_sequence
    return isinstance(_root(term), Var) and (entry or not term.args) and not term.sort.is_sequence


def _root(symbol: Term) -> Term:
    return symbol.args[0] if symbol.args else symbol


def _best(vector: Term) -> Term:
    return (mdp.Q_STAR if vector.sort == mdp.Q.sort else mdp.V_STAR)(*_MODEL)


def _over_pairs(vector: Term) -> Term:
    return vector if vector.sort == mdp.Q.sort else mdp.r + mdp.gamma * (mdp.P @ vector)


def _greedy(policy: Term, vector: Term) -> Term:
    return mdp.GREEDY(policy, _over_pairs(vector))


def _of_policy(policy: Term, policies: list[Term], known: list[Term]) -> Iterator[Rescue]:
    optimal = mdp.Q_STAR(*_MODEL)
    for vector in known:
        if {policy, pi_star}.isdisjoint(vector.subterms()) and vector != _best(vector):
            yield Rescue(_greedy(policy, vector))
    yield Rescue(_greedy(policy, optimal), pins=True)
    yield Rescue(_greedy(policy, mdp.Q_STAR(P_hat, mdp.r, mdp.gamma)))
    own = mdp.V_VALUE(*_MODEL, policy)
    for other in policies:
        if other not in (policy, pi_star):
            theirs = mdp.V_VALUE(*_MODEL, other)
            yield Rescue(_greedy(policy, mdp.Q_VALUE(*_MODEL, other)))
            yield from (Rescue(own >= theirs), Rescue(own <= theirs))


def _backups(vector: Term, policies: list[Term]) -> list[Term]:
    on_pairs = vector.sort == mdp.Q.sort
    best = mdp.BELLMAN if on_pairs else mdp.BELLMAN_V
    own = mdp.BELLMAN_POLICY if on_pairs else mdp.BELLMAN_POLICY_V
    return [best(*_MODEL)(vector), *(own(*_MODEL, policy)(vector) for policy in policies)]


def from_above(start: Term) -> Term:
    """The start of an iteration that falls, where zero is that of one that rises."""
    return start >= _backups(start, [])[0]


def _of_vector(vector: Term, policies: list[Term], known: list[Term]) -> Iterator[Rescue]:
    on_pairs = vector.sort == mdp.Q.sort
    others = [other for other in known if other.sort == vector.sort and other != vector]
    for bound in (*others, _best(vector), *_backups(vector, policies)):
        yield from (Rescue(vector >= bound), Rescue(vector <= bound))
    yield Rescue(vector >= 0)
    for other in others:
        if other.op not in VALUES:
            for image in (other, *_backups(other, policies)):
                yield Rescue(eq(vector, image), pins=True)
    if vector.args:  # the terms of a sequence are not all one fixed vector
        return
    own = mdp.Q_VALUE if on_pairs else mdp.V_VALUE
    fixed = [_best(vector), *(own(*_MODEL, policy) for policy in policies), Num(0), Num(1)]
    for value in [*fixed, *(other for other in others if other.op in VALUES)]:
        yield Rescue(eq(vector, value), pins=True)
    for other in known:
        if other.sort != vector.sort:
            table, values = (vector, other) if on_pairs else (other, vector)
            yield Rescue(eq(values, mdp.STATE_MAX(table)))
            yield Rescue(eq(table, _over_pairs(values)))
    yield Rescue(linear.DISTRIBUTION(vector))


def _of_index(
    index: Term, policies: list[Term], known: list[Term], parts: list[Term]
) -> Iterator[Rescue]:
    """It attains a maximum, or it is what a policy or the dynamics pick."""
    for part in parts:
        extreme = part.op in (ops.MAX_OVER, linear.MIN_OVER, linear.NORM_INF)
        if extreme and part.args[0].sort.domain == index.sort:
            entry = open_with(part.args[0], index)
            yield Rescue(eq(abs(entry) if part.op is linear.NORM_INF else entry, part))
    if index.sort == mdp.A:
        for table in map(_over_pairs, known):
            yield Rescue(eq(table(mdp.s, index), max_over(a_prime, table(mdp.s, a_prime))))
        yield from (Rescue(eq(policy(mdp.s, index), 1)) for policy in policies)


def _of_number(number: Term, claim: Term, symbols: list[Term]) -> Iterator[Rescue]:
    if number.sort == REAL and number != R_max and ops.SUB(1, number) in claim.subterms():
        yield Rescue((number >= 0) & (number <= 1))
    if claim.op is ops.EQ:
        yield Rescue(number >= 0)
    elif number in (k, t):
        if not all(number in side.free for side in claim.args):
            yield Rescue((number >= 10) & (mdp.gamma <= _HALF))
    elif number in (n, N):
        yield Rescue(number >= 100)
    elif number != R_max and all(v.sort.is_scalar for v in claim.free):
        yield Rescue(number >= 1)
        yield from (Rescue((number > 0) & (number <= most)) for most in (_TENTH, 1 - mdp.gamma))
        for other in symbols:
            if other.sort == number.sort and other not in (number, R_max):
                yield from (Rescue(number <= other), Rescue(number >= other))


def _of_model(claim: Term, spoken: Collection[Var]) -> Iterator[Rescue]:
    s, a = mdp.s, mdp.a
    policies = {part for part in claim.subterms() if part.sort == mdp.pi.sort and _is_symbol(part)}
    if mdp.P in spoken:
        chance = mdp.P(s, a)(s_prime)
        yield Rescue(forall(s, forall(a, forall(s_prime, eq(chance * chance, chance)))))
    # Where actions have no effect, nobody compares what two policies lead to.
    if mdp.P in spoken and len(policies) < 2:
        yield Rescue(forall(s, forall(a, forall(a_prime, eq(mdp.P(s, a), mdp.P(s, a_prime))))))
    if P_hat in spoken:
        yield Rescue(eq(P_hat, mdp.P), pins=True)
    if mdp.r in spoken:
        yield Rescue(eq(mdp.r, 1), pins=True)
    if mdp.r in spoken and claim.op is not ops.EQ and mdp.gamma not in claim.args[1].free:
        yield Rescue(mdp.V_STAR(*_MODEL) <= R_max)
    if mdp.gamma in spoken:
        yield from (Rescue(eq(mdp.gamma, value)) for value in (_HALF, 1 - _TENTH))
