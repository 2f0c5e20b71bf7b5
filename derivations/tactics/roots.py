"""Where two sides are equal, as SymPy proposes it. The kernel is left to prove what follows."""

from typing import Any

import sympy

from ..terms import SortError, Term, Var, as_term, ops, substitute, to_sympy

_MULTIPLICATIVE = (ops.MUL, ops.DIV, ops.POW, ops.SQRT, ops.NEG)


def is_numeric(term: Term) -> bool:
    """Whether it has no symbol in it, not even the size of a set."""
    return not term.free and all(part.op is not ops.SIZE for part in term.subterms())


class Abbreviations:
    """Terms as SymPy sees them, with parts such as 1 - γ kept whole, so that they come back as
    they were written."""

    def __init__(self, *unknowns: Var) -> None:
        self._unknowns = frozenset(unknowns)
        self._names: dict[Term, Var] = {}

    def plain(self, term: Term) -> Any:
        expression = to_sympy(self._abbreviated(term))
        positive = {x: sympy.Symbol(x.name, positive=True) for x in expression.free_symbols}
        return expression.xreplace(positive)

    def term(self, expression: Any) -> Term:
        bare = expression.xreplace({x: sympy.Symbol(x.name) for x in expression.free_symbols})
        return substitute(as_term(bare), {name: part for part, name in self._names.items()})

    def _abbreviated(self, term: Term) -> Term:
        if is_numeric(term):
            return term
        whole = isinstance(term, Var) or self._unknowns.isdisjoint(term.free)
        if term.op not in _MULTIPLICATIVE and whole:
            return self._names.setdefault(term, Var(f"x_{len(self._names)}"))
        if not all(arg.sort.is_scalar for arg in term.args):
            raise SortError(f"nothing can be solved for from within {term}")
        return term.with_args(tuple(map(self._abbreviated, term.args)))


def roots(left: Term, right: Term, unknown: Var) -> list[Term]:
    """Values of the unknown at which the sides may be equal. Raises SortError if it is buried."""
    names = Abbreviations(unknown)
    equation = names.plain(left) - names.plain(right)
    try:
        found = sympy.solve(equation, names.plain(unknown), check=False)
    except NotImplementedError:
        return []
    tidied = sorted(map(_tidied, found), key=lambda root: root.could_extract_minus_sign())
    usable = [root for root in tidied if not root.has(sympy.I, sympy.LambertW, sympy.CRootOf)]
    return [_under_one_root(root, names) for root in usable]


def _under_one_root(root: Any, names: Abbreviations) -> Term:
    """√(L/(2n)), where SymPy has √2 √L/(2√n)."""
    halves = [x for x in root.as_ordered_factors() if x.is_Pow and abs(x.exp) == sympy.S.Half]
    if len(halves) < 2 or root.could_extract_minus_sign():
        return names.term(root)
    return ops.SQRT(names.term(root**2))


def _tidied(root: Any) -> Any:
    """Powers out of the logarithms, and logarithms that are added made one: log(2/δ)/(2ε²)."""
    spread = sympy.factor_terms(sympy.expand_log(root, force=True), radical=True)
    return spread.replace(
        lambda part: part.is_Add and all(x.has(sympy.log) for x in part.args),
        lambda part: sympy.logcombine(part, force=True),
    )
