"""Symmetric matrices: outer products, traces, the semi-definite order and its norms."""

from ..terms import ops
from ..terms.binding import lam
from ..terms.build import eq, forall, implies, sqrt, sum_over
from ..terms.declaration import Trait
from ..terms.definition import define
from ..terms.linear import TRANSPOSE, X, Y
from ..terms.nodes import Var
from ..terms.sorts import matrix, vector

_w, _v, _M = Var("w", vector(X)), Var("v", vector(Y)), Var("M", matrix(X, X))
_x, _x2, _y = Var("x", X), Var("x_prime", X), Var("y", Y)
_form, _symmetric = _w @ (_M @ _w), eq(TRANSPOSE(_M), _M)

OUTER = define("outer", (_w, _v), lam(_x, lam(_y, _w(_x) * _v(_y))), spellings="outer")
DIAGONAL = define(
    "diagonal",
    (_w,),
    # Written so that the normal form shows it to be symmetric.
    lam(_x, lam(_x2, ops.DELTA(_x, _x2) * (_w(_x) + _w(_x2)) / 2)),
    spellings="diag",
    words="diagonal matrix",
)
TRACE = define("trace", (_M,), sum_over(_x, _M(_x, _x)), spellings="tr Tr trace", words="trace")
SEMIDEFINITE = define(
    "semidefinite",
    (_M,),
    _symmetric & forall(_w, _form >= 0),
    spellings="semidefinite",
    words="is positive semi-definite",
    traits=Trait.SEALED,
)
DEFINITE = define(
    "definite",
    (_M,),
    SEMIDEFINITE(_M) & forall(_w, implies(_form <= 0, eq(_w, 0))),
    spellings="definite",
    words="is positive definite",
    traits=Trait.SEALED,
)
NORM_UNDER = define(
    "norm_under",
    (_w, _M),
    sqrt(_form),
    domain=SEMIDEFINITE(_M),
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
OPERATIONS = (OUTER, DIAGONAL, TRACE, SEMIDEFINITE, DEFINITE, NORM_UNDER)
