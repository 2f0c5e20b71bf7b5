"""Conversion between terms and plain SymPy scalars."""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from . import ops
from .analysis import EULER, LOG_BASE
from .binding import unbind
from .build import all_of, eq, false, ne, series, size, sum_range, true
from .mdp import A, S
from .nodes import App, Num, Op, Term, Var, as_term, convert
from .sorts import INTEGER, REAL, SortError, sequence
from .standard import RANGES, STANDARD

_TRAITS: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: ne(x, 0),
    "integer": lambda x: eq(ops.FLOOR(x), x),
    "noninteger": lambda x: ne(ops.FLOOR(x), x),
    "even": lambda x: eq(2 * ops.FLOOR(x / 2), x),
    "odd": lambda x: eq(2 * ops.FLOOR(x / 2) + 1, x),
    "zero": lambda x: eq(x, 0),
}
_OWN_SIGN, _MAYBE_REAL = "own sign", "maybe real"
_last_traits: dict[str, tuple[str, ...]] = {}
_LARGEST_BINARY_EXPONENT = 10_000
_SYNONYMS = {"eps": "epsilon", "varepsilon": "epsilon", "Rmax": "R_max"}
_SYNONYMS |= {"γ": "gamma", "δ": "delta", "ε": "epsilon", "ϵ": "epsilon"}

_SHARED: dict[Op | None, Any] = {
    ops.EXP: sympy.exp,
    ops.LOG: sympy.log,
    ops.ABS: sympy.Abs,
    ops.FLOOR: sympy.floor,
    ops.CEIL: sympy.ceiling,
    ops.MAX: sympy.Max,
    ops.MIN: sympy.Min,
    ops.EQ: sympy.Eq,
    ops.NE: sympy.Ne,
    ops.LE: sympy.Le,
    ops.LT: sympy.Lt,
    ops.GE: sympy.Ge,
    ops.GT: sympy.Gt,
    ops.AND: sympy.And,
    ops.OR: sympy.Or,
    ops.NOT: sympy.Not,
    ops.IMPLIES: sympy.Implies,
    ops.IFF: sympy.Equivalent,
}
_FROM_SYMPY = {function: op for op, function in _SHARED.items()}
ARITHMETIC: dict[Op | None, Callable[..., Any]] = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.DIV: operator.truediv,
    ops.NEG: operator.neg,
}
TO_SYMPY = ARITHMETIC | _SHARED
TO_SYMPY |= {
    ops.POW: operator.pow,
    ops.SQRT: sympy.sqrt,
    EULER: lambda: sympy.E,
    LOG_BASE: lambda base, x: sympy.log(x, base),
}


def _with_traits(term: Term) -> Iterator[Var]:
    seen, stack = set(), [term]
    while stack:
        node = stack.pop()
        if id(node) not in seen:  # by identity: equal variables may carry different traits
            seen.add(id(node))
            stack.extend(reversed(node.args))
            if isinstance(node, Var) and node.traits:
                yield node


def assumed_of(term: Term) -> list[Term]:
    """The assumptions that SymPy symbols brought into this term, as statements."""
    traits = ((v, trait) for v in _with_traits(term) for trait in v.traits if trait in _TRAITS)
    return list(dict.fromkeys(_TRAITS[trait](variable) for variable, trait in traits))


def signs_decided(term: Term) -> list[Term]:
    """The default lower bounds of the SymPy symbols whose own assumptions say otherwise."""
    own = (v for v in _with_traits(term) if _OWN_SIGN in v.traits)
    return [usual for v in own for usual in RANGES.get(v, ()) if usual.op in (ops.GT, ops.GE)]


def real_symbols(term: Term) -> list[Var]:
    """The counting letters that came from SymPy symbols which do not say that they are whole."""
    return [v for v in _with_traits(term) if _MAYBE_REAL in v.traits]


def _name(symbol: Any) -> str:
    name = symbol.name.replace("\\", "").replace("{", "").replace("}", "")
    name = _SYNONYMS.get(name, name)
    return f"{name}_{symbol.dummy_index}" if isinstance(symbol, sympy.Dummy) else name


def _symbol(symbol: Any) -> Term:
    name = _name(symbol)
    if name in ("S", "A", "|S|", "|A|"):
        return size(S if "S" in name else A)
    unreal = symbol.is_real is False or (symbol.is_complex and not symbol.is_real)
    if unreal or symbol.is_prime or symbol.is_composite or symbol.is_irrational:
        raise SortError(f"the assumptions on {symbol} cannot be stated here")
    standard = STANDARD.get(name)
    sort = INTEGER if symbol.is_integer else REAL
    if standard is not None and standard.sort.is_scalar:
        sort = standard.sort
    traits = [trait for trait in _TRAITS if getattr(symbol, f"is_{trait}")]
    implied = {"integer"} if sort == INTEGER else set()
    if symbol.is_positive or symbol.is_negative:
        implied |= {"nonnegative", "nonpositive", "nonzero"}
    kept = tuple(trait for trait in traits if trait not in implied)
    if standard is not None and standard.sort.is_scalar:
        assumes = symbol.assumptions0.keys() > {"commutative"}
        starts_at_zero = RANGES[standard][0] == (standard >= 0)
        agrees = symbol.is_positive or (symbol.is_nonnegative and starts_at_zero)
        kept += (_OWN_SIGN,) * (assumes and not agrees)
        loose = sort == INTEGER and not symbol.is_integer and (assumes or name == "t")
        kept += (_MAYBE_REAL,) * loose
    if _last_traits.setdefault(name, kept) != kept:
        # To SymPy's cache the two variables are equal, so sqrt(γx) would come back with the old x.
        sympy.core.cache.clear_cache()
        _last_traits[name] = kept
    return Var(name, sort, kept)


def _sum(expression: Any) -> Term:
    """Positive terms first, so that it reads 1 - γ and not -γ + 1."""
    parts = sorted(expression.as_ordered_terms(), key=lambda p: p.could_extract_minus_sign())
    total = as_term(parts[0])
    for part in parts[1:]:
        total = total - as_term(-part) if part.could_extract_minus_sign() else total + as_term(part)
    return total


def _product(expression: Any) -> Term:
    if expression.could_extract_minus_sign() and expression.as_coeff_Mul()[0] < 0:
        return -as_term(-expression)
    above, below = [], []
    for factor in expression.as_ordered_factors():
        if factor.is_Rational:
            above += [Num(factor.p)] * (factor.p != 1)
            below += [Num(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(*factor.args) if factor.is_Pow else as_term(factor))
    top: Term = reduce(operator.mul, above or [Num(1)])
    return top / reduce(operator.mul, below) if below else top


def _power(base: Any, exponent: Any) -> Term:
    if exponent == sympy.S.Half:
        return ops.SQRT(base)
    return as_term(base) if exponent == 1 else as_term(base) ** exponent


def _summation(expression: Any) -> Term:
    *inner, (index, first, last) = expression.limits
    # SymPy negates a sum whose limits are reversed, where ours is empty.
    if (last - first + 1).is_negative:
        raise SortError(f"the sum from {first} to {last} runs backwards")
    counter = type(index)(index.name, integer=True)  # a Dummy stays apart from its namesakes
    body = sympy.Sum(expression.function, *inner) if inner else expression.function
    body = body.xreplace({index: counter})
    if last == sympy.oo:
        return series(_symbol(counter), first, body)
    return sum_range(_symbol(counter), first, last, body)


@convert.register(sympy.Basic)
def _(expression: Any) -> Term:
    if isinstance(expression, sympy.Indexed) and len(expression.indices) == 1:
        if any(getattr(expression, f"is_{trait}") for trait in _TRAITS):
            raise SortError(f"the assumptions on {expression.base} must be stated as givens")
        return Var(_name(expression.base.label), sequence(REAL))[expression.indices[0]]
    if isinstance(expression, sympy.Symbol):
        return _symbol(expression)
    if expression.is_Rational:
        return as_term(Fraction(expression.p, expression.q))
    if expression.is_Float:
        if abs(expression._mpf_[2]) > _LARGEST_BINARY_EXPONENT:
            raise SortError(f"{expression} has too many digits to write out")
        value = Num(abs(Fraction(str(expression))))
        return -value if expression < 0 else value
    if expression is sympy.E:
        return EULER()
    if expression in (sympy.true, sympy.false):
        return true if expression else false
    if expression.is_Add:
        return _sum(expression)
    if expression.is_Mul or expression.is_Pow:
        return _product(expression)
    if isinstance(expression, sympy.Sum):
        return _summation(expression)
    op = _FROM_SYMPY.get(type(expression))
    if op is None:
        raise SortError(f"SymPy's {expression} has no counterpart among the terms")
    if op in (ops.MAX, ops.MIN):
        return reduce(op, map(as_term, expression.args))
    return all_of(*map(as_term, expression.args)) if op is ops.AND else op(*expression.args)


def _is_entry_of_sequence(term: Term) -> bool:
    named = term.op is ops.APPLY and isinstance(term.args[0], Var)
    return named and term.args[0].sort == sequence(REAL)


def _is_plain(term: Term) -> bool:
    """Whether SymPy has a form for the outermost operation."""
    scalar = term.op in TO_SYMPY and not any(arg.sort.is_function for arg in term.args)
    return scalar or isinstance(term, Var) or _is_entry_of_sequence(term)


def to_sympy(term: Term, name_of: Callable[[Term], str] | None = None) -> Any:
    """A plain SymPy expression in symbols without assumptions, named like our variables.

    |S| and |A| become `S` and `A`, and x_k becomes an `Indexed`. Any other scalar that SymPy has
    no form for, such as a norm, becomes the symbol that `name_of` names. SymPy simplifies the
    result, so it may be defined where the term is not.
    """
    if isinstance(term, Num):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if isinstance(term, Var) and term.sort.is_scalar:
        return sympy.Symbol(term.name)
    if isinstance(term, App) and term.op is ops.SIZE:
        (index,) = term.over
        return (
            sympy.prod(to_sympy(size(p)) for p in index.parts)
            if index.parts
            else sympy.Symbol(index.name)
        )
    if _is_entry_of_sequence(term):
        return sympy.IndexedBase(term.args[0].name)[to_sympy(term.args[1], name_of)]
    if _is_plain(term) and term.op is not None:
        return TO_SYMPY[term.op](*(to_sympy(arg, name_of) for arg in term.args))
    if term.op in (ops.SUM_RANGE, ops.SERIES) and term.sort.is_scalar:
        counter, body = unbind(term.args[-1], [term])
        if all(_is_plain(t) or counter not in t.free for t in body.subterms()):
            first, last = [*(to_sympy(arg, name_of) for arg in term.args[:-1]), sympy.oo][:2]
            if (last - first + 1).is_negative:  # SymPy would negate the sum in between
                return sympy.S.Zero
            return sympy.Sum(to_sympy(body, name_of), (to_sympy(counter), first, last))
    if name_of is None or not term.sort.is_scalar:
        raise SortError(f"{term} has no plain SymPy form")
    return sympy.Symbol(name_of(term))
