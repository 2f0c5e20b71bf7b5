"""Terms to LaTeX and Unicode: the walk, and arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from ..terms import App, Bound, Num, Op, Term, Var, analysis, linear, ops
from ..terms.declaration import Trait, about, has
from ..terms.model import QUANTITIES
from ..terms.registry import Registry
from .names import Name
from .sets import set_of
from .styles import Level, Piece, Style
from .table import ENCLOSED

Rule = Callable[["Printer", App], Piece]
# A `Lam` has no operation, so its rule is filed under None. A kind of operation has a word.
RULES = Registry[Op | str | None, Rule]()
prints = RULES.rule_for

_PRODUCTS = (ops.MUL, linear.MAT_VEC, linear.MAT_MAT)
_LEVELLED = (ops.ADD, ops.SUB, ops.MAX, ops.MIN, *ops.RELATIONS)
# Operations whose arrays take their size from each other, and pass it on.
_SIZED_ALIKE = (
    *_PRODUCTS, *_LEVELLED, ops.NEG, ops.DIV, ops.MATRIX_POWER, ops.ITERATE, linear.INVERSE,
    linear.DOT,
)  # fmt: skip


def _shares_size(term: Term) -> bool:
    return term.op in _SIZED_ALIKE or (term.op is ops.APPLY and term.args[1].sort.is_vector)


def _sizeless(term: Term) -> bool:
    """Whether this is like I, 1 or T, which do not show over what set they are."""
    if term.op in (linear.IDENTITY, ops.FILL) or has(term, Trait.BACKUP):
        return True
    arrays = [arg for arg in term.args if arg.sort.is_function]
    return term.sort.is_function and _shares_size(term) and all(map(_sizeless, arrays))


def _is_multiple(term: Term) -> bool:
    return term.op is ops.FILL and term.args[0] not in (Num(0), Num(1))


class Printer:
    """Prints one term. With `exact`, brackets show how each product is grouped."""

    def __init__(self, style: Style, exact: bool, taken: set[str]) -> None:
        self.style, self.exact = style, exact
        self.taken = taken  # names that a bound variable may not have
        self.size_shown = False  # whether something nearby shows the size of I and 1
        self.cramped = False  # inside a script or a fraction, where a slash reads better

    def show(self, term: Term, level: Level = Level.BINDER, *, sized: bool = False) -> Piece:
        before, self.size_shown = self.size_shown, sized
        piece = self._piece(term)
        self.size_shown = before
        return self.style.at_least(level, piece)

    def operand(self, parent: Term, position: int, level: Level = Level.BINDER) -> Piece:
        term = parent.args[position]
        if parent.op in _LEVELLED and term.op is ops.FILL:
            other = parent.args[1 - position]
            ordered = parent.op in ops.RELATIONS and parent.op is not ops.EQ
            plain = ordered or term.args[0] != Num(1)
            spread = plain and (term.sort.is_vector or parent.op in ops.RELATIONS)
            # One side has to show that these are arrays.
            if spread and (
                not _sizeless(other) or (_is_multiple(term) and not _is_multiple(other))
            ):
                return self.show(term.args[0], level)
        return self.show(term, level, sized=self.sizes_known(parent))

    def sizes_known(self, parent: Term) -> bool:
        arrays = [arg for arg in parent.args if arg.sort.is_function]
        inherited = self.size_shown and parent.sort.is_function
        return _shares_size(parent) and (inherited or not all(map(_sizeless, arrays)))

    def small(self, term: Term) -> Piece:
        before, self.cramped = self.cramped, True
        piece = self.show(term)
        self.cramped = before
        return piece

    def script(self, term: Term) -> str:
        return tightened(self.small(term).source)

    def _piece(self, term: Term) -> Piece:
        match term:
            case Var():
                blank = self.style.sign("blank") if term.sort.is_sequence else ""
                return self.style.name(Name.of(term.name), blank)
            case Num():
                return Piece(_numeral(term))
            case Bound():
                return Piece(self.style.word(f"#{term.index}"))
        kind = "quantity" if term.op in QUANTITIES else "norm" if about(term.op).order else term.op
        return RULES.get(kind, as_function)(self, term)


def tightened(source: str) -> str:
    for sign in "+-−":
        source = source.replace(f" {sign} ", sign)
    return source


def _numeral(number: Num) -> str:
    value = number.value
    places = next(
        p for p in range(value.denominator.bit_length()) if 10**p % value.denominator == 0
    )
    # Decimal has no limit on the digits that it prints, as int has.
    digits = Decimal(int(value * 10**places)).as_tuple().digits
    return f"{Decimal((0, digits, -places)):f}"


def as_function(p: Printer, term: App) -> Piece:
    head = p.style.word((*about(term.op).spellings, term.op.name)[0], operator=True)
    head = p.style.scripted(head, ", ".join(set_of(sort, p.style) for sort in term.over))
    if not term.args:
        return Piece(head)
    return p.style.call(head, p.style.listed([p.show(arg, Level.IFF) for arg in term.args]))


@prints(ops.ADD, ops.SUB)
def _sum(p: Printer, term: App) -> Piece:
    parts = [p.operand(term, 0, Level.SUM), p.operand(term, 1, Level.SLASH)]
    return p.style.infix(term.op.name, parts, Level.SUM)


def _negated(p: Printer, piece: Piece) -> Piece:
    return Piece(p.style.sign("sub") + piece.source, Level.SUM, piece.tall)


@prints(ops.NEG)
def _negation(p: Printer, term: App) -> Piece:
    return _negated(p, p.operand(term, 0, Level.SLASH))


def _factors(p: Printer, term: Term, sized: bool) -> list[tuple[Term, bool]]:
    before, p.size_shown = p.size_shown, sized
    known = p.sizes_known(term)
    p.size_shown = before
    found = []
    for arg in term.args:
        inline = arg.op in _PRODUCTS and not p.exact
        found += _factors(p, arg, known) if inline else [(arg, known)]
    return found


@prints(*_PRODUCTS)
def _product(p: Printer, term: App) -> Piece:
    factors = _factors(p, term, p.size_shown)
    negative = factors[0][0].op is ops.NEG and not p.exact
    if negative:
        factors[0] = factors[0][0].args[0], factors[0][1]
    style, written, tall, after_array, previous = p.style, "", False, False, Piece("")
    for position, (factor, sized) in enumerate(factors):
        last = position == len(factors) - 1
        piece = p.show(factor, sized=sized)
        if piece.greedy and not last and factor.op is ops.LOG:
            piece = style.call(style.sign("log"), p.small(factor.args[0]))
        # An entry after a matrix would be read as an entry of their product.
        if (
            piece.level < (Level.PRODUCT if position else Level.SLASH)
            or (piece.greedy and not last)
            or (factor.op in _PRODUCTS or factor.op is linear.VEC_MAT)
            or (after_array and _has_entry_first(factor, piece))
        ):
            piece = style.enclose("round", piece)
        fraction = piece.source.startswith(r"\frac") and (
            previous.source.startswith(r"\frac") or written[-1:].isdigit()
        )
        if not written:
            written = piece.source
        elif piece.source[0] in "0123456789" or previous.level == Level.SLASH or fraction:
            written += f" {style.sign('cdot')} {piece.source}"
        else:
            written = style.beside(written, piece.source)
        tall, after_array, previous = tall or piece.tall, factor.sort.is_function, piece
    slashed = not style.stacks and " · " in written
    piece = Piece(written, Level.SLASH if slashed else Level.PRODUCT, tall, previous.greedy)
    return _negated(p, piece) if negative else piece


def _has_entry_first(factor: Term, piece: Piece) -> bool:
    return factor.op is ops.APPLY and piece.level == Level.CALL


@prints(ops.DIV)
def _quotient(p: Printer, term: App) -> Piece:
    style = p.style
    if style.stacks and not p.cramped:
        p.cramped = not any(_is_long_quotient(arg) for arg in term.args)
        top, bottom = p.operand(term, 0), p.show(term.args[1])
        p.cramped = False
        return Piece(rf"\frac{{{top.source}}}{{{bottom.source}}}", Level.CALL, True)
    top, bottom = p.operand(term, 0, Level.SLASH), p.show(term.args[1], Level.CALL)
    if top.greedy:
        top = style.enclose("round", top)
    return Piece(f"{top.source}/{bottom.source}", Level.SLASH, top.tall or bottom.tall)


def _is_long_quotient(term: Term) -> bool:
    return term.op is ops.DIV and term.depth > 3


def raised(p: Printer, base: Piece, exponent: str) -> Piece:
    base = p.style.at_least(Level.ATOM, base)
    return Piece(p.style.scripted(base.source, above=exponent), Level.RAISED, base.tall)


@prints(ops.POW, ops.MATRIX_POWER, ops.ITERATE)
def _power(p: Printer, term: App) -> Piece:
    base = p.operand(term, 0)
    if base.level == Level.CALL and term.args[0].op is ops.APPLY:
        base = base._replace(level=Level.ATOM)
    return raised(p, base, p.script(term.args[1]))


@prints(linear.INVERSE)
def _inverse(p: Printer, term: App) -> Piece:
    return raised(p, p.operand(term, 0), p.style.sign("sub") + "1")


@prints(linear.TRANSPOSE)
def _transpose(p: Printer, term: App) -> Piece:
    return raised(p, p.show(term.args[0]), p.style.sign("top"))


@prints(linear.VEC_MAT)
def _row_times_matrix(p: Printer, term: App) -> Piece:
    row, matrix = _transpose(p, term), p.show(term.args[1], Level.RAISED)
    return Piece(f"{row.source} {matrix.source}", Level.PRODUCT, row.tall or matrix.tall)


@prints(linear.DOT)
def _inner_product(p: Printer, term: App) -> Piece:
    parts = [p.operand(term, side, Level.SUM) for side in (0, 1)]
    return p.style.enclose("angle", p.style.listed(parts))


@prints(*ENCLOSED.values())
def _enclosed(p: Printer, term: App) -> Piece:
    inside = p.show(term.args[0])
    if term.op is ops.ABS and term.args[0].op in (ops.ABS, ops.SIZE):  # not a norm
        inside = p.style.enclose("round", inside)
    return p.style.enclose(term.op.name, inside)


@prints("norm")
def _norm(p: Printer, term: App) -> Piece:
    order = about(term.op).order
    piece = p.style.enclose("norm", p.show(term.args[0]))
    below = order if order.isdigit() else p.style.sign(order)
    return piece._replace(source=p.style.scripted(piece.source, below))


@prints(ops.MAX, ops.MIN)
def _larger(p: Printer, term: App) -> Piece:
    inside = p.style.listed([p.operand(term, side, Level.SUM) for side in (0, 1)])
    return p.style.call(p.style.sign(term.op.name), inside, "curly" if p.style.stacks else "round")


@prints(ops.SQRT)
def _root(p: Printer, term: App) -> Piece:
    return p.style.root(p.show(term.args[0]))


@prints(ops.EXP)
def _exponential(p: Printer, term: App) -> Piece:
    return p.style.call(p.style.sign("exp"), p.show(term.args[0]))


@prints(ops.LOG, analysis.LOG_BASE)
def _logarithm(p: Printer, term: App) -> Piece:
    *base, argument = term.args
    head = p.style.scripted(p.style.sign("log"), "".join(map(p.script, base)))
    bare = argument.op is ops.DIV or isinstance(argument, Var | Num)
    if p.style.stacks and not p.cramped and not base and bare:
        inside = p.show(argument)
        return Piece(f"{head} {inside.source}", Level.PRODUCT, inside.tall, greedy=True)
    return p.style.call(head, p.show(argument))


@prints(analysis.EULER)
def _euler(p: Printer, term: App) -> Piece:
    return Piece(p.style.letter("e"))
