"""Products: how far a slash, a sum or a logarithm reaches, and what each factor multiplies."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

from ..terms import INTEGER, REAL, Num, Term, Var, analysis, lam, ops
from ..terms.analysis import EULER
from ..terms.build import fill
from ..terms.sorts import function, vector
from ..terms.standard import omega
from . import read_derivatives, read_sums  # noqa: F401 - files its rules
from .choices import Fork
from .environment import Reader, final, reads
from .faults import MAX_DEPTH, ReadError, as_refusal, fault, refusal
from .multiplying import Factor, multiplied
from .reach import body_length
from .read_entries import as_index_set, entry, is_blank
from .read_events import indicator, is_event
from .read_functions import call
from .read_measures import as_measure
from .read_operators import binds, read_binder_operator
from .read_paths import is_over_paths, over_paths
from .read_scripts import is_transposition, sampled, with_scripts
from .read_symbols import attempt, known
from .table import RANDOM
from .tree import GROUPING, Gap, Node, joined, listed, unwrapped
from .unsized import NoSizeError, Unsized, Value
from .written import scripts_of, symbol_of

_FUNCTION_LETTERS = ("f", "g", "O", "o", "Omega", "Theta")
_BREAKS = ("TIMES", "SLASH", "operator")
_STATEMENTS = ("chain", "and", "or", "not", "quantified")


def _is_row(node: Node) -> bool:
    return any(
        is_blank(part) or (part.kind == "sup" and is_transposition(part.parts[-1]))
        for part in node.walk()
    )


def _is_transposed(node: Node) -> bool:
    return any(x.kind == "sup" and is_transposition(x.parts[-1]) for x in scripts_of(node)[1])


class _Product:
    def __init__(self, r: Reader, items: tuple[Node, ...]) -> None:
        self.r, self.items, self.at = r, items, 0

    def peek(self, ahead: int = 0) -> Node:
        at = self.at + ahead
        return self.items[at] if at < len(self.items) else self.items[-1].retyped("END")

    def take(self) -> Node:
        self.at += 1
        return self.items[self.at - 1]

    def whole(self) -> Value:
        r, factors = self.r, self.juxtaposed()
        while self.peek().kind != "END":
            if self.peek().kind == "SLASH":
                factors = self.divided(factors, self.take())
                continue
            if self.peek().kind == "TIMES":
                sign = self.take()
                if sign.value == "cdot" and factors[-1].value.sort.is_vector:
                    factors = [Factor(multiplied(r, factors), factors[-1].place, row=True)]
            self.extend(factors)
        return multiplied(r, factors)

    def divided(self, above: list[Factor], slash: Node) -> list[Factor]:
        r, first = self.r, self.peek()
        below, after = self.juxtaposed(), list[Factor]()
        for at in range(1, len(below)):
            written = r.quote(joined("", [slash, below[at - 1].place]))
            scalar = below[at].value.sort.is_scalar and below[0].value.sort.is_scalar
            parted = scalar and not self.is_tight(below[at - 1].place, below[at].place)
            if parted and r.choices.other(Fork.DENOMINATOR, written):
                below, after = below[:at], below[at:]
                break
        goes_on = not (below[1:] or after) and self.peek().kind == "TIMES"
        if goes_on and r.choices.other(Fork.LATER_FACTOR, r.quote(first)):
            while self.peek().kind == "TIMES":
                self.take()
                self.extend(below)
        if not multiplied(r, below).sort.is_scalar and below[0].value.sort.is_scalar:
            stop = next(i for i, factor in enumerate(below) if not factor.value.sort.is_scalar)
            below, after = below[:stop], below[stop:] + after
        value = r.build(slash, "divide", ops.DIV, multiplied(r, above), multiplied(r, below))
        return [Factor(value, joined("", [above[0].place, below[-1].place])), *after]

    def is_tight(self, before: Node, after: Node) -> bool:
        """Whether these are numerals or letters with nothing between them, as in 2ε² or 2|S|.

        Hardly anyone divides by a negative power, so 2ε⁻² is not.
        """

        def plain(node: Node) -> bool:
            base = scripts_of(node)[0]
            size = base.matches("group", "abs") and as_index_set(self.r, base.parts[0]) is not None
            return size or base.kind == "NUMBER" or symbol_of(node) is not None

        raised = (script for script in scripts_of(after)[1] if script.kind in ("sup", "power"))
        leading = (next(part for part in script.walk() if not part.parts) for script in raised)
        inverted = any(token.matches("SIGN", "sub") for token in leading)
        return after.gap == Gap.NONE and plain(before) and plain(after) and not inverted

    def juxtaposed(self) -> list[Factor]:
        factors: list[Factor] = []
        self.extend(factors)
        return factors

    def extend(self, factors: list[Factor]) -> None:
        """Add the factors up to the next sign, or the next operator that binds a variable."""
        if self.peek().kind == "SIGN":
            sign = self.take()
            with self.r.inside(sign):
                value = multiplied(self.r, self.juxtaposed())
            negated = self.r.build(sign, "negate", ops.NEG, value)
            factors.append(Factor(negated if sign.value == "sub" else value, sign))
            return
        self.step(factors)
        while self.peek().kind not in ("END", "TIMES", "SLASH") and not binds(self.peek()):
            self.check_neighbours(self.items[self.at - 1], self.peek())
            self.step(factors)

    def check_neighbours(self, before: Node, node: Node) -> None:
        base, (last, scripts) = scripts_of(node)[0], scripts_of(before)
        if before.kind == "NUMBER" and base.kind == "NUMBER":
            raise fault(base, r"two numerals stand side by side: write \cdot between them")
        numerals = base.kind == "frac" and all(unwrapped(p).kind == "NUMBER" for p in base.parts)
        if before.kind == "NUMBER" and numerals:
            raise refusal(base, r"a mixed number or a product? Write + or \cdot before this")
        signed = bool(scripts) and len(scripts[-1].parts) == 2
        bare_root = last.kind == "root" and not last.command and last.parts[0].kind != "group"
        if (signed or bare_root) and not node.gap:
            raise refusal(node, "is this part of the exponent or root before it? Use brackets")

    def step(self, factors: list[Factor]) -> None:
        r, node = self.r, self.take()
        node = self.as_operator(node)
        if node.kind == "operator":
            with r.inside(node):
                factors.append(Factor(r.within_limits(node, self.operation(node)), node))
            return
        base, scripts = scripts_of(node)
        if (found := indicator(r, node, self.peek())) is not None:
            factors.append(
                Factor(found, node if node.kind == "factor" and is_event(node) else self.take())
            )
            return
        last = factors[-1].value if factors else None
        if last is not None and base.matches("group", "round", "square"):
            inside = base.parts[0]
            several = inside.kind in ("list", "conditional") or is_blank(inside)
            value = None if several else r.value(inside)
            applies = last.sort.is_function and not (last.sort.is_array or last.sort.is_operator)
            if value is None or value.sort.is_index or applies:
                self.index(factors, inside, value, node)
                factors[-1].value = with_scripts(r, factors[-1].value, scripts, node)
                return
            value = with_scripts(r, value, scripts, node)
        else:
            value = self.called_sequence(node) or self.called_number(node) or r.value(node)
        if last is not None and last.sort.is_operator and value == Num(0):
            value = Unsized(lambda index: fill(0, vector(index)))
        row = value.sort.is_vector and _is_row(node)
        factors.append(Factor(value, node, row, row and _is_transposed(node)))

    def index(self, factors: list[Factor], inside: Node, value: Value | None, node: Node) -> None:
        """As people mean it, PV(s,a) is an entry of PV."""
        start = len(factors) - 1
        own = inside.kind == "conditional" or any(map(is_blank, listed(inside)))
        while start and not own and factors[-1].value.sort.is_array:
            sort = factors[start - 1].value.sort
            if not (sort.is_matrix or sort.is_operator):
                break
            start -= 1
        found = sampled(entry(self.r, multiplied(self.r, factors[start:]), inside, value))
        factors[start:] = [Factor(found, joined("", [factors[start].place, node]), row=True)]

    def called_sequence(self, node: Node) -> Value | None:
        """x(k) and x[k] for x_k."""
        r, symbol, (group, scripts) = self.r, symbol_of(node), scripts_of(self.peek())
        if (
            symbol is None
            or symbol.sub
            or symbol.raised
            or not group.matches("group", "round", "square")
        ):
            return None
        new, listed_before = known(r, symbol, node) is None, r.sequence(str(symbol.name), node)
        if not (new or listed_before) or group.gap:
            return None
        if new and r.may_declare and symbol.name.base in _FUNCTION_LETTERS:
            raise fault(node, f"{r.quote(node)} looks like a function, and none can be declared")
        index = attempt(r, group.parts[0])
        counts = isinstance(index, Term) and index.sort == INTEGER
        if not counts or (group.value == "round" and not (new and listed_before)):
            doubtful = counts and (listed_before or r.may_declare)
            if doubtful or (new and r.may_declare and symbol_of(group.parts[0])):
                raise refusal(
                    group, "an index, an argument or a factor? Write x_k, or put \\cdot before this"
                )
            return None
        self.take()
        parts = node.parts if node.kind == "factor" else (node,)
        return r.value(joined("factor", [*parts, joined("sub", group.parts), *scripts]))

    def called_number(self, node: Node) -> Value | None:
        """Nobody brackets a lone factor, so N(ε) may be a function, and then so is N(2ε)."""
        r, symbol, (group, scripts) = self.r, symbol_of(node), scripts_of(self.peek())
        if not symbol or symbol.raised or not group.matches("group", "round") or group.gap:
            return None
        letter, argument = attempt(r, node), symbol_of(group.parts[0])
        if not isinstance(letter, Var) or not letter.sort.is_scalar:
            return None
        if argument is not None and not argument.raised:
            r.choices.other(Fork.FUNCTION, letter.name)
        if (Fork.FUNCTION, letter.name) not in r.choices.taken:
            return None
        value = Var(letter.name, function(REAL, REAL))(r.term(group.parts[0], REAL))
        return with_scripts(r, value, scripts, self.take())

    def as_operator(self, node: Node) -> Node:
        """A plain E[…] is an expectation, and P(…) of a statement is a probability."""
        base, scripts = scripts_of(node)
        group = scripts_of(self.peek())[0]
        if (measure := as_measure(self.r, node, group)) is not None:
            return measure
        if base.matches("NAME", "E") and self.r.variable("E", base) is None:
            if group.kind == "group" or (scripts and group.kind != "END"):
                return Node("operator", "expectation", node.start, node.end, tuple(scripts))
        elif node.matches("NAME", "P") and group.parts[:1] and group.parts[0].kind in _STATEMENTS:
            return node.retyped("operator", "probability")
        return node

    def operation(self, node: Node) -> Value:
        r = self.r
        group, after = scripts_of(self.peek())
        bracketed = group.matches("group", *GROUPING)
        if node.value in read_derivatives.OPERATORS:
            return self.derivative(node)
        if bracketed and is_over_paths(node, group):
            return with_scripts(r, over_paths(r, node, group), after, self.take())
        if binds(node):
            closed = node.value == "expectation" and group.matches("group", "square")
            if closed or (node.value == "variance" and bracketed):
                return with_scripts(r, read_binder_operator(r, node, group), after, self.take())
            return self.with_body(node)
        if not bracketed:
            return self.function(node, self.bare_argument(node))
        self.take()
        if after and after[0].kind != "sub":
            logarithm = node.value == "log" and node.command
            if logarithm or (node.value == "expectation" and group.value != "square"):
                message = "is this a power of the argument or of the result? Add brackets"
                raise refusal(after[0], message)
        if node.value == "norm" and after and after[0].kind == "sub":
            arguments = joined("list", [group.parts[0], unwrapped(after[0].parts[0])])
            return with_scripts(r, self.function(node, arguments), after[1:], node)
        return with_scripts(r, self.function(node, group.parts[0]), after, node)

    def derivative(self, node: Node) -> Value:
        body = self.items[self.at :]
        body = body[: read_derivatives.reach_of_derivative(self.r, node, body)]
        self.at += len(body)
        return read_derivatives.differentiated(self.r, node, joined("product", body))

    def with_body(self, node: Node) -> Value:
        body = self.items[self.at :]
        body = body[: body_length(self.r, node, body)]
        self.at += len(body)
        try:
            return read_binder_operator(self.r, node, joined("product", body))
        except ReadError as error:
            last = unwrapped(body[-1])
            constant = last.matches("CONSTANT", "ones") or last.matches("NAME", "I")
            if error.message != str(NoSizeError()) or not constant or len(body) == 1:
                raise
        # In max_s V(s) 1 the ones take their size from outside, and may as well stand there.
        body, self.at = body[: -1 - (body[-2].kind == "TIMES")], self.at - 1
        return read_binder_operator(self.r, node, joined("product", body))

    def bare_argument(self, node: Node) -> Node:
        r"""`\log 2|S|/\delta` reaches to the next operator or sign of multiplication."""
        start = self.at
        while self.peek().kind in ("operator", "SIGN"):
            self.at = len(self.items) if binds(self.peek()) else self.at + 1
        fraction = self.peek().kind == "frac"
        self.at = min(self.at + 1, len(self.items))
        while self.peek().kind not in ("END", "TIMES", "operator"):
            if self.peek().kind == "SLASH" and (fraction or self.peek(1).kind == "operator"):
                break
            if self.peek().kind == "SLASH" and self.ends_at_slash(self.items[start : self.at]):
                break
            if fraction or not _may_continue(node, self.items[self.at - 1], self.peek()):
                raise refusal(self.peek(), f"is this inside {self.r.quote(node)}? Use brackets")
            spaced = self.peek().gap and self.items[self.at - 1].kind != "SLASH"
            if node.value == "log" and spaced and self.peek().kind != "SLASH":
                written = self.r.quote(joined("", self.items[start : self.at]))
                if self.r.choices.other(Fork.LOGARITHM, written):
                    break
            self.at += 1 + (self.peek().kind == "SIGN")
        return joined("product", self.items[start : self.at])

    def ends_at_slash(self, argument: tuple[Node, ...]) -> bool:
        """Nobody means log 1, or log(n/n)."""
        if len(argument) == 1 and argument[0].matches("NUMBER", "1"):
            return False
        below = takewhile(lambda node: node.kind not in _BREAKS, self.items[self.at + 1 :])
        if _lone_letters(argument) & _lone_letters(below):
            return True
        return self.r.choices.other(Fork.LOGARITHM, self.r.quote(joined("", argument)))

    def function(self, node: Node, argument: Node) -> Value:
        r, scripts = self.r, scripts_of(node)[1]
        if node.value == "log" and scripts and scripts[0].kind == "sub":
            base, scripts = r.term(scripts[0].parts[0]), scripts[1:]
            value = r.build(
                node, "take a logarithm with", analysis.LOG_BASE, base, r.value(argument)
            )
        elif node.value == "norm" and scripts and scripts[0].kind == "sub":
            value, scripts = call(r, node, (argument, unwrapped(scripts[0].parts[0]))), scripts[1:]
        elif node.value in RANDOM:
            value = _random(r, node, argument)
        else:
            value = call(r, node, listed(argument))
        if any(
            script.kind != "sup" or unwrapped(script.parts[0]).kind != "NUMBER"
            for script in scripts
        ):
            raise fault(node, f"{r.quote(node)} takes no such script")
        return with_scripts(r, value, scripts, node)


def _lone_letters(factors: Iterable[Node]) -> set[str | None]:
    """Those that are factors themselves, perhaps under a power or a root."""
    bare = (unwrapped(node.parts[-1] if node.kind == "root" else node) for node in factors)
    return {symbol.labelled for symbol in map(symbol_of, bare) if symbol} - {None}


def _may_continue(function: Node, before: Node, node: Node) -> bool:
    r"""Whether a bare argument surely goes on. In `\ln 2 (1 - x)` it may not."""
    if function.value != "log" or before.kind == "SLASH":
        return function.value in ("log", "expectation", "max", "min")
    base = scripts_of(node)[0]
    bracket = base.matches("group", "norm") or (before.kind == "NUMBER" and base.value in GROUPING)
    return not bracket and base.kind not in ("frac", "root")


def _with_exponentials(term: Term) -> Term:
    """A random power of e as exp, since no lemma rewrites under an expectation."""
    if omega not in term.free:
        return term
    term = term.with_args(tuple(map(_with_exponentials, term.args)))
    return ops.EXP(term.args[1]) if term.op is ops.POW and term.args[0].op is EULER else term


def _random(r: Reader, node: Node, argument: Node) -> Term:
    if argument.kind == "conditional":
        raise fault(argument, "conditional probabilities and expectations cannot be stated")
    body = _with_exponentials(r.term(argument))
    if omega not in body.free and not any(
        ops.RANDOM_VARIABLE in (variable.sort, *variable.sort.parts)
        for variable in (*r.symbols.variables.values(), *r.symbols.sequences.values())
    ):
        raise fault(node, r"nothing is random here: add a given such as X_i \in [0, 1] \text{ iid}")
    verb = f"take the {node.value} of"
    return r.build(argument, verb, lambda inside: RANDOM[node.value](lam(omega, inside)), body)


@reads("product")
def _product(r: Reader, node: Node) -> Value:
    if len(node.parts) > 3 * MAX_DEPTH:
        raise as_refusal(final(node, f"a product may have at most {MAX_DEPTH} factors"))
    return _Product(r, node.parts).whole()
