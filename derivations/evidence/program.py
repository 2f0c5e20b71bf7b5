"""A statement and an instance of it, written out as a Python program."""

import keyword
from dataclasses import fields, is_dataclass
from fractions import Fraction

from ..syntax import text
from ..terms import App, Lam, Num, Sort, Statement, Term, Var, ops, unbind
from .exact.infinite import Plain

_HEADER = """\
from fractions import Fraction

from derivations.evidence import Evaluation, Law, Recurrence, Sequence
from derivations.terms import Num, Statement, Var, lam, sorts
from derivations.terms.nodes import operation as op
"""
_TAKEN = {*_HEADER.replace(",", " ").split(), "claim", "hypotheses", "instance"}
# Written with Python's operators only where those give back the very same term.
_INFIX = {ops.ADD: "+", ops.SUB: "-", ops.MUL: "*", ops.DIV: "/", ops.POW: "**"}
_INFIX |= {ops.LE: "<=", ops.LT: "<", ops.GE: ">=", ops.GT: ">"}


def script(statement: Statement, values: dict[Var, Plain], sizes: dict[str, int]) -> str:
    writer = _Writer()
    body = [
        f"claim = {writer.term(statement.claim)}  # {_comment(statement.claim)}",
        "hypotheses = (",
        *(f"    {writer.term(part)},  # {_comment(part)}" for part in statement.hypotheses),
        ")",
        "instance = Evaluation(",
        "    {",
        *(f"        {writer.term(v)}: {writer.value(value)}," for v, value in values.items()),
        "    },",
        f"    sizes={sizes!r},",
        ")",
        "assert instance.breaks(Statement(claim, hypotheses))",
    ]
    if statement.claim.op in ops.RELATIONS:
        body += [
            f'print("{side}:", instance(claim.args[{place}]))'
            for place, side in enumerate(("left", "right"))
        ]
    declared = [f"{name} = Var({v.name!r}, {_sort(v.sort)})" for v, name in writer.names.items()]
    return "\n".join([_HEADER, *declared, "", *body, ""])


def _comment(term: Term) -> str:
    return " ".join(text(term).split())


def _sort(sort: Sort) -> str:
    if sort.kind == "index":
        return f"sorts.index_set({sort.name!r})"
    if sort.parts:
        return f"sorts.{sort.kind}({', '.join(map(_sort, sort.parts))})"
    return "sorts.BOOL" if sort.kind == "statement" else f"sorts.{sort.kind.upper()}"


class _Writer:
    def __init__(self) -> None:
        self.names: dict[Var, str] = {}

    def variable(self, variable: Var) -> str:
        if variable not in self.names:
            name = (
                variable.name if variable.name.isidentifier() and variable.name.isascii() else "x"
            )
            while keyword.iskeyword(name) or name in {*_TAKEN, "print", *self.names.values()}:
                name += "_"
            self.names[variable] = name
        return self.names[variable]

    def term(self, term: Term, bare: bool = True) -> str:
        if isinstance(term, Var):
            return self.variable(term)
        if isinstance(term, Num):
            return f"Num({self.value(term.value)})"
        if isinstance(term, Lam):
            variable, body = unbind(term)
            return f"lam({self.variable(variable)}, {self.term(body)})"
        assert isinstance(term, App)
        if term.op in _INFIX:
            infix = f" {_INFIX[term.op]} ".join(self.term(part, False) for part in term.args)
            return infix if bare else f"({infix})"
        parts = list(map(self.term, term.args))
        parts += [f"over=({_sort(sort)},)" for sort in term.over]
        return f"op({term.op.name!r})({', '.join(parts)})"

    def value(self, value: Plain) -> str:
        if isinstance(value, Term):
            return self.term(value)
        if isinstance(value, Fraction):
            # Python refuses to read or write a decimal of more than a few thousand digits.
            top, bottom = (
                f"{x:#x}" if x.bit_length() > 9000 else x for x in value.as_integer_ratio()
            )
            return f"{top}" if bottom == 1 else f"Fraction({top}, {bottom})"
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.value, value))}{',' * (len(value) == 1)})"
        if is_dataclass(value):
            parts = (f"{f.name}={self.value(getattr(value, f.name))}" for f in fields(value))
            return f"{type(value).__name__}({', '.join(parts)})"
        return repr(value)
