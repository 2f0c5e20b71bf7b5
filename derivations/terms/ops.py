"""The primitive operations and the sorts that they take.

An operation marked "entrywise" acts on arrays one entry at a time. Outside its domain an operation
has some unspecified value; `definedness` says where the domain ends.
"""

from collections.abc import Callable

from .declaration import Trait, declare
from .nodes import Op
from .sorts import BOOL, INTEGER, REAL, SAMPLE, Sort, function, product, sequence

RANDOM_VARIABLE = function(SAMPLE, REAL)


def _op(name: str, arity: int, rule: Callable[..., Sort | None], binds: int = 0) -> Op:
    return Op(name, lambda s, over: rule(*s) if len(s) == arity and not over else None, binds)


def _fixed(name: str, result: Sort, *wanted: Sort, binds: int = 0) -> Op:
    def rule(*sorts: Sort) -> Sort | None:
        return result if all(map(Sort.accepts, wanted, sorts)) else None

    return _op(name, len(wanted), rule, binds)


def _connective(name: str) -> Op:
    return Op(name, lambda s, over: BOOL if len(s) > 1 and {*s} == {BOOL} and not over else None)


def _common(a: Sort, b: Sort) -> Sort | None:
    return a if a.accepts(b) else b if b.accepts(a) else None


def _numeric(a: Sort) -> Sort | None:
    return a if a.shape is not None else None


def _real(a: Sort) -> Sort | None:
    return REAL if a.is_scalar else _numeric(a)


def _alike(a: Sort, b: Sort) -> Sort | None:
    return _numeric(a) and _common(a, b)


def _scaled(a: Sort, b: Sort) -> Sort | None:
    if a.is_scalar and b.is_scalar:
        return _common(a, b)
    return _numeric(b) if a.is_scalar else _numeric(a) if b.is_scalar else None


def _equatable(a: Sort, b: Sort) -> Sort | None:
    return BOOL if a != BOOL and _common(a, b) else None


def _ordered(a: Sort, b: Sort) -> Sort | None:
    return _alike(a, b) and BOOL


def _is_predicate(f: Sort) -> bool:
    return f.is_function and f.codomain == BOOL and f.domain != BOOL


def _values(f: Sort) -> Sort | None:
    return _numeric(f.codomain) if f.is_sequence else None


def _extremum(where: Sort, f: Sort) -> Sort | None:
    fits = _is_predicate(where) and f.is_function and f.domain == where.domain
    return _numeric(f.codomain) if fits else None


def _is_square(m: Sort) -> bool:
    return m.is_matrix and m.domain == m.codomain.domain


# Logic. `choose(p)` is something with the property p, if anything has it.
TRUE = _fixed("true", BOOL)
FALSE = _fixed("false", BOOL)
NOT = _fixed("not", BOOL, BOOL)
AND = _connective("and")
OR = _connective("or")
IMPLIES = _fixed("implies", BOOL, BOOL, BOOL)
IFF = _fixed("iff", BOOL, BOOL, BOOL)
FORALL = _op("forall", 1, lambda p: BOOL if _is_predicate(p) else None, binds=1)
EXISTS = _op("exists", 1, lambda p: BOOL if _is_predicate(p) else None, binds=1)
CHOOSE = _op("choose", 1, lambda p: p.domain if _is_predicate(p) else None, binds=1)

# Relations. An order between arrays, strict or not, holds in every entry.
EQ = _op("eq", 2, _equatable)
NE = _op("ne", 2, _equatable)
LE = _op("le", 2, _ordered)
LT = _op("lt", 2, _ordered)
GE = _op("ge", 2, _ordered)
GT = _op("gt", 2, _ordered)
ORDERS = (LE, LT, GE, GT)
RELATIONS = (EQ, NE, *ORDERS)
REVERSED = {LE: GE, GE: LE, LT: GT, GT: LT}  # says the same of the sides in the other order
NEGATED = {LE: GT, LT: GE, GE: LT, GT: LE, NE: EQ}  # between scalars

# Functions and indices. `delta(i, j)` is 1 if i = j and 0 if not.
APPLY = _op("apply", 2, lambda f, x: f.codomain if f.is_function and f.domain.accepts(x) else None)
PAIR = _op("pair", 2, lambda i, j: product(i, j) if i.is_index and j.is_index else None)
FIRST = declare(_op("first", 1, lambda p: p.parts[0] if p.kind == "product" else None), "first")
SECOND = declare(_op("second", 1, lambda p: p.parts[1] if p.kind == "product" else None), "second")
DELTA = declare(_op("delta", 2, lambda i, j: REAL if i.is_index and i == j else None), "kronecker")
SIZE = Op(
    "size", lambda s, over: INTEGER if not s and len(over) == 1 and over[0].is_index else None
)
FILL = Op(
    "fill",
    lambda s, over: (
        over[0] if len(s) == len(over) == 1 and s[0].is_scalar and over[0].is_array else None
    ),
)

# Arithmetic, entrywise. In `mul` one factor is a scalar, and so is the divisor in `div`.
ADD = _op("add", 2, _alike)
SUB = _op("sub", 2, _alike)
NEG = _op("neg", 1, _numeric)
MUL = _op("mul", 2, _scaled)
DIV = _op("div", 2, lambda a, b: _real(a) if b.is_scalar else None)
ABS = declare(_op("abs", 1, _numeric), "abs Abs", traits=Trait.NORM)
MAX = _op("max", 2, _alike)
MIN = _op("min", 2, _alike)
SQRT = _op("sqrt", 1, _real)

# Scalars only. `pow(x, y)` is a repeated product for integer y (so 0^0 = 1), else exp(y log x).
POW = _fixed("pow", REAL, REAL, REAL)
EXP = _fixed("exp", REAL, REAL)
LOG = _fixed("log", REAL, REAL)
FLOOR = declare(_fixed("floor", INTEGER, REAL), "floor")
CEIL = declare(_fixed("ceil", INTEGER, REAL), "ceil ceiling")

# A square matrix to the k-th power, and an operator on vectors applied k times, for k ≥ 0.
MATRIX_POWER = declare(
    _op("matrix_power", 2, lambda m, k: m if _is_square(m) and k == INTEGER else None),
    traits=Trait.OPAQUE,
)
ITERATE = _op("iterate", 2, lambda f, k: f if f.is_operator and k == INTEGER else None)

# Over a whole index set. The sum is entrywise.
SUM_OVER = declare(
    _op(
        "sum_over",
        1,
        lambda f: _numeric(f.codomain) if f.is_function and f.domain.is_index else None,
        1,
    ),
    traits=Trait.OPAQUE,
)
MAX_OVER = declare(
    _op("max_over", 1, lambda f: REAL if f.is_vector else None, binds=1), traits=Trait.OPAQUE
)

# Over the integers from the first argument to the second, both included; the range may be empty.
SUM_RANGE = declare(
    _op("sum_range", 3, lambda a, b, f: _values(f) if a == b == INTEGER else None, binds=1),
    traits=Trait.OPAQUE,
)
PRODUCT_RANGE = _fixed("product_range", REAL, INTEGER, INTEGER, sequence(REAL), binds=1)

# Limits, entrywise. `series(a, f)` sums from a upwards; `tends(f, x)` says that f converges to x.
SERIES = declare(
    _op("series", 2, lambda a, f: _values(f) if a == INTEGER else None, binds=1),
    traits=Trait.OPAQUE,
)
LIMIT = declare(_op("limit", 1, _values, binds=1), traits=Trait.OPAQUE)
LIMSUP = _op("limsup", 1, _values, binds=1)
TENDS = _op("tends", 2, lambda f, x: BOOL if _values(f) and f.codomain.accepts(x) else None)

# Extrema of f where a condition holds, entrywise. A maximum is a supremum that must be attained.
SUPREMUM = _op("supremum", 2, _extremum, binds=2)
INFIMUM = _op("infimum", 2, _extremum, binds=2)
MAXIMUM = _op("maximum", 2, _extremum, binds=2)
MINIMUM = _op("minimum", 2, _extremum, binds=2)

# Probability binds the sample. `iid(X, a, b)`: X_0, X_1, … are independent, with one law on [a, b].
PROBABILITY = declare(
    _fixed("probability", REAL, function(SAMPLE, BOOL), binds=1), traits=Trait.NON_NEGATIVE
)
EXPECTATION = _fixed("expectation", REAL, RANDOM_VARIABLE, binds=1)
INTEGRABLE = declare(_fixed("integrable", BOOL, RANDOM_VARIABLE, binds=1), "integrable")
_PROCESS = sequence(RANDOM_VARIABLE)
IID = declare(_fixed("iid", BOOL, _PROCESS, REAL, REAL), "independent")

# Of measurable X_0, X_1, …: that they are independent, and that each has mean 0 given those before.
INDEPENDENT = declare(_fixed("independent", BOOL, _PROCESS), "mutuallyindependent")
MARTINGALE = declare(_fixed("martingale", BOOL, _PROCESS), "martingaledifferences")
# `determined(Y, X, D)`: Y is a Borel function of those X_i, from i = 0 on, for which D(i) holds.
DETERMINED = declare(
    _fixed("determined", BOOL, RANDOM_VARIABLE, _PROCESS, sequence(BOOL)), "determined"
)


def _empirical(estimate: Sort, law: Sort, count: Sort, *paired: Sort) -> Sort | None:
    fits = law.is_vector and estimate == function(SAMPLE, law) and count == INTEGER
    wanted = (RANDOM_VARIABLE, REAL, REAL, REAL)
    return BOOL if fits and all(map(Sort.accepts, wanted, paired)) else None


# `empirical(q̂, q, n)`: n ≥ 1, and q̂ is the empirical law of the first n of a sequence of
# independent draws from the distribution q. In `empirical_with(q̂, q, n, Y, μ, a, b)` each draw also
# carries a number in [a, b] with mean μ, the pairs are iid, and Y is the average of the n numbers.
EMPIRICAL = declare(_op("empirical", 3, _empirical), "empirical")
EMPIRICAL_WITH = declare(_op("empirical_with", 7, _empirical), "empiricalwith")
