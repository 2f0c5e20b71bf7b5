"""Terms to LaTeX and Unicode: what is computed from independent draws, in a lecturer's words."""

from ..terms import App, Term, open_with, sampling
from ..terms.standard import omega
from .names import Name
from .printer import Printer, as_function, prints
from .styles import Level, Piece

Interval = tuple[Term, Term]


def wording_of(law: Term) -> list[str | Term | Interval]:
    """What one of the `ESTIMATES` says, for the printer and for the notes."""
    drawn = open_with(law.args[0], omega)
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


@prints(*sampling.ESTIMATES)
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
