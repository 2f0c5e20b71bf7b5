"""Lemmas by which the prover decides claims about a generative model.

Each bounds the chance that one error of P̂ is large: along a vector that is fixed in advance, or in
the 1-norm; at one pair, or at the worst. That the claim holds when this error is small is left to
the lemmas on any two models.
"""

from collections.abc import Callable, Iterator, Sequence

from ..kernel import normal_form
from ..symbols import (
    SA,
    I,
    N,
    P,
    P_hat_pi,
    Pi,
    Q_pi,
    Q_star,
    R_max,
    S,
    V,
    V_pi,
    V_star,
    eq,
    exists,
    exp,
    gamma,
    implies,
    log,
    max_over,
    min_over,
    norm,
    omega,
    s,
    size,
    sqrt,
    stochastic,
    sum_over,
)
from ..tactics import Proof, Proposals, Reason, Weight, calc, for_any, have, when
from ..tactics.proposals.random_terms import ONE, TWO, ZERO, excess, negated, size_at_least, tidy
from ..tactics.proposals.weighted_draws import exponents
from ..tactics.views import ascending, value_of
from ..terms import (
    Term,
    Var,
    as_term,
    lam,
    linear,
    mdp,
    ops,
    standard,
    substitute,
    substitute_sorts,
    unbind,
    unfold,
)
from ..terms.build import conjuncts
from .averaging import max_nonexpansive, nonexpansive
from .generative_model import P_hat, d, estimate_is_stochastic, pair, sampled_model
from .model_error import simulation
from .norms import row_attaining_norm
from .perturbation import optimal_values_error
from .policy_evaluation import evaluation_operator
from .support.randomness import empirical_laws, moments
from .support.randomness.bounded_variables import W, bounded
from .support.randomness.chernoff import L, speaks_of_variance
from .support.randomness.empirical_laws import AVERAGE
from .support.randomness.events import A, B, Pr, random, surely, union
from .support.randomness.finite_families import shared_risk
from .support.randomness.integrability import integrable
from .support.randomness.moments import E, variance
from .support.variables import c, x, y
from .topic import ProverTopic, Result

topic = ProverTopic("Steps about a generative model", after=empirical_laws.topic)
HOEFFDING = "Hoeffding's inequality"
_row = {"q_hat": random(P_hat(pair)), "q": P(pair), "n": N}
_estimate, _error = (P_hat @ V)(pair), ((P_hat - P) @ V)(pair)
_in_range = [sampled_model, c <= V, d >= V]
_in_a_row = {Var("q", V.sort): P(pair), Var("v", V.sort): V, empirical_laws.n: N, x: y}
next_variance = sum_over(s, P(pair)(s) * V(s) ** 2) - (P @ V)(pair) ** 2


def _for_a_row(fact: Term) -> Term:
    return substitute(substitute_sorts(fact, {linear.X: S}), _in_a_row)


def _closed(term: Term, sample: Var) -> Iterator[Term]:
    """The largest parts that are the same at every sample."""
    if not term.loose and sample not in term.free:
        yield term
    else:
        for part in term.args:
            yield from _closed(part, sample)


def _pairs(term: Term) -> list[Term]:
    return list(dict.fromkeys(x for x in term.subterms() if x.sort == SA and not x.loose))[:1]


def _vectors(term: Term, sample: Var, P_hat: Term) -> list[Term]:
    """The vectors over states that are averaged under P̂, or else the entry of it that is read."""
    found = []
    for part in term.subterms():
        if part.op in (linear.MAT_VEC, linear.DOT, ops.SUM_OVER) and P_hat in part.subterms():
            found += [x for x in _closed(part, sample) if x.sort == V.sort and not _is_row(x)]
        elif (
            part.op is ops.APPLY
            and _is_row(part.args[0])
            and sample in part.free
            and not part.args[1].loose
        ):
            state = Var("(state)", S)
            found.append(lam(state, ops.DELTA(state, part.args[1])))
    return list(dict.fromkeys(found))[:2]


def _is_row(vector: Term) -> bool:
    return vector.op is ops.APPLY and vector.args[0].sort == P.sort


def _ranges(vector: Term, goal: Term, given: Sequence[Term]) -> Iterator[dict[str, Term]]:
    parts = set(goal.subterms())
    bounds = [ascending(x).args for fact in given for x in conjuncts(fact) if x.op in ops.ORDERS]
    lows = [a.args[0] for a, b in bounds if b == vector and a.op is ops.FILL]
    highs = [b.args[0] for a, b in bounds if a == vector and b.op is ops.FILL]
    if vector.op is None and vector.args:
        yield {"c": ZERO, "d": ONE}
    elif linear.SPAN(vector) in parts:
        yield {"c": min_over(s, vector(s)), "d": max_over(s, vector(s))}
    elif vector.op in (mdp.V_VALUE, mdp.V_STAR) and norm(vector) not in parts:
        yield {"c": ZERO, "d": R_max / (1 - vector.args[2])}
    elif lows and highs and norm(vector) not in parts:
        yield {"c": lows[0], "d": highs[0]}
    else:
        yield {"c": -norm(vector), "d": norm(vector)}


def _averaged(W: Term, P_hat: Term) -> Iterator[dict[str, Term]]:
    sample, body = unbind(W)
    for vector in _vectors(body, sample, P_hat):
        yield from ({"V": vector, "x": each} for each in _pairs(body))


def _moments_of(variable: Term, mean: object) -> Term:
    finite = integrable(variable) & integrable(variable**2) & bounded(variable)
    return finite & eq(E(variable), mean) & eq(variance(variable), next_variance / N)


@topic.supporting(
    "sampled-next-value-moments",
    AVERAGE,
    _moments_of(_estimate, (P @ V)(pair))
    & _moments_of(_error, 0)
    & eq(E(_error**2), next_variance / N),
    [sampled_model],
    use=[
        when(sampled_model, of(W), cost=0, quiet=True, propose=_averaged)
        for of in (E, integrable, bounded)
    ],
)
def unbiased() -> Proof:
    mean, known = (P @ V)(pair), empirical_laws.along_a_vector(v=V, c=-norm(V), d=norm(V), **_row)
    yield (
        error := have(
            bounded(_error) & eq(E(_error), 0) & eq(E(_error**2), next_variance / N), by=known
        )
    )
    for variable in (_error, _error + mean):
        yield have(bounded(variable) & integrable(variable) & integrable(variable**2), by=error)
    yield have(eq(E(_estimate), mean), by=[error, moments.affine(Y=random(_error), c=1, d=mean)])
    for variable, shift in ((_error, ZERO), (_estimate, mean)):
        reasons = [moments.affine(Y=random(_error), c=1, d=each) for each in (shift,)]
        offset = shift - E(variable)
        reasons += [moments.congruent(Y=random((_error + offset) ** 2), Z=random(_error**2))]
        yield have(eq(variance(variable), next_variance / N), by=[error, *reasons])


_distance = norm(P_hat(pair) - P(pair), 1)
topic.fact(
    "sampled-row-mean-error",
    empirical_laws.expected_distance.title,
    integrable(_distance) & (E(_distance) <= sqrt(size(S) / N)),
    [sampled_model],
    by=empirical_laws.expected_distance(**_row),
    use=[
        when(
            sampled_model,
            of(W),
            cost=0,
            propose=lambda W: [
                {"x": each} for each in _pairs(W) if linear.NORM_1 in (x.op for x in W.subterms())
            ],
        )
        for of in (E, integrable)
    ],
)


def _beyond(error: Term) -> Term:
    return surely(implies(A, (y <= error) & (error > 0)))


def _at_one_pair(tails: int, sign: int, with_variance: bool) -> Callable[..., Proposals]:
    def propose(A: Term, P_hat: Term, P: Term, goal: Term, given: Sequence[Term]) -> Proposals:
        sample, event = unbind(A)
        sized = size_at_least(event, sample)
        variable = sized[0] if sized else excess(event)
        if variable is None or bool(sized) != (tails == 2):
            return
        if with_variance and not _has_variance(goal, given):
            return
        for found in _averaged(lam(sample, variable), P_hat):
            error = ((P_hat(sample) - P) @ found["V"])(found["x"])
            rests = [variable - each * error for each in ([1, -1] if sized else [sign])]
            if any(
                normal_form(x) is normal_form(substitute(x, {sample: Var("(other)", sample.sort)}))
                for x in rests
            ):
                level = sized[1] if sized else _level_of(event, sample, P_hat, P)
                for ends in _ranges(found["V"], goal, given):
                    yield from (
                        found | ends | {"y": level, "L": each}
                        for each in exponents(goal, given, tails)
                    )

    return propose


def _level_of(event: Term, sample: Var, P_hat: Term, P: Term) -> Term:
    """What the error has to reach: the excess falls short by that much where P̂ = P."""
    small, large = ascending(event).args
    exact = {P_hat: lam(sample, P)}
    plain = sample not in small.free and value_of(substitute(large, exact)) == 0
    return small if plain else -substitute(large - small, exact)


def _has_variance(goal: Term, given: Sequence[Term]) -> bool:
    """Whether the model is under a root, as it is in a standard deviation."""
    roots = (x for whole in (goal, *given) for x in whole.subterms() if x.op is ops.SQRT)
    return speaks_of_variance(goal, given) or any(P in root.free for root in roots)


def _tails(name: str, known: Result, level: Sequence[Term], with_variance: bool) -> Result:
    """Declares the bound on each tail at one pair, and returns that on both."""
    enough = [*map(_for_a_row, level)]
    sides = []
    for sign, word, (low, high) in ((1, "above", (c, d)), (-1, "below", (-d, -c))):
        sides.append(
            topic.fact(
                f"sampled-{name}-{word}",
                known.title,
                Pr(A) <= exp(-L),
                [*_in_range, _beyond(as_term(sign) * _error), *enough],
                by=known(v=sign * V, c=low, d=high, x=y, **_row),
                use=when(
                    sampled_model,
                    Pr(A),
                    cost=0,
                    propose=_at_one_pair(1, sign, with_variance),
                    apart=True,
                ),
            )
        )
    events = [(y <= sign * _error) & (sign * _error > 0) for sign in (1, -1)]
    return topic.fact(
        f"sampled-{name}-two-sided",
        known.title,
        Pr(A) <= 2 * exp(-L),
        [*_in_range, _beyond(abs(_error)), *enough],
        by=[
            *(side(A=random(event)) for side, event in zip(sides, events, strict=True)),
            union(C=random(A), A=random(events[0]), B=random(events[1])),
        ],
        use=when(
            sampled_model, Pr(A), cost=0, propose=_at_one_pair(2, 1, with_variance), apart=True
        ),
    )


hoeffding_at_a_pair = _tails(
    "hoeffding", empirical_laws.upper_tail, empirical_laws.hoeffding_level, False
)
bernstein_at_a_pair = _tails(
    "bernstein", empirical_laws.bernstein_tail, empirical_laws.bernstein_level, True
)


def _bound_in(event: Term, sample: Var) -> Term | None:
    """The number that the event says some error passes, for one policy or for some."""
    while event.op in (ops.NOT, ops.FORALL, ops.IMPLIES):
        event = event.args[-1].body if event.op is ops.FORALL else event.args[-1]
    sides = [x.args[0] if x.op is ops.FILL else x for x in event.args] * (event.op in ops.ORDERS)
    fixed = [side for side in sides if sample not in side.free and not side.loose]
    return fixed[0] if len(fixed) == 1 and fixed[0].sort.is_scalar else None


def _cancelled(level: Term) -> Term:
    """In lowest terms if that is rid of γ; a part of 1 − γ is better left as it is written."""
    return level if gamma in tidy(level).free else tidy(level)


def _estimated_values(event: Term, sample: Var) -> list[Term]:
    values = (mdp.Q_VALUE, mdp.V_VALUE, mdp.Q_STAR, mdp.V_STAR)
    return [x for x in event.subterms() if x.op in values and sample in x.free]


def _at_the_worst_pair(
    A: Term, P_hat: Term, P: Term, goal: Term, given: Sequence[Term]
) -> Proposals:
    """An estimated value is off by at most γ/(1 − γ) times the error along the true one."""
    sample, event = unbind(A)
    bound, values = _bound_in(event, sample), _estimated_values(event, sample)
    if bound is None or (event.op is ops.NOT and event.args[0].op is ops.FORALL):
        return
    if values:
        value, (_, rewards, discount, *policy) = values[0], values[0].args
        if any(x.loose or sample in x.free for x in value.args[1:]):
            return
        true = (mdp.V_VALUE if policy else mdp.V_STAR)(P, rewards, discount, *policy)
        vectors, bound = [true], _cancelled(bound * (1 - discount) / discount)
    else:
        vectors = [] if _pairs(event) else _vectors(event, sample, P_hat)
    for vector in vectors:
        for ends in _ranges(vector, goal, given):
            for exponent in exponents(goal, given, 2 * size(SA)):
                yield ends | {"V": vector, "y": bound, "L": exponent}


def _at_some_pair(at_pair: Term, known: Result, risk: Term, *reasons: Reason) -> Proof:
    event = (y <= at_pair) & (at_pair > 0)
    yield (each := for_any([pair], have(Pr(event) <= risk, by=known(A=random(event)))))
    yield (
        some := for_any(
            [omega],
            have(implies(A, exists(pair, event)), by=[estimate_is_stochastic(N=N), *reasons]),
        )
    )
    jointly = shared_risk(B=random(A), A=lam(pair, random(event)), c=risk)
    yield have(Pr(A) <= size(SA) * risk, by=[each, some, jointly])


def _for_a_model(error: Term) -> Term:
    """As `_beyond`, with what the lemmas on two models ask for."""
    return surely(implies(stochastic(P_hat) & A, (y <= error) & (error > 0)))


_largest = norm((P - P_hat) @ V)
along_a_vector = topic.fact(
    "sampled-hoeffding-all-pairs",
    "Hoeffding's inequality at each pair, for a vector that is fixed in advance",
    Pr(A) <= size(SA) * (2 * exp(-L)),
    [*_in_range, _for_a_model(_largest), *hoeffding_at_a_pair.given[-2:]],
    steps=lambda: _at_some_pair(abs(_error), hoeffding_at_a_pair, TWO * exp(-L)),
    use=when(sampled_model, Pr(A), cost=0, propose=_at_the_worst_pair, apart=True),
)


def _l1_exponents(goal: Term, given: Sequence[Term], tails: object, doubled: bool) -> list[Term]:
    """The least that will do. The goal may have a factor for the choices of signs."""
    once, twice = (list(exponents(goal, given, each))[:1] for each in (tails, 2 * as_term(tails)))
    if any(part == 2 ** size(S) for part in goal.subterms()):
        return [] if doubled else [each - size(S) * log(2) for each in once]
    parts = (x for whole in (goal, *given) for x in whole.subterms() if not x.loose)
    written = {normal_form(x) for x in parts if x.op is ops.LOG}
    has_two = any(normal_form(each) in written for each in twice)
    return (twice if has_two else once) if doubled == has_two else []


def _in_one_row(doubled: bool) -> Callable[..., Proposals]:
    def propose(A: Term, goal: Term, given: Sequence[Term]) -> Proposals:
        sample, event = unbind(A)
        sums = (x for x in event.subterms() if x.op in (linear.NORM_1, ops.SUM_OVER))
        rows = [
            x
            for x in sums
            if sample in x.free and any(y.op is ops.ABS for y in unfold(x).subterms())
        ]
        if (bound := _bound_in(event, sample)) is not None and rows:
            for each in _pairs(rows[0]):
                for exponent in _l1_exponents(goal, given, 1, doubled):
                    yield {"x": each, "y": bound, "L": exponent}

    return propose


def _in_any_row(doubled: bool) -> Callable[..., Proposals]:
    """Only a bound with a root of |S| can rest on this. It is scaled as in `model-error`."""

    def propose(A: Term, P_hat: Term, goal: Term, given: Sequence[Term]) -> Proposals:
        sample, event = unbind(A)
        bound, values = _bound_in(event, sample), _estimated_values(event, sample)
        sizes = [fact for fact in given if fact.op in ops.ORDERS and fact.args[0].sort.is_scalar]
        if bound is None or not _pays_for_states(goal, *sizes) or (_pairs(event) and not values):
            return
        if values:
            planned = any(sample in x.args[-1].free for x in values)
            levels = [
                _cancelled(bound * (1 if planned else 2) * (1 - gamma) ** 2 / (gamma * R_max))
            ]
        else:
            levels = [bound / norm(vector) for vector in _vectors(event, sample, P_hat)] or [bound]
        for exponent in _l1_exponents(goal, given, size(SA), doubled):
            yield {"y": levels[0], "L": exponent, "B": lam(sample, negated(event))}

    return propose


def _pays_for_states(*terms: Term) -> bool:
    def outside_logarithms(term: Term) -> bool:
        return term == size(S) or (
            term.op is not ops.LOG and any(map(outside_logarithms, term.args))
        )

    return any(map(outside_logarithms, terms))


def _in_the_1_norm(name: str, known: Result, level: Term, doubled: bool) -> None:
    risk, enough = known.claim.args[1], _for_a_row(level)
    one_row = topic.fact(
        f"sampled-row-{name}",
        known.title,
        Pr(A) <= risk,
        [sampled_model, surely(implies(A, y <= _distance)), enough],
        by=known(x=y, **_row),
        use=when(sampled_model, Pr(A), cost=0, propose=_in_one_row(doubled), apart=True),
    )
    accurate = surely(implies(stochastic(P_hat) & (norm(P - P_hat) < y), B))
    topic.fact(
        f"sampled-model-{name}",
        known.title,
        Pr(A) <= size(SA) * risk,
        [sampled_model, y > 0, enough, surely(implies(A, ~B)), accurate],
        steps=lambda: _at_some_pair(_distance, one_row, risk, row_attaining_norm(M=P - P_hat)),
        use=when(sampled_model, Pr(A), cost=0, propose=_in_any_row(doubled), apart=True),
    )


_in_the_1_norm("error", empirical_laws.l1_tail, empirical_laws.l1_level, False)
_in_the_1_norm("error-doubled", empirical_laws.l1_tail_doubled, empirical_laws.doubled_level, True)

topic.corollary(
    "sampled-model-is-a-model",
    by=estimate_is_stochastic(N=N),
    backward=True,
    use=when(sampled_model, P_hat, cost=0),
    counts_as=Weight.EVIDENT,
)


def _by_one_vector(
    name: str, true: Sequence[Term], steps: Callable[[Term, Term, Term], Proof]
) -> None:
    """The errors in the action and state values, from that along the true state values."""
    estimated = [substitute(each, {P: _estimate_of_model}) for each in true]
    along = norm((P - _estimate_of_model) @ true[1])
    actions, states = (norm(x - y) for x, y in zip(true, estimated, strict=True))
    bound = gamma / (1 - gamma) * along
    topic.fact(
        f"{name}-error-by-one-vector",
        "the simulation lemma",
        (actions <= bound) & (states <= bound),
        steps=lambda: steps(actions, states, bound),
        use=[when(along, each, cost=0) for each in estimated],
    )


def _for_a_policy(actions: Term, states: Term, bound: Term) -> Proof:
    one_step = (P - _estimate_of_model) @ V_pi()
    spread = (I - gamma * P_hat_pi()) ** -1 @ one_step
    yield (
        calc(actions)
        .eq(gamma * norm(spread), by=simulation)
        .le(bound, by=evaluation_operator(P=_estimate_of_model, v=one_step))
    )
    yield have(states <= actions, by=nonexpansive(M=Pi(), v=actions.args[0]))


def _for_the_optimum(actions: Term, states: Term, bound: Term) -> Proof:
    yield have(actions <= bound, by=optimal_values_error)
    yield have(states <= actions, by=max_nonexpansive(Q=Q_star, Q_prime=actions.args[0].args[1]))


_estimate_of_model = standard.P_hat
_by_one_vector("policy", [Q_pi(), V_pi()], _for_a_policy)
_by_one_vector("optimal", [Q_star, V_star], _for_the_optimum)
