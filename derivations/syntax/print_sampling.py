"""Terms to LaTeX and Unicode: what is computed from independent draws, in a lecturer's words."""

from collections.abc import Callable

from ..terms import INTEGER, App, Op, Term, open_with, ops, sampling
from ..terms.standard import omega
from ..theories import laws
from .bound_names import candidates
from .names import Name
from .printer import Printer, as_function, prints
from .styles import Level, Piece

Interval = tuple[Term, Term]


# What is said of a variable, of the terms of a sequence, or of a matrix, given the other arguments.
_SAID: dict[Op, Callable[..., list[str | Term | Interval]]] = {
    laws.BETWEEN: lambda low, high: [" are in ", (low, high)],
    laws.INDEPENDENT_IN: lambda low, high: [" are independent in ", (low, high)],
    laws.MARTINGALE_IN: lambda low, high: [" are martingale differences in ", (low, high)],
    laws.INDEPENDENT_SUBGAUSSIAN: lambda scale: [" are independent and ", scale, "-subgaussian"],
    laws.EACH_SUBGAUSSIAN: lambda scale: [" are ", scale, "-subgaussian"],
    laws.SUBGAUSSIAN: lambda scale: [" is ", scale, "-subgaussian"],
    laws.VARIANCE_PROXY: lambda proxy: [" has the variance proxy ", proxy],
    laws.ONE_LAW: lambda: [" have one law"],
    laws.INDEPENDENT_ROWS: lambda: [" has independent rows"],
    ops.INDEPENDENT: lambda: [" are independent"],
    ops.MARTINGALE: lambda: [" are martingale differences"],
    ops.INTEGRABLE: lambda: [" is integrable"],
}
IN_WORDS = (*sampling.ESTIMATES, *_SAID)


def wording_of(law: Term) -> list[str | Term | Interval]:
    """What one of those `IN_WORDS` says, for the printer and for the notes."""
    drawn = law.args[0]
    if drawn.sort.is_sequence:
        drawn = open_with(drawn, next(candidates("i", INTEGER, {x.name for x in law.free})))
    drawn = open_with(drawn, omega)
    if law.op in _SAID:
        return [drawn, *_SAID[law.op](*law.args[1:])]
    if law.op is sampling.SAMPLE_MEAN:
        _, mean, count, low, high = law.args
        draws = (count, " iid draws in ", (low, high))
        return [drawn, " is the average of ", *draws, " with mean ", mean]
    _, source, count, *payoff = law.args
    if not payoff:
        return [drawn, " is the empirical law of ", count, " iid draws from ", source]
    average, mean, low, high = payoff
    return [
        *(drawn, " and ", open_with(average, omega)),
        *(" are the empirical law and average payoff of ", count, " iid draws from ", source),
        *(" that pay ", mean, " on average, within ", (low, high)),
    ]


@prints(*IN_WORDS)
def _in_words(p: Printer, term: App) -> Piece:
    """Words are not read back, so exact printing writes `name(arguments)` instead."""
    if p.exact:
        return as_function(p, term)
    pieces = [_piece(p, part) for part in wording_of(term)]
    tall = any(piece.tall for piece in pieces)
    return Piece("".join(piece.source for piece in pieces), Level.BINDER, tall)


def _piece(p: Printer, part: str | Term | Interval) -> Piece:
    if isinstance(part, str):
        return Piece(p.style.word(part))
    if isinstance(part, Term):
        return p.show(part, Level.SUM)
    return p.style.enclose("square", p.style.listed([p.show(end) for end in part]))


@prints(sampling.PULLS)
def _pulls(p: Printer, term: App) -> Piece:
    if p.exact:
        return as_function(p, term)
    _, time, arm = term.args
    return p.style.call(p.style.name(Name("n"), p.script(time)).source, p.show(arm))
