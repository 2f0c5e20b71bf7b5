"""The number that a function is meant to compute, and which symbol each parameter is."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..library.bounds import last_relation, plain_number
from ..runtime.errors import UsageError
from ..syntax import text
from ..syntax.names import known_as
from ..terms import BOOL, INTEGER, SortError, Term, Var, ops, substitute
from ..terms.build import conjuncts, size
from ..terms.declaration import Trait, has
from ..terms.mdp import SA, A, S
from ..terms.standard import RANGES, STANDARD
from ..verdicts.prose import listed
from .stated_bounds import StatedBound, quantities

_STATES, _ACTIONS = Var("S", INTEGER), Var("A", INTEGER)
_SIZES = {size(S): _STATES, size(A): _ACTIONS, size(SA): _STATES * _ACTIONS}
_TO_WHOLE: dict[object, Callable[[Term], Term]] = {
    ops.GE: ops.CEIL,
    ops.GT: lambda x: ops.FLOOR(x) + 1,
    ops.LE: ops.FLOOR,
    ops.LT: lambda x: ops.CEIL(x) - 1,
}
_RELATIONS = (ops.EQ, *_TO_WHOLE)


@dataclass(frozen=True)
class Subject:
    """All but `written` is made of `variables`, which are numbers."""

    written: Term
    value: Term
    whole: Term | None  # the nearest integer that meets a bound on an integer
    arguments: dict[str, Term]  # by parameter
    hypotheses: list[Term]

    @property
    def variables(self) -> list[Var]:
        parts = [*self.arguments.values(), *self.hypotheses]
        return sorted(self.value.free.union(*(part.free for part in parts)), key=lambda v: v.name)


def _relation(bound: StatedBound, bound_on: str | None) -> Term:
    """The relation whose right side is wanted."""
    claim = last_relation(bound.term)
    if bound_on is None:
        if claim is None or claim.op not in _RELATIONS:
            raise UsageError(f"{text(bound.term)} gives no bound")
        return claim
    stated = [bound.term if claim is None else claim]
    stated += [part for given in bound.given for part in conjuncts(given)]
    # The last given first: an early one, such as H ≥ 0, tends to be a mere range.
    for relation in reversed(stated):
        symbol = relation.args[0] if relation.op in _RELATIONS else None
        if isinstance(symbol, Var) and _named(bound_on, [symbol]) is not None:
            return relation
    raise UsageError(f"neither {text(bound.term)} nor a given has {bound_on} alone on the left")


def _named(name: str, symbols: Collection[Var]) -> Var | None:
    meant = known_as(name, [symbol.name for symbol in symbols])
    return next((symbol for symbol in symbols if symbol.name == meant), None)


def _as_symbols(term: Term) -> dict[Term, Term]:
    """Sizes and norms become symbols, named as in `derive eval`."""
    symbols: dict[Term, Term] = dict(_SIZES)
    for quantity in quantities(term):
        with suppress(SortError):
            if (name := plain_number(quantity)).is_Symbol:
                symbols[quantity] = Var(str(name))
    return symbols


def _is_numerical(term: Term) -> bool:
    return all(variable.sort.is_scalar for variable in term.free)


def _fixed(hypotheses: Sequence[Term], parameters: Collection[Var]) -> dict[Var, Term]:
    """The symbols that equations determine, in terms of the others: of parameters, if possible."""
    values: dict[Var, Term] = {}
    for equation in (hypothesis for hypothesis in hypotheses if hypothesis.op is ops.EQ):
        sides = substitute(equation, values).args
        for name, value in sorted([sides, sides[::-1]], key=lambda pair: pair[0] in parameters):
            if isinstance(name, Var) and name not in value.free and name.sort.accepts(value.sort):
                values = {old: substitute(new, {name: value}) for old, new in values.items()}
                values[name] = value
                break
    return values


def as_written(function: Callable[..., object]) -> Callable[..., object]:
    return function.pyfunc if isinstance(function, np.vectorize) else function


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """Of a ufunc, only the operands."""
    signature = inspect.signature(as_written(function))
    operands = function.nin if isinstance(function, np.ufunc) else None
    return signature.replace(parameters=[*signature.parameters.values()][:operands])


def called(function: Callable[..., object], arguments: Mapping[str, object]) -> object:
    call = signature_of(function).bind_partial()
    call.arguments.update(arguments)
    call.apply_defaults()
    return function(*call.args, **call.kwargs)


def _parameters(
    function: Callable[..., object], symbols: Collection[Var], names: Mapping[str, str]
) -> dict[str, Var]:
    """A parameter with a default keeps it, unless it is a symbol of the formula."""
    try:
        parameters = signature_of(function).parameters
    except (TypeError, ValueError):
        raise UsageError(f"{function!r} is not a function with named parameters") from None
    if strangers := [name for name in names if name not in parameters]:
        raise UsageError(f"the function has no parameter called {listed(strangers)}")
    standard = [v for v in (*STANDARD.values(), _STATES, _ACTIONS) if v.sort.is_scalar]
    found: dict[str, Var] = {}
    for name, parameter in parameters.items():
        needed, meant = parameter.default is parameter.empty or name in names, names.get(name, name)
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        symbol = _named(meant, symbols)
        symbol = _named(meant, standard) if symbol is None and needed else symbol
        if symbol is not None and symbol not in found.values():
            found[name] = symbol
        elif needed:
            known = listed(sorted(symbol.name for symbol in symbols)) or "it has none"
            raise UsageError(
                f"the parameter {name} is no symbol of its own in the formula ({known}): "
                f'say which it is, with names={{"{name}": "…"}}'
            )
    return found


def target(
    function: Callable[..., object],
    bound: StatedBound,
    names: Mapping[str, str],
    bound_on: str | None,
) -> Subject:
    relation = _relation(bound, bound_on) if bound.term.sort == BOOL or bound_on else None
    written = bound.term if relation is None else relation.args[1]
    written = written.args[0] if written.op is ops.FILL else written
    symbols = {k: v for part in (written, *bound.given) for k, v in _as_symbols(part).items()}
    value, *stated = (
        part.xreplace(symbols) for part in (written, *bound.hypotheses) if part != relation
    )
    if not (value.sort.is_scalar and _is_numerical(value)):
        raise UsageError(f"{text(written)} is not a formula in numbers alone")
    stated += [x >= 0 for quantity, x in symbols.items() if has(quantity, Trait.NON_NEGATIVE)]
    stated = list(filter(_is_numerical, stated))
    parameters = _parameters(function, value.free.union(*(h.free for h in stated)), names)
    for symbol in parameters.values():
        stated += [] if symbol in bound.variables else RANGES.get(symbol, ())
    used = value.free.union(parameters.values(), *(h.free for h in stated))
    stated += [count >= 1 for count in (_STATES, _ACTIONS) if count in used]
    fixed = _fixed(stated, parameters.values())
    value = substitute(value, fixed)
    arguments = {name: substitute(symbol, fixed) for name, symbol in parameters.items()}
    passed = frozenset[Var]().union(*(argument.free for argument in arguments.values()))
    if missing := sorted(variable.name for variable in value.free - passed):
        raise UsageError(
            f"the function has no parameter for {listed(missing)}: name one with names=, "
            f'or fix the value with a given such as "{missing[0]} = 1"'
        )
    # A norm that is not passed can be anything, so what is said of it does not narrow the rest.
    idle = {x for quantity, x in symbols.items() if quantity not in _SIZES} - passed
    hypotheses = [substitute(hypothesis, fixed) for hypothesis in stated]
    hypotheses = [h for h in hypotheses if not h.free & idle and not _is_trivial(h)]
    counts = relation is not None and relation.args[0].sort == INTEGER and relation.op in _TO_WHOLE
    whole = _TO_WHOLE[relation.op](value) if relation is not None and counts else None
    return Subject(written, value, whole, arguments, hypotheses)


def _is_trivial(hypothesis: Term) -> bool:
    return hypothesis.op is ops.EQ and hypothesis.args[0] == hypothesis.args[1]
