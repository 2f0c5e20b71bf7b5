"""Sorted SymPy terms, kept as written: what every other part of `derive` talks about."""

from . import analysis, linear, mdp, ops, sampling, standard
from .binding import fresh, lam, open_with, substitute, substitute_sorts, unbind
from .definedness import conditions
from .definition import Definition, unfold
from .nodes import App, Bound, Lam, Num, Op, Term, Var, as_term
from .plain import to_sympy
from .sorts import BOOL, INTEGER, REAL, SAMPLE, Sort, SortError
from .statement import Statement, state

__all__ = [
    "BOOL", "INTEGER", "REAL", "SAMPLE", "App", "Bound", "Definition", "Lam", "Num", "Op", "Sort",
    "SortError", "Statement", "Term", "Var", "analysis", "as_term", "conditions", "fresh", "lam",
    "linear", "mdp", "open_with", "ops", "sampling", "standard", "state", "substitute",
    "substitute_sorts", "to_sympy", "unbind", "unfold",
]  # fmt: skip
