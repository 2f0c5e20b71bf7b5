"""Definitions from linear algebra, all in terms of entries."""

from . import ops
from .binding import lam
from .build import choose, eq, exists, max_over, ones, sqrt, sum_over
from .declaration import Trait
from .definition import Definition, define
from .nodes import Term, Var
from .sorts import Sort, SortError, index_set, matrix, vector

X, Y, Z = index_set("X"), index_set("Y"), index_set("Z")
_i, _i2, _j, _l = Var("x", X), Var("x_prime", X), Var("y", Y), Var("z", Z)
_u, _w, _v = Var("u", vector(X)), Var("w", vector(X)), Var("v", vector(Y))
_M, _N = Var("M", matrix(X, Y)), Var("N", matrix(Y, Z))
_B, _C = Var("M", matrix(X, X)), Var("N", matrix(X, X))

MAT_VEC = define("mat_vec", (_M, _v), lam(_i, sum_over(_j, _M(_i, _j) * _v(_j))))
VEC_MAT = define("vec_mat", (_u, _M), lam(_j, sum_over(_i, _u(_i) * _M(_i, _j))))
MAT_MAT = define("mat_mat", (_M, _N), lam(_i, lam(_l, sum_over(_j, _M(_i, _j) * _N(_j, _l)))))
DOT = define("dot", (_u, _w), sum_over(_i, _u(_i) * _w(_i)), spellings="dot")
TRANSPOSE = define("transpose", (_M,), lam(_j, lam(_i, _M(_i, _j))), spellings="transpose")
IDENTITY = Definition("identity", (), lam(_i, lam(_i2, ops.DELTA(_i, _i2))), over=(X,))


def identity(index: Sort) -> Term:
    return IDENTITY(over=(index,))


_inverts = eq(_B @ _C, identity(X)) & eq(_C @ _B, identity(X))
INVERTIBLE = define(
    "invertible", (_B,), exists(_C, _inverts), spellings="invertible", words="is invertible"
)
INVERSE = define(
    "inverse",
    (_B,),
    choose(_C, _inverts),
    domain=INVERTIBLE(_B),
    spellings="inv",
    words="inverse",
    traits=Trait.OPAQUE,
)

MIN_OVER = Definition("min_over", (_u,), -max_over(_i, -_u(_i)), binds=1)
NORM_INF = define("norm_inf", (_u,), max_over(_i, abs(_u(_i))), order="infinity", traits=Trait.NORM)
NORM_1 = define("norm_1", (_u,), sum_over(_i, abs(_u(_i))), order="1", traits=Trait.NORM)
NORM_2 = define("norm_2", (_u,), sqrt(sum_over(_i, _u(_i) ** 2)), order="2", traits=Trait.NORM)
MATRIX_NORM = define(
    "matrix_norm", (_M,), max_over(_i, NORM_1(_M(_i))), order="infinity", traits=Trait.NORM
)


def min_over(index: Var, body: object) -> Term:
    return MIN_OVER(lam(index, body))


SPAN = define(
    "span",
    (_u,),
    max_over(_i, _u(_i)) - min_over(_i, _u(_i)),
    spellings="span sp",
    words="span",
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
DISTRIBUTION = define(
    "distribution",
    (_u,),
    (_u >= 0) & eq(sum_over(_i, _u(_i)), 1),
    spellings="distribution",
    words="is a distribution",
)
STOCHASTIC = define(
    "stochastic", (_M,), (_M >= 0) & eq(_M @ ones(Y), ones(X)), spellings="stochastic"
)


def norm(array: Term, order: int | None = None) -> Term:
    """The ∞-norm (of a matrix: its largest absolute row sum), or a vector's 1- or 2-norm."""
    if order is None:
        return MATRIX_NORM(array) if array.sort.is_matrix else NORM_INF(array)
    if order not in (1, 2):
        raise SortError(f"there is no {order}-norm here: use 1, 2 or leave the order out for ∞")
    return NORM_1(array) if order == 1 else NORM_2(array)
