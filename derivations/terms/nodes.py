"""The five kinds of term. They are SymPy expressions that nothing ever simplifies.

Terms are immutable and well sorted by construction. Bound variables are de Bruijn indices, so
equality ignores their names and substitution cannot capture.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import singledispatch
from numbers import Integral
from typing import Any, ClassVar, NoReturn, final

import sympy

from .frozen import Frozen
from .sorts import BOOL, INTEGER, REAL, Sort, SortError, function, require_sorts

SortRule = Callable[[tuple[Sort, ...], tuple[Sort, ...]], Sort | None]
_operations: dict[str, Op] = {}
_NOTHING: frozenset[Any] = frozenset()
_assign = object.__setattr__

# A term that is built again from the very same parts is the same object, which makes building and
# comparing quick. A key has the addresses of the parts, which its term keeps alive.
_recent: dict[tuple[object, ...], Any] = {}
_MOST_RECENT = 50_000


def _kept(parts: tuple[object, ...], term: Term) -> Any:
    if len(_recent) >= _MOST_RECENT:
        _recent.clear()
    _recent[parts] = term
    return term


class Op(Frozen):
    """An operation. Its name is unique; its last `binds` arguments are `Lam`s."""

    __slots__ = ("_hash", "binds", "name", "sort_rule")
    name: str
    sort_rule: SortRule
    binds: int
    _hash: int

    def __init__(self, name: str, sort_rule: SortRule, binds: int = 0) -> None:
        # Another subclass could pass for a primitive; `Definition` is the first to be made.
        if type(self) not in (Op, *Op.__subclasses__()[:1]):
            raise TypeError("Op cannot be subclassed")
        if hasattr(self, "name") or type(name) is not str or name in _operations:
            raise ValueError(f"the operation {name} exists already")
        self._set(name=name, sort_rule=sort_rule, binds=binds, _hash=zlib.crc32(name.encode()))
        _operations[name] = self

    def __call__(self, *args: object, over: tuple[Sort, ...] = ()) -> App:
        return App(self, tuple(map(as_term, args)), over)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return operation, (self.name,)

    def __repr__(self) -> str:
        return self.name


def operation(name: str) -> Op:
    return _operations[name]


class Term(Frozen, sympy.Expr):
    """A sorted term. `==` compares terms as written; `eq(a, b)` states an equation."""

    __slots__ = ("depth", "free", "loose", "sort")
    sort: Sort
    free: frozenset[Var]
    loose: frozenset[tuple[int, Sort]]  # bound variables whose binders lie outside this term
    depth: int
    _mhash: int
    _args: tuple[Term, ...]
    args: tuple[Term, ...] = sympy.Basic._args  # the slot itself, which is quicker than a property

    op: Op | None = None
    printers: ClassVar[dict[str, Callable[[Term], str]]] = {}  # filled by `derivations.syntax`
    _op_priority = 100.0
    is_commutative = True
    is_number = False
    __array_ufunc__ = None

    def __init_subclass__(cls) -> None:
        if "_NODES" in globals():
            raise TypeError("Term cannot be subclassed")
        super().__init_subclass__()

    def __new__(cls, *args: object) -> Any:
        raise TypeError("a term is a Var, Bound, Num, Lam or App")

    @classmethod
    def _make(cls, sort: Sort, args: tuple[Term, ...], key: object, **fields: object) -> Any:
        self = object.__new__(cls)
        free, loose, depth, hashed = _NOTHING, _NOTHING, 0, [key, sort._hash]
        for arg in args:
            if not arg.free <= free:
                free = free | arg.free if free else arg.free
            loose = loose | arg.loose if loose else arg.loose
            depth = arg.depth if arg.depth > depth else depth
            hashed.append(arg._mhash)
        _assign(self, "sort", sort)
        _assign(self, "_args", args)
        _assign(self, "_mhash", hash(tuple(hashed)))
        _assign(self, "_assumptions", _UNKNOWN)
        _assign(self, "free", free)
        _assign(self, "loose", loose)
        _assign(self, "depth", depth + 1)
        for name, value in fields.items():
            _assign(self, name, value)
        return self

    def _key(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self._mhash,)

    def __hash__(self) -> int:
        return self._mhash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self._mhash == other._mhash
            and type(self) is type(other)
            and self._key() == other._key()
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        if self.sort == BOOL:
            raise TypeError(
                "a statement has no truth value here: write a chain as (a <= b) & (b <= c)"
            )
        return True

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), self.__getnewargs__()

    def __setstate__(self, state: object) -> NoReturn:
        raise AttributeError("Term is immutable")

    @property
    def func(self) -> Callable[..., Term]:
        return lambda *args: self.with_args(tuple(map(as_term, args)))

    @property
    def free_symbols(self) -> set[Var]:
        return set(self.free)

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self

    def subterms(self) -> Iterator[Term]:
        """Each distinct subterm once, parents first; some may have loose bound variables."""
        seen, stack = set(), [self]
        while stack:
            term = stack.pop()
            if term not in seen:
                seen.add(term)
                yield term
                stack.extend(reversed(term._args))

    def subs(self, *args: Any, simultaneous: bool = False) -> Term:
        """As in SymPy, but a dict is applied all at once. A plain symbol matches by its name."""
        changes = args[0] if len(args) == 1 else [args]
        at_once = simultaneous or isinstance(changes, Mapping)
        pairs = list(changes.items() if isinstance(changes, Mapping) else changes)
        result = self
        for batch in [pairs] if at_once else [[pair] for pair in pairs]:
            result = result.xreplace(
                {part: as_term(new) for old, new in batch for part in result._matching(old)}
            )
        return result

    def _matching(self, old: object) -> list[Term]:
        term = as_term(old)
        if isinstance(old, sympy.Symbol) and isinstance(term, Var):
            return [v for v in self.free if v.name == term.name and v.sort.is_scalar]
        return [term]

    def _subs(self, old: object, new: object, **_: object) -> Term:
        """SymPy's own is cached by equality, so could return another caller's `traits`."""
        return self.subs(old, new)

    def extract_multiplicatively(self, factor: object) -> None:
        """SymPy's functions, such as `log`, find no factor in a term."""

    def _eval_derivative(self, symbol: object) -> NoReturn:
        raise TypeError("a term is inert: differentiate to_sympy(term)")

    def __repr__(self) -> str:
        return self.printers.get("text", _structure)(self)

    __str__ = __repr__

    def _sympystr(self, printer: object) -> str:
        return str(self)

    def _latex(self, printer: object = None) -> str:
        return self.printers.get("latex", _structure)(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self._latex()}$"

    def __add__(self, other: object) -> Term:
        return _levelled("add", self, other)

    def __radd__(self, other: object) -> Term:
        return _levelled("add", other, self)

    def __sub__(self, other: object) -> Term:
        return _levelled("sub", self, other)

    def __rsub__(self, other: object) -> Term:
        return _levelled("sub", other, self)

    def __mul__(self, other: object) -> Term:
        return operation("mul")(self, other)

    def __rmul__(self, other: object) -> Term:
        if other is sympy.I:  # SymPy's floor tries this on its argument; `as_term` refuses it later
            return sympy.Mul(other, self)
        return operation("mul")(other, self)

    def __truediv__(self, other: object) -> Term:
        if other is sympy.pi:  # SymPy's exp tries this on its argument; `as_term` refuses it later
            return sympy.Mul(self, 1 / other)
        return operation("div")(self, other)

    def __rtruediv__(self, other: object) -> Term:
        return operation("div")(other, self)

    def __neg__(self) -> Term:
        return operation("neg")(self)

    def __abs__(self) -> Term:
        return operation("abs")(self)

    def __pow__(self, other: object) -> Term:
        if self.sort.is_matrix:
            if as_term(other) == as_term(-1):
                return operation("inverse")(self)
            return operation("matrix_power")(self, other)
        return operation("iterate" if self.sort.is_function else "pow")(self, other)

    def __rpow__(self, other: object) -> Term:
        return operation("pow")(other, self)

    def __matmul__(self, other: Term) -> Term:
        left, right = ("mat" if term.sort.is_matrix else "vec" for term in (self, as_term(other)))
        return operation("dot" if left == right == "vec" else f"{left}_{right}")(self, other)

    def __le__(self, other: object) -> Term:
        return _levelled("le", self, other)

    def __lt__(self, other: object) -> Term:
        return _levelled("lt", self, other)

    def __ge__(self, other: object) -> Term:
        return _levelled("ge", self, other)

    def __gt__(self, other: object) -> Term:
        return _levelled("gt", self, other)

    def __and__(self, other: Term) -> Term:
        return operation("and")(*(self.args if self.op is operation("and") else [self]), other)

    def __or__(self, other: Term) -> Term:
        return operation("or")(*(self.args if self.op is operation("or") else [self]), other)

    def __invert__(self) -> Term:
        return operation("not")(self)

    def __call__(self, *args: object) -> Term:
        """Apply to each argument in turn; over a product, two arguments make one pair."""
        result, rest = self, list(map(as_term, args))
        while rest:
            argument = rest.pop(0)
            if rest and result.sort.is_function and argument.sort != result.sort.domain:
                argument = operation("pair")(argument, rest.pop(0))
            result = operation("apply")(result, argument)
        return result

    def __getitem__(self, index: object) -> Term:
        return self(index)

    __iter__ = None
    _iterable = False


# SymPy's assumptions know nothing of any term, so all terms share one record of that.
_UNKNOWN = Term.default_assumptions.copy()


@final
class Var(Term):
    """A free variable. `traits` records SymPy assumptions, and plays no part in equality."""

    __slots__ = ("name", "traits")
    name: str
    traits: tuple[str, ...]

    def __new__(cls, name: str, sort: Sort = REAL, traits: tuple[str, ...] = ()) -> Var:
        if type(name) is not str or not name or type(sort) is not Sort:
            raise SortError("a variable needs a name and a sort")
        if type(traits) is not tuple or any(type(trait) is not str for trait in traits):
            raise SortError("traits are a tuple of names")
        if (known := _recent.get(parts := (Var, name, id(sort), traits))) is not None:
            return known
        self: Var = cls._make(sort, (), zlib.crc32(name.encode()), name=name, traits=traits)
        self._set(free=frozenset([self]))
        return _kept(parts, self)

    def _key(self) -> tuple[Any, ...]:
        return self.name, self.sort

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.traits


@final
class Bound(Term):
    """The variable of the `Lam` that lies `index` binders further out."""

    __slots__ = ("index",)
    index: int

    def __new__(cls, index: int, sort: Sort) -> Bound:
        if type(index) is not int or index < 0 or type(sort) is not Sort:
            raise SortError("a bound variable needs an index and a sort")
        if (known := _recent.get(parts := (Bound, index, id(sort)))) is not None:
            return known
        loose = frozenset([(index, sort)])
        return _kept(parts, cls._make(sort, (), (0, index), index=index, loose=loose))

    def _key(self) -> tuple[Any, ...]:
        return self.index, self.sort

    __getnewargs__ = _key


@final
class Num(Term):
    """A numeral as one can write it: a non-negative integer or terminating decimal."""

    __slots__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Num:
        if type(value) not in (int, Fraction):
            raise SortError("a numeral is an int or a Fraction")
        denominator = value.denominator
        if (known := _recent.get(parts := (Num, value.numerator, denominator))) is not None:
            return known
        if value < 0 or pow(10, denominator.bit_length(), denominator):
            raise SortError("a numeral is a non-negative terminating decimal")
        sort = INTEGER if denominator == 1 else REAL
        return _kept(parts, cls._make(sort, (), hash(value), value=Fraction(value)))

    def _key(self) -> tuple[Any, ...]:
        return (self.value,)

    __getnewargs__ = _key


@final
class Lam(Term):
    """A function. `name` is how its variable prints, and plays no part in equality."""

    __slots__ = ("name",)
    name: str

    def __new__(cls, name: str, domain: Sort, body: Term) -> Lam:
        _require_terms((body,))
        if type(name) is not str or not name or type(domain) is not Sort:
            raise SortError("a bound variable needs a name and a sort")
        if (known := _recent.get(parts := (Lam, name, id(domain), id(body)))) is not None:
            return known
        if any(index == 0 and sort != domain for index, sort in body.loose):
            raise SortError(f"{name} is used as something other than {domain}")
        loose = frozenset((index - 1, sort) for index, sort in body.loose if index)
        sort = function(domain, body.sort)
        return _kept(parts, cls._make(sort, (body,), 1, name=name, loose=loose))

    @property
    def body(self) -> Term:
        return self._args[0]

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return Lam(self.name, self.sort.domain, *args)

    def _key(self) -> tuple[Any, ...]:
        return self.sort, self._args

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.sort.domain, self.body


@final
class App(Term):
    """An operation on arguments. `over` gives sorts that they do not show, as for I or |S|."""

    __slots__ = ("op", "over")
    op: Op
    over: tuple[Sort, ...]

    def __new__(cls, op: Op, args: tuple[Term, ...], over: tuple[Sort, ...] = ()) -> App:
        _require_terms(args)
        require_sorts(over)
        if (known := _recent.get(parts := (id(op), over, *map(id, args)))) is not None:
            return known
        if _operations.get(op.name) is not op:
            raise SortError(f"{op} is not an operation")
        sorts = tuple([arg.sort for arg in args])
        sort = op.sort_rule(sorts, over)
        if type(sort) is not Sort:
            error = SortError(f"cannot apply {op} to {' and '.join(map(str, sorts + over))}")
            error.operation = op
            raise error
        if op.binds and any(type(arg) is not Lam for arg in args[-op.binds :]):
            raise SortError(f"{op} binds a variable")
        return _kept(parts, cls._make(sort, args, (op._hash, over), op=op, over=over))

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return App(self.op, args, self.over)

    def _key(self) -> tuple[Any, ...]:
        return self.op, self._args, self.over

    __getnewargs__ = _key


_NODES = frozenset([Var, Bound, Num, Lam, App])


def _require_terms(args: tuple[Term, ...]) -> None:
    if type(args) is not tuple or not _NODES.issuperset(map(type, args)):
        raise SortError("only terms can stand inside a term")


def require_closed(term: Term) -> Term:
    """The term itself, unless it is foreign or has a variable without its binder."""
    _require_terms((term,))
    if term.loose:
        raise SortError("a bound variable stands outside its binder")
    return term


def require_variable(variable: Var) -> Var:
    if type(variable) is not Var:
        raise SortError(f"{variable} is not a variable")
    return variable


def as_term(value: object) -> Term:
    """A term from a term, a Python number or a plain SymPy scalar. Text is never accepted."""
    return value if isinstance(value, Term) else convert(value)


@singledispatch
def convert(value: object) -> Term:
    raise SortError(f"a {type(value).__name__} is not a term")


@convert.register
def _(value: Integral) -> Term:
    return Num(int(value)) if int(value) >= 0 else -Num(-int(value))


@convert.register
def _(value: Fraction) -> Term:
    if value < 0:
        return -convert(-value)
    return Num(value) if value.denominator == 1 else Num(value.numerator) / value.denominator


@convert.register
def _(value: float) -> Term:
    if not math.isfinite(value):
        raise SortError(f"{value} is not a real number")
    return Num(Fraction(str(abs(value)))) if value >= 0 else -convert(-value)


def level(left: object, right: object) -> tuple[Term, Term]:
    """Both as terms, a scalar beside an array being spread over its entries."""
    first, second = as_term(left), as_term(right)
    if first.sort.is_scalar and second.sort.is_array:
        return operation("fill")(first, over=(second.sort,)), second
    if first.sort.is_array and second.sort.is_scalar:
        return first, operation("fill")(second, over=(first.sort,))
    return first, second


def _levelled(name: str, left: object, right: object) -> Term:
    first, second = as_term(left), as_term(right)
    # 1 - γP could mean the identity or the matrix of ones, so it is refused.
    if name in ("add", "sub") and (first.sort.is_matrix or second.sort.is_matrix):
        return operation(name)(first, second)
    return operation(name)(*level(first, second))


def _structure(term: Term) -> str:
    match term:
        case Var():
            return term.name
        case Num():
            return str(term.value)
        case Bound():
            return f"#{term.index}"
        case Lam():
            return f"(λ{term.name}. {_structure(term.body)})"
    return f"{term.op}({', '.join(map(_structure, term.args))})"
