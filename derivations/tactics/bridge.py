"""The bridge to SymPy's algebra, which only proposes: the kernel is left to prove what follows."""

from typing import Any

import sympy

from ..kernel import normal_form
from ..kernel.forms import Form
from ..terms import Num, Term, Var, as_term, substitute, to_sympy
from ..terms.plain import ARITHMETIC, TO_SYMPY


class Bridge:
    """Scalars as plain SymPy, and back. A part that is not opened becomes a symbol, and comes back
    as it was written. Parts that are equal by algebra share one."""

    def __init__(self, **assumptions: bool) -> None:
        self._assumptions = assumptions  # of every symbol
        self._symbols: dict[Form, Any] = {}
        self.terms: dict[Any, Term] = {}

    def symbol(self, term: Term) -> Any:
        form = normal_form(term)
        if form not in self._symbols:
            self._symbols[form] = sympy.Symbol(f"x{len(self._symbols):03}", **self._assumptions)
            self.terms[self._symbols[form]] = term
        return self._symbols[form]

    def opens(self, term: Term) -> bool:
        return term.op in ARITHMETIC

    def plain(self, term: Term) -> Any:
        if isinstance(term, Num):
            return to_sympy(term)
        if self.opens(term):
            return TO_SYMPY[term.op](*map(self.plain, term.args))
        return self.symbol(term)

    def term(self, expression: Any) -> Term:
        bare = expression.xreplace({x: sympy.Symbol(x.name) for x in self.terms})
        return substitute(as_term(bare), {Var(x.name): part for x, part in self.terms.items()})
