"""Terms to LaTeX and Unicode: what is computed from independent draws, in a lecturer's words."""

from collections.abc import Callable

from ..terms import App, Op, Term, open_with, ops, sampling
from ..terms.standard import omega
from .names import Name
from .printer import Printer, as_function, prints
from .styles import Level, Piece

Wording = Callable[..., list[str | Term | Piece]]


def _in_words(op: Op) -> Callable[[Wording], Wording]:
    """Words are not read back, so exact printing writes `name(arguments)` instead."""

    def register(wording: Wording) -> Wording:
        @prints(op)
        def rule(p: Printer, term: App) -> Piece:
            if p.exact:
                return as_function(p, term)
            pieces = [_piece(p, part) for part in wording(p, *term.args)]
            tall = any(piece.tall for piece in pieces)
            return Piece("".join(piece.source for piece in pieces), Level.BINDER, tall)

        return wording

    return register


def _piece(p: Printer, part: str | Term | Piece) -> Piece:
    if isinstance(part, str):
        return Piece(p.style.word(part))
    return part if isinstance(part, Piece) else p.show(part, Level.SUM)


def _interval(p: Printer, *ends: Term) -> Piece:
    return p.style.enclose("square", p.style.listed([p.show(end) for end in ends]))


@_in_words(ops.EMPIRICAL)
def _empirical(p: Printer, estimate: Term, law: Term, count: Term) -> list[str | Term | Piece]:
    return [open_with(estimate, omega), " is the empirical law of ", count, " iid draws from ", law]


@_in_words(ops.EMPIRICAL_WITH)
def _empirical_with(
    p: Printer, estimate: Term, law: Term, count: Term, average: Term, mean: Term, *ends: Term
) -> list[str | Term | Piece]:
    return [
        *(open_with(estimate, omega), " and ", open_with(average, omega)),
        *(" are the empirical law and average payoff of ", count, " iid draws from ", law),
        *(" that pay ", mean, " on average, within ", _interval(p, *ends)),
    ]


@_in_words(sampling.SAMPLE_MEAN)
def _sample_mean(
    p: Printer, average: Term, mean: Term, count: Term, *ends: Term
) -> list[str | Term | Piece]:
    drawn = (" iid draws in ", _interval(p, *ends), " with mean ", mean)
    return [open_with(average, omega), " is the average of ", count, *drawn]


@prints(sampling.PULLS)
def _pulls(p: Printer, term: App) -> Piece:
    if p.exact:
        return as_function(p, term)
    _, time, arm = term.args
    return p.style.call(p.style.name(Name("n"), p.script(time)).source, p.show(arm))
