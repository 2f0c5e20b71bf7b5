"""The value of a fixed policy."""

from ..symbols import (
    SA,
    I,
    P,
    P_pi,
    Q,
    Q_pi,
    V_pi,
    Var,
    eq,
    gamma,
    identity,
    invertible,
    k,
    max_over,
    norm,
    ones,
    pi,
    r,
    series,
    stochastic,
    sum_range,
    t,
    vector,
)
from ..tactics import Lemma, Proof, Weight, calc, for_any, have, induct, let, suppose, when
from ..terms import Term, lam
from .averaging import keeps_constants, nonexpansive
from .basics import reverse_triangle
from .norms import norm_by_vector
from .support.linear_algebra.matrices import injective_invertible, inverse_cancels
from .support.sequences.limit_laws import matrix_series, vector_series
from .support.sequences.range_sums import matrix_sum_last, vector_sum_last
from .topic import ProverTopic

topic = ProverTopic("Evaluating a policy")
v, w, x = Var("v", vector(SA)), Var("w", vector(SA)), Var("x", SA)
system = I - gamma * P_pi()
resolvent = system**-1


def kernel_is_trivial(discount: Term, matrix: Term) -> Proof:
    unknown = Var("w", vector(matrix.sort.domain))
    square = identity(matrix.sort.domain) - discount * matrix
    moved = matrix @ unknown
    chain = (
        calc(0)
        .eq(norm(unknown - discount * moved))
        .ge(norm(unknown) - discount * norm(moved), by=reverse_triangle)
        .ge((1 - discount) * norm(unknown), by=nonexpansive)
    )
    yield (
        injective := suppose(
            [eq(square @ unknown, 0)],
            chain,
            "and so",
            have(eq(unknown, 0), by=chain),
            fixing=[unknown],
        )
    )
    yield have(invertible(square), by=[injective, injective_invertible(M=square)])


@topic.result(
    "bellman-invertible",
    "The Bellman system is invertible",
    invertible(system),
    use=when(invertible(system), stochastic(pi), cost=0),
    backward=True,
    counts_as=Weight.EVIDENT,
)
def bellman_invertible() -> Proof:
    """So the Bellman equation of a policy has exactly one solution."""
    yield from kernel_is_trivial(gamma, P_pi())


def inverse_is_monotone(discount: Term, matrix: Term) -> Proof:
    index = matrix.sort.domain
    given, value, entry = Var("v", vector(index)), Var("w", vector(index)), Var("x", index)
    worst = max_over(entry, -value(entry))
    yield let(value, (identity(index) - discount * matrix) ** -1 @ given)
    yield (
        bound := calc(-value)
        .eq(-given - discount * (matrix @ value), by=inverse_cancels)
        .le(discount * worst * ones(index), by=keeps_constants)
    )
    yield "At the entry where $-w$ is largest, this gives"
    yield have(worst <= 0, by=bound)
    yield r"so that $w \ge 0$."


@topic.result(
    "bellman-invertible.monotone",
    "Non-negative rewards have non-negative values",
    resolvent @ v >= 0,
    [v >= 0],
)
def resolvent_monotone() -> Proof:
    yield from inverse_is_monotone(gamma, P_pi())


def columns_are_images(inverse: Term, monotone: Lemma) -> Proof:
    row, column = Var("x", inverse.sort.domain), Var("y", inverse.sort.domain)
    unit = identity(column.sort)(column)
    entry = calc(inverse(row, column)).eq((inverse @ unit)(row)).ge(0, by=monotone(v=unit))
    yield "Each column of the inverse is the image of a unit vector."
    yield for_any([row, column], entry)


@topic.result(
    "bellman-invertible.nonnegative",
    "The inverse is non-negative",
    resolvent >= 0,
    backward=True,
    counts_as=Weight.HORIZON_PART,
)
def resolvent_nonnegative() -> Proof:
    yield from columns_are_images(resolvent, resolvent_monotone)


@topic.result(
    "bellman-invertible.row-sums",
    "Row sums of the inverse",
    eq(resolvent @ ones(SA), 1 / (1 - gamma) * ones(SA)),
    use=when(cost=0),
    counts_as=Weight.HORIZON_PART,
)
def resolvent_row_sums() -> Proof:
    r"""So $(1-\gamma)(I - \gamma P^\pi)^{-1}$ is itself a row-stochastic matrix."""
    yield (
        calc(ones(SA))
        .eq(resolvent @ (system @ ones(SA)), by=inverse_cancels)
        .eq((1 - gamma) * (resolvent @ ones(SA)), by=keeps_constants)
    )
    yield r"Now divide by $1-\gamma$."


@topic.result(
    "evaluation-operator",
    "The evaluation operator",
    norm(resolvent @ v) <= norm(v) / (1 - gamma),
    use=when(cost=0),
    counts_as=Weight.HORIZON_BOUND,
)
def evaluation_operator() -> Proof:
    r"""Turning a reward into a value stretches it by at most the horizon $1/(1-\gamma)$. Like
    every result about $P$, this also holds for $\hat P$."""
    yield let(w, resolvent @ v)
    yield (
        calc(norm(v))
        .eq(norm(w - gamma * (P_pi() @ w)), by=bellman_invertible)
        .ge(norm(w) - gamma * norm(P_pi() @ w), by=reverse_triangle)
        .ge((1 - gamma) * norm(w), by=nonexpansive)
    )
    yield r"Now divide by $1-\gamma$."


_step = gamma * P_pi()
_terms_before_k = sum_range(t, 0, k - 1, _step**t)
_remainder = gamma**k * (P_pi() ** k @ resolvent)


@topic.result("bellman-invertible.series", "Neumann series", eq(resolvent, series(t, 0, _step**t)))
def neumann_series() -> Proof:
    """The inverse adds up the discounted transitions over any number of steps."""
    yield (
        remainder := induct(
            k,
            eq(resolvent - _terms_before_k, _remainder),
            calc(resolvent - sum_range(t, 0, k, _step**t))
            .eq(
                _remainder - _step**k,
                by=[matrix_sum_last(f=lam(t, _step**t), m=0, j=k), "induction hypothesis"],
            )
            .eq(gamma ** (k + 1) * (P_pi() ** (k + 1) @ resolvent), by=inverse_cancels),
        )
    )
    error = (
        calc(norm(_terms_before_k - resolvent))
        .eq(norm(_remainder), by=remainder)
        .le(
            1 / (1 - gamma) * gamma**k,
            by=[resolvent_nonnegative, resolvent_row_sums, keeps_constants, norm_by_vector],
        )
    )
    yield (errors := suppose([k >= 0], error, fixing=[k]))
    limit = matrix_series(f=lam(t, _step**t), L=resolvent, b=1 / (1 - gamma), c=gamma)
    yield have(eq(resolvent, series(t, 0, _step**t)), by=[errors, limit])


@topic.result(
    "policy-evaluation",
    "Bellman equation",
    eq(Q_pi(), r + gamma * (P_pi() @ Q_pi()))
    & eq(r + gamma * (P_pi() @ Q_pi()), r + gamma * (P @ V_pi())),
    use=when(cost=0),
)
def bellman_equation() -> Proof:
    r"""The value of a policy is the first reward and the discounted value of what follows. As
    $Q^\pi = (I - \gamma P^\pi)^{-1} r$, it is linear in $r$."""
    yield (
        calc(system @ Q_pi())
        .eq(system @ resolvent @ r, by=r"definition of $Q^\pi$")
        .eq(r, by=bellman_invertible)
    )
    yield r"Rearrange, and use $P^\pi Q^\pi = P \Pi Q^\pi = P V^\pi$."


@topic.result(
    "policy-evaluation.unique",
    "The Bellman equation has one solution",
    eq(Q, Q_pi()),
    [eq(Q, r + gamma * (P_pi() @ Q))],
)
def bellman_unique() -> Proof:
    yield (
        calc(Q)
        .eq(resolvent @ (system @ Q), by=bellman_invertible)
        .eq(resolvent @ r, by="hypothesis")
        .eq(Q_pi(), by="definition")
    )


_discounted_reward = gamma**t * (P_pi() ** t @ r)


@topic.result(
    "policy-evaluation.series",
    "Value as discounted return",
    eq(Q_pi(), series(t, 0, _discounted_reward)),
)
def value_series() -> Proof:
    r"""The vector $(P^\pi)^t r$ is the expected reward after $t$ steps."""
    so_far, rest = sum_range(t, 0, k - 1, _discounted_reward), gamma**k * (P_pi() ** k @ Q_pi())
    summand = lam(t, _discounted_reward)
    yield (
        remainder := induct(
            k,
            eq(Q_pi() - so_far, rest),
            calc(Q_pi() - sum_range(t, 0, k, _discounted_reward))
            .eq(
                gamma**k * (P_pi() ** k @ (Q_pi() - r)),
                by=[vector_sum_last(f=summand, m=0, j=k), "induction hypothesis"],
            )
            .eq(gamma ** (k + 1) * (P_pi() ** (k + 1) @ Q_pi()), by=bellman_equation),
        )
    )
    error = (
        calc(norm(so_far - Q_pi()))
        .eq(gamma**k * norm(P_pi() ** k @ Q_pi()), by=remainder)
        .le(norm(Q_pi()) * gamma**k, by=nonexpansive)
    )
    yield (errors := suppose([k >= 0], error, fixing=[k]))
    limit = vector_series(f=summand, L=Q_pi(), b=norm(Q_pi()), c=gamma)
    yield have(eq(Q_pi(), series(t, 0, _discounted_reward)), by=[errors, limit])
