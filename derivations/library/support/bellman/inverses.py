"""Inverses of I - cM for any stochastic M, such as the chain ΠP on the states."""

from functools import partial

from ....symbols import (
    SA,
    A,
    P,
    P_hat_pi,
    P_pi,
    Pi,
    Q_pi,
    V_pi,
    Var,
    eq,
    gamma,
    identity,
    invertible,
    matrix,
    ne,
    norm,
    ones,
    pi,
    pi_prime,
    r,
    s,
    stochastic,
)
from ....tactics import Instance, Proof, Weight, calc, for_any, have, suppose, when
from ....terms import Term, lam, mdp, ops
from ....terms.linear import X
from ....terms.mdp import S
from ...averaging import keeps_constants, nonexpansive
from ...norms import operator_norm
from ...policy_evaluation import (
    bellman_invertible,
    columns_are_images,
    inverse_is_monotone,
    kernel_is_trivial,
    resolvent,
)
from ...topic import ProverTopic, Script
from ..linear_algebra.index_sums import sum_monotone
from ..linear_algebra.matrices import injective_invertible
from ..linear_algebra.matrix_norms import (
    largest_rows,
    matrix_norm_scales,
    stochastic_norm,
    submultiplicative,
)
from ..sequences.limit_laws import example
from ..variables import M2, B, C, M, b, c, ix, u, v

topic = ProverTopic("Other inverses")
side_condition = partial(topic.fact, backward=True, routine=True)
evident = partial(side_condition, counts_as=Weight.EVIDENT)
I = identity(X)
_discounted = [stochastic(B), c >= 0, c < 1]
_inverse = (I - c * B) ** -1

topic.fact(
    "value-by-inverse",
    "the definition of the value",
    eq(Q_pi(), resolvent @ r),
    use=[when(Q_pi(), resolvent, cost=0), when(cost=2)],
    routine=True,
)

for _number, (_mixture, _weights) in enumerate(
    [
        (b * M + c * M2, [b >= 0, c >= 0, eq(b + c, 1)]),
        (c * (M + M2), [eq(2 * c, 1)]),
        ((M + M2) / c, [eq(c, 2)]),
    ]
):
    side_condition(
        f"mixture-stochastic-{_number + 1}",
        "a mixture of distributions is a distribution",
        stochastic(_mixture),
        [stochastic(M), stochastic(M2), *_weights],
    )

evident(
    "discounted-invertible",
    "a contraction's complement is invertible",
    invertible(I - c * B),
    _discounted,
    steps=lambda: kernel_is_trivial(c, B),
)
discounted_monotone = topic.fact(
    "discounted-monotone",
    "the inverse is non-negative",
    _inverse @ v >= 0,
    [*_discounted, v >= 0],
    steps=lambda: inverse_is_monotone(c, B),
)
_nonnegative = topic.fact(
    "discounted-nonnegative",
    "the inverse is non-negative",
    _inverse >= 0,
    _discounted,
    steps=lambda: columns_are_images(_inverse, discounted_monotone),
    backward=True,
)
discounted_row_sums = topic.fact(
    "discounted-row-sums",
    "row sums of the inverse",
    eq(_inverse @ ones(X), ones(X) / (1 - c)),
    _discounted,
    steps=lambda: [
        calc(ones(X))
        .eq(_inverse @ ((I - c * B) @ ones(X)))
        .eq((1 - c) * (_inverse @ ones(X)), by=keeps_constants)
    ],
    use=when(_inverse @ ones(X), cost=0, propose=lambda M: M.op is not mdp.TRANSITION),
)
_normalised = topic.fact(
    "normalised-inverse-stochastic",
    "the inverse is non-negative, with known row sums",
    stochastic((1 - c) * _inverse),
    _discounted,
    by=[_nonnegative, discounted_row_sums],
    backward=True,
)
topic.fact(
    "discounted-norm",
    "the inverse is non-negative, with known row sums",
    eq(norm(_inverse), 1 / (1 - c)),
    _discounted,
    by=[
        have(stochastic((1 - c) * _inverse), by=_normalised),
        stochastic_norm(M=(1 - c) * _inverse),
        matrix_norm_scales(c=1 - c, M=_inverse),
    ],
    use=when(cost=0),
)


def _only_zero(square: Term, *by: Instance) -> Script:
    return lambda: [
        injective := suppose([eq(square @ u, 0)], have(eq(norm(u), 0), by=by), fixing=[u]),
        have(invertible(square), by=[injective, injective_invertible(M=square)]),
    ]


def _inverted_by(square: Term, inverse: Term) -> Script:
    return lambda: [
        both := have(eq(square @ inverse, I) & eq(inverse @ square, I)),
        have(
            invertible(square),
            by=[both, example(D=lam(_N, eq(square @ _N, I) & eq(_N @ square, I)), x=inverse)],
        ),
    ]


_N = Var("N", B.sort)
for _name, _square, _known, _given in [
    ("identity", I, I, []),
    ("product", B @ C, C**-1 @ B**-1, [invertible(B), invertible(C)]),
    ("inverse", B**-1, B, [invertible(B)]),
    ("multiple", c * B, B**-1 / c, [invertible(B), ne(c, 0)]),
    ("square", B**2, B**-1 @ B**-1, [invertible(B)]),
]:
    evident(
        f"{_name}-invertible",
        "laws of inverses",
        invertible(_square),
        _given,
        steps=_inverted_by(_square, _known),
    )

evident(
    "sum-invertible",
    "a contraction's complement is invertible",
    invertible(I + c * B),
    _discounted,
    steps=_only_zero(I + c * B, nonexpansive(M=B, v=u)),
)
evident(
    "near-identity-invertible",
    "a matrix near the identity is invertible",
    invertible(B),
    [norm(I - B) < 1],
    steps=_only_zero(B, operator_norm(M=I - B, v=u)),
)

_rows = Var("M", matrix(X, S))


_pair = Var("y", SA)


@topic.supporting(
    "policy-keeps-norm",
    "a policy only spreads each entry over the actions",
    eq(norm(_rows @ Pi()), norm(_rows)),
    use=[
        when(cost=0),
        when(norm(P_pi() - P_hat_pi()), cost=0, propose=lambda P, P_hat: [{"M": P - P_hat}]),
    ],
    counts_as=Weight.AVERAGING,
)
def _spreading() -> Proof:
    row = (_rows @ Pi())(ix)
    spread = lam(_pair, abs(_rows(ix, ops.FIRST(_pair))) * pi(ops.FIRST(_pair), ops.SECOND(_pair)))
    same = (
        calc(norm(row, 1))
        .eq(
            abs(_rows(ix)) @ (pi @ ones(A)),
            by=[sum_monotone(u=abs(row), v=spread), sum_monotone(v=abs(row), u=spread)],
        )
        .eq(norm(_rows(ix), 1))
    )
    yield (rows := for_any([ix], same))
    yield have(eq(norm(_rows @ Pi()), norm(_rows)), by=[rows, *largest_rows(_rows, _rows @ Pi())])


_gap, _other = pi - pi_prime, Pi(pi_prime)


@topic.supporting(
    "policy-matrix-distance",
    "a row of the policy's matrix holds its probabilities",
    eq(norm(Pi() - _other), norm(_gap)),
    use=when(cost=0),
)
def policy_gap() -> Proof:
    row = (Pi() - _other)(s)
    own = ops.DELTA(s, ops.FIRST(_pair))
    spread = lam(_pair, own * abs(_gap(s, ops.SECOND(_pair))))
    same = have(
        eq(norm(row, 1), norm(_gap(s), 1)),
        by=[sum_monotone(u=abs(row), v=spread), sum_monotone(v=abs(row), u=spread)],
    )
    yield (rows := for_any([s], same))
    yield have(eq(norm(Pi() - _other), norm(_gap)), by=[rows, *largest_rows(_gap, Pi() - _other)])


topic.fact(
    "transition-distance",
    "the chains differ only in the choice of action",
    norm(P_pi() - P_pi(pi_prime)) <= norm(_gap),
    by=[policy_gap, submultiplicative(M=P, L=Pi() - _other), stochastic_norm(M=P)],
    use=when(cost=0),
)


def state_system(policy: Term) -> Term:
    return identity(S) - gamma * (Pi(policy) @ P)


_chain = state_system(pi)
_system = identity(SA) - gamma * P_pi()
push_through = topic.fact(
    "push-through",
    "the chain on states and the chain on pairs take the same steps",
    eq(_chain**-1 @ Pi(), Pi() @ _system**-1),
    steps=lambda: [
        calc(_chain**-1 @ Pi())
        .eq(_chain**-1 @ (Pi() @ (_system @ _system**-1)), by=bellman_invertible)
        .eq(_chain**-1 @ (_chain @ (Pi() @ _system**-1)))
        .eq(Pi() @ _system**-1)
    ],
    use=when(_chain**-1, resolvent, cost=0),
)
topic.fact(
    "state-value-by-inverse",
    "the definition of $V^\\pi$",
    eq(V_pi(), _chain**-1 @ (Pi() @ r)),
    by=push_through,
    use=when(_chain**-1, V_pi(), cost=0),
)
