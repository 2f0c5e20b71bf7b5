"""Definitions from real analysis and probability."""

from . import ops
from .build import eq, exists, exp, expectation, forall, implies, log
from .declaration import declare
from .definition import Definition
from .nodes import Var
from .sorts import ANY, BOOL, REAL, SAMPLE, function

_x, _base, _bound = Var("x"), Var("b"), Var("c")
_where, _f = Var("D", function(ANY, BOOL)), Var("f", function(ANY, REAL))
_p, _q = Var("x", ANY), Var("y", ANY)
_X, _omega = Var("X", ops.RANDOM_VARIABLE), Var("omega", SAMPLE)

EULER = Definition("euler", (), exp(1))
LOG_BASE = Definition(
    "log_base", (_base, _x), log(_x) / log(_base), domain=(_x > 0) & (_base > 0) & ~eq(_base, 1)
)

HAS_SUPREMUM = declare(
    Definition(
        "has_supremum",
        (_where, _f),
        exists(_p, _where(_p)) & exists(_bound, forall(_q, implies(_where(_q), _f(_q) <= _bound))),
        binds=2,
    ),
    "hassup",
)
HAS_MAXIMUM = declare(
    Definition(
        "has_maximum",
        (_where, _f),
        exists(_p, _where(_p) & forall(_q, implies(_where(_q), _f(_q) <= _f(_p)))),
        binds=2,
    ),
    "hasmax",
)

BOUNDED_VARIABLE = declare(
    Definition(
        "bounded_variable",
        (_X,),
        exists(_bound, forall(_omega, abs(_X(_omega)) <= _bound)),
        binds=1,
    ),
    "bounded",
)
VARIANCE = Definition(
    "variance",
    (_X,),
    expectation(_omega, (_X(_omega) - expectation(_omega, _X(_omega))) ** 2),
    binds=1,
)
