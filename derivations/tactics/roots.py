"""Where two sides are equal, as SymPy proposes it. The kernel is left to prove what follows."""

from typing import Any

import sympy

from ..terms import SortError, Term, Var, ops, to_sympy
from ..terms.plain import TO_SYMPY
from .bridge import Bridge

_MULTIPLICATIVE = (ops.MUL, ops.DIV, ops.POW, ops.SQRT, ops.NEG)


def is_numeric(term: Term) -> bool:
    """Whether it has no symbol in it, not even the size of a set."""
    return not term.free and all(part.op is not ops.SIZE for part in term.subterms())


class Abbreviations(Bridge):
    """Parts without the unknowns, such as 1 - γ, are kept whole and taken to be positive."""

    def __init__(self, *unknowns: Var) -> None:
        super().__init__(positive=True)
        self._unknowns = frozenset(unknowns)

    def opens(self, term: Term) -> bool:
        whole = isinstance(term, Var) or self._unknowns.isdisjoint(term.free)
        if term.op not in _MULTIPLICATIVE and whole:
            return False
        if term.op not in TO_SYMPY or any(arg.sort.is_function for arg in term.args):
            raise SortError(f"nothing can be solved for from within {term}")
        return True

    def plain(self, term: Term) -> Any:
        return to_sympy(term) if is_numeric(term) else super().plain(term)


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
