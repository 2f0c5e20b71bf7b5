"""Positive definite and semi-definite matrices, and the norms under them."""

from functools import partial

from ...symbols import Var, eq, identity, invertible, size
from ...tactics import Proof, Weight, calc, for_any, have, suppose, when
from ...tactics.script import Reason, Reasons, Step
from ...terms import Term, lam, ops
from ...terms.linear import TRANSPOSE, X
from ...theories.features import DEFINITE, DIAGONAL, NORM_UNDER, OUTER, SEMIDEFINITE, TRACE
from ..support.linear_algebra import norm_comparisons
from ..support.linear_algebra.index_sums import sum_nonnegative, term_at_most_sum
from ..support.linear_algebra.matrices import injective_invertible, inverse_cancels
from ..support.linear_algebra.norm_comparisons import sides_of_triangle
from ..support.variables import B, C, M, c, ix, ix2, u, v, vy, w
from ..topic import ProverTopic

topic = ProverTopic("Definite matrices", after=norm_comparisons.topic)
I, z = identity(X), Var("z", u.sort)
_SUMS = "sums of semi-definite matrices"
closed = partial(topic.fact, backward=True)


def form(matrix: Term, left: Term = u, right: Term | None = None) -> Term:
    return left @ (matrix @ (left if right is None else right))


nonnegative = topic.fact(
    "form-nonnegative",
    "the matrix is semi-definite",
    form(B) >= 0,
    [SEMIDEFINITE(B)],
    use=when(form(B), cost=0),
    counts_as=Weight.DEFINING,
)
vanishes = topic.fact(
    "form-vanishes", "the matrix is definite", eq(u, 0), [DEFINITE(B), form(B) <= 0]
)
symmetric = topic.fact(
    "definite-symmetric",
    "the matrix is symmetric",
    eq(TRANSPOSE(B), B),
    [SEMIDEFINITE(B)],
    use=when(SEMIDEFINITE(B), cost=0),
    counts_as=Weight.DEFINING,
)
swaps = topic.fact(
    "form-symmetric",
    symmetric.title,
    eq(form(B, u, v), form(B, v, u)),
    [SEMIDEFINITE(B)],
    steps=lambda: calc(form(B, u, v)).eq(form(TRANSPOSE(B), u, v), by=symmetric).eq(form(B, v, u)),
    use=when(form(B, u, v), cost=0, propose=lambda u, v: u != v),
    counts_as=Weight.DEFINING,
)


def _semidefinite(matrix: Term, mirrored: Reasons = (), *reasons: Reason, at: Var = u) -> Proof:
    yield have(eq(TRANSPOSE(matrix), matrix), by=mirrored)
    yield for_any([at], have(form(matrix, at) >= 0, by=reasons))


def _definite(matrix: Term, semidefinite: Reasons, *steps: Step) -> Proof:
    yield have(SEMIDEFINITE(matrix), by=semidefinite)
    yield suppose([form(matrix) <= 0], *steps, fixing=[u])


_squares = sum_nonnegative(u=lam(ix, u(ix) ** 2))
identity_semidefinite = closed(
    "identity-semidefinite", _SUMS, SEMIDEFINITE(I), steps=lambda: _semidefinite(I, (), _squares)
)
sum_semidefinite = closed(
    "sum-semidefinite",
    _SUMS,
    SEMIDEFINITE(B + C),
    [SEMIDEFINITE(B), SEMIDEFINITE(C)],
    steps=lambda: _semidefinite(B + C, [symmetric, symmetric(M=C)], nonnegative, nonnegative(M=C)),
)
multiple_semidefinite = closed(
    "multiple-semidefinite",
    _SUMS,
    SEMIDEFINITE(c * B),
    [SEMIDEFINITE(B), c >= 0],
    steps=lambda: _semidefinite(c * B, symmetric, nonnegative),
)
outer_semidefinite = closed(
    "outer-semidefinite",
    "a square is non-negative",
    SEMIDEFINITE(OUTER(v, v)),
    steps=lambda: _semidefinite(OUTER(v, v)),
)
diagonal_semidefinite = closed(
    "diagonal-semidefinite",
    "the weights are non-negative",
    SEMIDEFINITE(DIAGONAL(w)),
    [w >= 0],
    steps=lambda: _semidefinite(DIAGONAL(w), (), sum_nonnegative(u=lam(ix, w(ix) * u(ix) ** 2))),
)
Phi = Var("Phi", M.sort)
_sandwich = TRANSPOSE(Phi) @ (B @ Phi)
sandwich = closed(
    "congruent-semidefinite",
    "a change of coordinates keeps a matrix semi-definite",
    SEMIDEFINITE(_sandwich),
    [SEMIDEFINITE(B)],
    steps=lambda: [
        calc(TRANSPOSE(_sandwich))
        .eq(TRANSPOSE(Phi) @ (TRANSPOSE(B) @ Phi))
        .eq(_sandwich, by=symmetric),
        for_any([vy], have(form(_sandwich, vy) >= 0, by=nonnegative(u=Phi @ vy))),
    ],
)
gram = closed(
    "gram-semidefinite",
    sandwich.title,
    SEMIDEFINITE(TRANSPOSE(Phi) @ Phi),
    by=[identity_semidefinite, sandwich(M=I)],
)
closed(
    "row-gram-semidefinite",
    sandwich.title,
    SEMIDEFINITE(Phi @ TRANSPOSE(Phi)),
    by=gram(Phi=TRANSPOSE(Phi)),
)

identity_definite = closed(
    "identity-definite",
    _SUMS,
    DEFINITE(I),
    steps=lambda: _definite(
        I,
        identity_semidefinite,
        for_any([ix], have(eq(u(ix), 0), by=term_at_most_sum(u=lam(ix2, u(ix2) ** 2)))),
    ),
)
multiple_definite = closed(
    "multiple-definite",
    _SUMS,
    DEFINITE(c * B),
    [DEFINITE(B), c > 0],
    steps=lambda: _definite(c * B, multiple_semidefinite, have(eq(u, 0), by=vanishes)),
)
sum_definite = closed(
    "sum-definite",
    _SUMS,
    DEFINITE(B + C),
    [DEFINITE(B), SEMIDEFINITE(C)],
    steps=lambda: _definite(
        B + C, sum_semidefinite, have(eq(u, 0), by=[vanishes, nonnegative(M=C)])
    ),
)
closed(
    "sum-definite-right", _SUMS, DEFINITE(C + B), [DEFINITE(B), SEMIDEFINITE(C)], by=sum_definite
)
definite_invertible = closed(
    "definite-invertible",
    "a definite matrix is invertible",
    invertible(B),
    [DEFINITE(B)],
    steps=lambda: [
        trivial := suppose(
            [eq(B @ u, 0)],
            flat := have(eq(form(B), 0)),
            have(eq(u, 0), by=[flat, vanishes]),
            fixing=[u],
        ),
        have(invertible(B), by=[trivial, injective_invertible]),
    ],
    routine=True,
    counts_as=Weight.EVIDENT,
)
_solved = B**-1 @ u


@topic.supporting(
    "inverse-definite",
    "the inverse of a definite matrix is definite",
    DEFINITE(B**-1),
    [DEFINITE(B)],
    backward=True,
    use=when(B**-1, DEFINITE(B), cost=0),
)
def inverse_definite() -> Proof:
    left, right = (B**-1 @ I(at) for at in (ix, ix2))
    yield for_any(
        [ix, ix2],
        calc((B**-1)(ix2, ix))
        .eq(I(ix2) @ left)
        .eq(left @ (B @ right), by=inverse_cancels)
        .eq(right @ (B @ left), by=swaps(u=left, v=right))
        .eq(right @ I(ix), by=inverse_cancels)
        .eq((B**-1)(ix, ix2)),
    )
    same = calc(form(B**-1)).eq(_solved @ u).eq(form(B, _solved), by=inverse_cancels)
    yield for_any([u], same, have(form(B**-1) >= 0, by=[same, nonnegative(u=_solved)]))
    zero = have(eq(_solved, 0), by=[same, vanishes(u=_solved)])
    back = calc(u).eq(B @ _solved, by=inverse_cancels).eq(0, by=zero)
    yield suppose([form(B**-1) <= 0], same, zero, back, fixing=[u])


closed("definite-semidefinite", nonnegative.title, SEMIDEFINITE(B), [DEFINITE(B)])
above_definite = topic.fact(
    "above-definite",
    _SUMS,
    DEFINITE(C) & invertible(C),
    [DEFINITE(B), SEMIDEFINITE(C - B)],
    steps=lambda: [
        whole := have(DEFINITE(C), by=sum_definite(L=C - B)),
        have(invertible(C), by=[whole, definite_invertible(M=C)]),
    ],
    use=when(SEMIDEFINITE(C - B), cost=-1),
)

topic.fact(
    "above-semidefinite",
    _SUMS,
    SEMIDEFINITE(C),
    [SEMIDEFINITE(B), SEMIDEFINITE(C - B)],
    by=sum_semidefinite(L=C - B),
    use=when(SEMIDEFINITE(C - B), cost=-1),
)
topic.fact(
    "forms-in-order",
    nonnegative.title,
    form(B) <= form(C),
    [SEMIDEFINITE(C - B)],
    by=nonnegative(M=C - B),
    use=[when(SEMIDEFINITE(C - B), form(each), cost=0) for each in (B, C)],
    counts_as=Weight.DEFINING,
)
topic.fact(
    "trace-nonnegative",
    nonnegative.title,
    TRACE(B) >= 0,
    [SEMIDEFINITE(B)],
    steps=lambda: [
        each := for_any([ix], have(B(ix, ix) >= 0, by=nonnegative(u=I(ix)))),
        have(TRACE(B) >= 0, by=[each, sum_nonnegative(u=lam(ix, B(ix, ix)))]),
    ],
    use=when(TRACE(B), cost=0),
)
topic.fact(
    "trace-cancels",
    inverse_cancels.title,
    eq(TRACE(B**-1 @ B), size(X)),
    [invertible(B)],
    steps=lambda: [
        each := for_any([ix], have(eq((B**-1 @ B)(ix, ix), 1), by=inverse_cancels)),
        have(
            eq(TRACE(B**-1 @ B), size(X)),
            by=[
                each,
                *(sum_nonnegative(u=lam(ix, sign * ((B**-1 @ B)(ix, ix) - 1))) for sign in (1, -1)),
            ],
        ),
    ],
    use=when(TRACE(C), B**-1, cost=0),
)

_size = NORM_UNDER(u, B)
squared = topic.fact(
    "norm-under-squared",
    "the definition of the norm under a matrix",
    (_size >= 0) & eq(_size**2, form(B)),
    [SEMIDEFINITE(B)],
    by=nonnegative,
    routine=True,
    use=when(_size, cost=0),
    counts_as=Weight.DEFINING,
)
_uu, _uv, _vv = form(B), form(B, u, v), form(B, v)
cauchy_schwarz_under = topic.fact(
    "cauchy-schwarz-under",
    "the Cauchy–Schwarz inequality",
    abs(_uv) <= _size * NORM_UNDER(v, B),
    [SEMIDEFINITE(B)],
    by=have(
        _uv**2 <= _uu * _vv,
        by=[
            swaps,
            *(
                nonnegative(u=ops.MUL(first, u) - ops.MUL(second, v))
                for first, second in ((_vv, _uv), (_uv, _uu), (1, 1), (1, -1), (1, 0), (0, 1))
            ),
        ],
    ),
    use=[when(_size, NORM_UNDER(v, B)), when(_uv, _uu, _vv)],
)
topic.fact(
    "triangle-under",
    "triangle inequality",
    NORM_UNDER(u + v, B) <= _size + NORM_UNDER(v, B),
    [SEMIDEFINITE(B)],
    by=[cauchy_schwarz_under, swaps],
    use=when(
        _size,
        NORM_UNDER(v, B),
        NORM_UNDER(z, B),
        cost=0,
        propose=lambda u, v, z: sides_of_triangle(u, v, z),
    ),
    counts_as=Weight.TRIANGLE,
)
_dual = B**-1 @ v


@topic.supporting(
    "dual-norm",
    cauchy_schwarz_under.title,
    abs(u @ v) <= _size * NORM_UNDER(v, B**-1),
    [DEFINITE(B)],
    use=[when(_size, NORM_UNDER(v, B**-1), cost=0), when(form(B), form(B**-1, v))],
)
def _dual_norm() -> Proof:
    yield (inverse := have(DEFINITE(B**-1), by=inverse_definite))
    yield (product := have(eq(form(B, u, _dual), u @ v), by=inverse_cancels))
    yield (same := calc(form(B, _dual)).eq(_dual @ v, by=inverse_cancels).eq(form(B**-1, v)))
    yield have(
        abs(u @ v) <= _size * NORM_UNDER(v, B**-1),
        by=[inverse, product, same, cauchy_schwarz_under(v=_dual)],
    )


_smaller, _larger = B**-1 @ u, C**-1 @ u


@topic.supporting(
    "inverse-reverses-order",
    "inverting reverses the semi-definite order",
    form(C**-1) <= form(B**-1),
    [DEFINITE(B), SEMIDEFINITE(C - B)],
    use=when(form(C**-1), form(B**-1), cost=0),
)
def reverses() -> Proof:
    yield (upper := have(invertible(C), by=above_definite))
    yield (first := calc(form(C, _larger)).eq(_larger @ u, by=[upper, inverse_cancels(M=C)]))
    yield (second := have(eq(form(B, _larger, _smaller), _larger @ u), by=inverse_cancels))
    yield (third := have(eq(form(B, _smaller), _smaller @ u), by=inverse_cancels))
    signs = [nonnegative(u=_larger - _smaller), nonnegative(M=C - B, u=_larger)]
    yield have(
        form(C**-1) <= form(B**-1), by=[first, second, third, swaps(u=_larger, v=_smaller), *signs]
    )


@topic.supporting(
    "inverses-in-order",
    reverses.title,
    SEMIDEFINITE(B**-1 - C**-1),
    [DEFINITE(B), SEMIDEFINITE(C - B)],
    backward=True,
)
def _inverses_in_order() -> Proof:
    yield (upper := have(DEFINITE(C), by=above_definite))
    yield (
        both := have(
            DEFINITE(B**-1) & DEFINITE(C**-1), by=[upper, inverse_definite, inverse_definite(M=C)]
        )
    )
    yield from _semidefinite(
        B**-1 - C**-1, [both, symmetric(M=B**-1), symmetric(M=C**-1)], reverses
    )


_ridge = B + c * I
_shrunk = _ridge**-1 @ u


@topic.supporting(
    "ridge-bound",
    reverses.title,
    c * form(_ridge**-1) <= u @ u,
    [SEMIDEFINITE(B), c > 0],
    use=[
        when(form(_ridge**-1), cost=0),
        when(form((c * I + B) ** -1), cost=0),
        when(
            form(C**-1),
            SEMIDEFINITE(C - c * I),
            cost=0,
            propose=lambda L, c: [{"M": L - c * identity(L.sort.domain)}],
        ),
    ],
)
def _ridge_bound() -> Proof:
    yield (
        whole := have(
            DEFINITE(_ridge),
            by=[multiple_definite(M=I), identity_definite, sum_definite(M=c * I, L=B)],
        )
    )
    yield (
        solved := have(
            eq(form(_ridge, _shrunk), _shrunk @ u), by=[whole, inverse_cancels(M=_ridge)]
        )
    )
    gap = sum_nonnegative(u=lam(ix, (u(ix) - c * _shrunk(ix)) ** 2))
    yield have(c * form(_ridge**-1) <= u @ u, by=[solved, nonnegative(u=_shrunk), gap])


_updated = B + OUTER(v, v)
_new, _leverage = _updated**-1 @ u, form(B**-1, v)
_corrected = B**-1 @ u - form(B**-1, v, u) / (1 + _leverage) * (B**-1 @ v)


@topic.supporting(
    "sherman-morrison",
    "the Sherman–Morrison formula",
    eq(_new, _corrected) & (_leverage >= 0),
    [DEFINITE(B)],
    use=when(_new),
)
def sherman_morrison() -> Proof:
    yield (whole := have(DEFINITE(_updated), by=[outer_semidefinite, sum_definite(L=OUTER(v, v))]))
    yield (signs := have(_leverage >= 0, by=[inverse_definite, nonnegative(M=B**-1, u=v)]))
    yield (solves := have(eq(_updated @ _new, u), by=[whole, inverse_cancels(M=_updated)]))
    rest = u - (v @ _new) * v
    yield (moved := for_any([ix], have(eq((B @ _new)(ix), rest(ix)), by=solves)))
    yield (back := calc(_new).eq(B**-1 @ (B @ _new), by=inverse_cancels).eq(B**-1 @ rest, by=moved))
    yield (along := calc(v @ _new).eq(v @ (B**-1 @ rest), by=back))
    yield for_any([ix], have(eq(_new(ix), _corrected(ix)), by=[back, along, signs]))


_through = form(B**-1, z, v) * form(B**-1, v, u) / (1 + _leverage)
topic.fact(
    "sherman-morrison-form",
    sherman_morrison.title,
    eq(z @ _new, form(B**-1, z, u) - _through) & (_leverage >= 0),
    [DEFINITE(B)],
    by=[sherman_morrison, calc(z @ _new).eq(z @ _corrected, by=sherman_morrison)],
    use=when(z @ _new, cost=0),
)
_rank_one = OUTER(B**-1 @ v, v @ B**-1) / (1 + _leverage)
topic.fact(
    "sherman-morrison-matrix",
    sherman_morrison.title,
    eq(_updated**-1, B**-1 - _rank_one) & (_leverage >= 0),
    [DEFINITE(B)],
    steps=lambda: [
        have(_leverage >= 0, by=sherman_morrison),
        for_any(
            [ix, ix2],
            calc((_updated**-1)(ix, ix2))
            .eq((_updated**-1 @ I(ix2))(ix))
            .eq(_corrected.subs(u, I(ix2))(ix), by=sherman_morrison(u=I(ix2)))
            .eq((B**-1 - _rank_one)(ix, ix2)),
        ),
    ],
    use=when(_updated**-1, B**-1, cost=0, quiet=True),
)
