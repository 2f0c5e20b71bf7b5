"""Terms to LaTeX and Unicode: divergences, weighted norms, definiteness and derivatives."""

from __future__ import annotations

from ..terms import App, Lam, Term, Var, lam, linear, ops
from ..terms.binding import fresh
from ..terms.build import eq, forall, sum_over
from ..theories import features, gradients, information
from .names import Name
from .print_binders import body_of, bound_in
from .printer import Printer, as_function, prints, raised
from .styles import Level, Piece


@prints(information.KL)
def _divergence(p: Printer, term: App) -> Piece:
    parts = [p.show(arg, Level.SUM) for arg in term.args]
    inside = p.style.listed(parts, r" \,\|\, " if p.style.stacks else " ‖ ")
    return p.style.call(p.style.word("KL", operator=True), inside)


@prints(information.ENTROPY)
def _entropy(p: Printer, term: App) -> Piece:
    if p.exact or not p.style.stacks:
        return as_function(p, term)
    return p.style.call(r"\mathcal{H}", p.show(term.args[0]))


@prints(information.TOTAL_VARIATION)
def _total_variation(p: Printer, term: App) -> Piece:
    inside = p.style.listed([p.show(arg, Level.SUM) for arg in term.args])
    return p.style.call(p.style.name(Name("D", label="TV")).source, inside)


@prints(information.VARIANCE_UNDER)
def _variance(p: Printer, term: App) -> Piece:
    weights, values = term.args
    law, index = p.script(weights), fresh("x", values.sort.domain, [term])
    function = values if isinstance(values, Lam) else lam(index, values(index))
    with bound_in(p, function) as variable:
        drawn = p.show(variable).source
        head = p.style.scripted(p.style.sign("variance"), f"{drawn} {p.style.sign('sim')} {law}")
        return p.style.call(head, p.show(body_of(function, variable)), "square")


@prints(*information.WEIGHTED.values(), features.NORM_UNDER)
def _weighted_norm(p: Printer, term: App) -> Piece:
    piece = p.style.enclose("norm", p.show(term.args[0]))
    power = [name for name, op in information.WEIGHTED.items() if op is term.op]
    below = ",".join([*power, p.script(term.args[1])])
    return piece._replace(source=p.style.scripted(piece.source, below))


@prints(features.OUTER)
def _outer(p: Printer, term: App) -> Piece:
    column = p.show(term.args[0], Level.RAISED)
    row = p.show(term.args[1])
    if term.args[1].op is not linear.VEC_MAT:  # which is shown as a row already
        row = raised(p, row, p.style.sign("top"))
    return Piece(f"{column.source} {row.source}", Level.SLASH, column.tall or row.tall)


@prints(features.SEMIDEFINITE, features.DEFINITE)
def _definite(p: Printer, term: App) -> Piece:
    sign = "succ" if term.op is features.DEFINITE else "succeq"
    return p.style.infix(sign, [p.show(term.args[0], Level.SUM), Piece("0")], Level.RELATION)


def _applied(p: Printer, head: str, value: Term, tall: bool = False) -> Piece:
    single = value.op in (ops.LOG, ops.SUM_OVER)
    inside = p.show(value, Level.PRODUCT if single else Level.CALL)
    return Piece(f"{head} {inside.source}", Level.PRODUCT, tall or inside.tall, greedy=True)


@prints(*gradients.GRADIENTS, gradients.VECTOR_GRADIENT)
def _gradient(p: Printer, term: App) -> Piece:
    return _applied(
        p, p.style.scripted(p.style.sign("nabla"), p.script(term.args[0])), term.args[1]
    )


@prints(*gradients.DERIVATIVES)
def _derivative(p: Printer, term: App) -> Piece:
    sign, by = p.style.sign("partial"), p.script(term.args[0])
    head = rf"\frac{{{sign}}}{{{sign} {by}}}" if p.style.stacks else f"{sign}/{sign}{by}"
    return _applied(p, head, term.args[1], p.style.stacks)


@prints(gradients.CENTRED, gradients.CENTRED_ROWS)
def _centred(p: Printer, term: App) -> Piece:
    score, weights = term.args
    label = Name.of(weights.name).label if isinstance(weights, Var) else ""
    *rows, column = (Var(f"x_{at}", sort) for at, sort in enumerate(weights.sort.shape or ()))
    entry = weights(*rows, column)
    slope = entry * score(*rows, column)
    if label:
        slope = gradients.written(gradients.GRADIENTS, Var(label), entry, slope)
    said = eq(sum_over(column, slope), 0)
    return p.show(forall(rows[0], said) if rows else said)
