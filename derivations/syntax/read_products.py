"""Products: how far a slash, a sum or a logarithm reaches, and what each factor multiplies."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from ..terms import INTEGER, Num, Term, analysis, lam, linear, ops
from ..terms.build import fill
from ..terms.sorts import vector
from ..terms.standard import omega
from .environment import Reader, reads
from .errors import fault
from .read_entries import entry, is_blank
from .read_functions import call
from .read_operators import binds, read_binder_operator
from .read_scripts import is_transposition, with_scripts
from .read_symbols import attempt, known
from .table import RANDOM
from .tree import Node, joined, listed, unwrapped
from .values import Unsized, Value, described, is_operator
from .written import scripts_of, symbol_of

_BRACKETS = ("round", "square", "curly", "brace")
_STATEMENTS = ("chain", "and", "or", "not", "quantified")


@dataclass
class Factor:
    value: Value
    place: Node
    row: bool = False  # a vector that makes an inner product with the next


def _multiplied(r: Reader, factors: list[Factor]) -> Value:
    """Scalars first, then the arrays grouped from the right: γ(P(Πv))."""
    place = joined("", [factor.place for factor in factors])
    if len(factors) == 1:
        return factors[0].value
    factors = _inner_products(r, factors)
    at = [i for i, factor in enumerate(factors) if not factor.value.sort.is_scalar]
    values = [factor.value for factor in factors]
    if at:
        for before, factor in pairwise(factors):
            if is_operator(before.value.sort) and factor.value.sort.is_scalar:
                raise fault(
                    factor.place, "an operator needs a vector: put its argument in brackets"
                )
        if any(is_operator(values[i].sort) for i in at) and at[-1] - at[0] >= len(at):
            raise fault(place, "put each operator's argument in brackets")
        arrays = [values[i] for i in at]
        whole = reduce(lambda right, left: _applied(r, place, left, right), reversed(arrays))
        scalars = [value for value in values[: at[-1]] if value.sort.is_scalar]
        values = [*scalars, whole, *values[at[-1] + 1 :]]
    return reduce(lambda left, right: r.build(place, "multiply", ops.MUL, left, right), values)


def _applied(r: Reader, place: Node, left: Value, right: Value) -> Value:
    if is_operator(left.sort):
        return r.build(place, "apply", ops.APPLY, left, right)
    if left.sort.is_vector and right.sort.is_vector:
        raise fault(place, r"for the inner product of two vectors, write u^\top v")
    if not (left.sort.is_array and right.sort.is_array):
        raise fault(place, f"cannot multiply {described(left)} and {described(right)}")
    return r.build(place, "multiply", operator.matmul, left, right)


def _inner_products(r: Reader, factors: list[Factor]) -> list[Factor]:
    """Multiply out each vector with the matrices after it, and with the vector after those."""
    done: list[Factor] = []
    rest = list(factors)
    while rest:
        first = rest.pop(0)
        arrays = [i for i, factor in enumerate(rest) if not factor.value.sort.is_scalar]
        leads = arrays and (first.row or rest[arrays[0]].value.sort.is_matrix)
        if not (first.value.sort.is_vector and leads):
            done.append(first)
            continue
        if not first.row and any(not factor.value.sort.is_scalar for factor in done):
            raise fault(first.place, "put in brackets what this vector multiplies")
        stop = next((i for i in arrays if rest[i].value.sort.is_vector), None)
        if stop is None:
            value = first.value
            for i in arrays:
                value = _applied(r, joined("", [first.place, rest[i].place]), value, rest[i].value)
            rest = [factor for i, factor in enumerate(rest) if i not in arrays]
        else:
            place = joined("", [first.place, rest[stop].place])
            column, rest = _multiplied(r, rest[: stop + 1]), rest[stop + 1 :]
            value = r.build(place, "take the inner product of", linear.DOT, first.value, column)
        done.append(Factor(value, first.place))
    return done


def _is_row(node: Node) -> bool:
    return any(
        is_blank(part) or (part.kind == "sup" and is_transposition(part.parts[-1]))
        for part in node.walk()
    )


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
                    factors = [Factor(_multiplied(r, factors), factors[-1].place, row=True)]
            self.extend(factors)
        return _multiplied(r, factors)

    def divided(self, above: list[Factor], slash: Node) -> list[Factor]:
        r, below = self.r, self.juxtaposed()
        after: list[Factor] = []
        if not _multiplied(r, below).sort.is_scalar and below[0].value.sort.is_scalar:
            stop = next(i for i, factor in enumerate(below) if not factor.value.sort.is_scalar)
            below, after = below[:stop], below[stop:]
        value = r.build(slash, "divide", ops.DIV, _multiplied(r, above), _multiplied(r, below))
        return [Factor(value, joined("", [above[0].place, below[-1].place])), *after]

    def juxtaposed(self) -> list[Factor]:
        factors: list[Factor] = []
        self.extend(factors)
        return factors

    def extend(self, factors: list[Factor]) -> None:
        """Add the factors up to the next sign, or the next operator that binds a variable."""
        if self.peek().kind == "SIGN":
            sign = self.take()
            with self.r.inside(sign):
                value = _multiplied(self.r, self.juxtaposed())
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
            raise fault(base, r"a mixed number or a product? Write + or \cdot before this")
        signed = bool(scripts) and len(scripts[-1].parts) == 2
        bare_root = last.kind == "root" and not last.command and last.parts[0].kind != "group"
        if (signed or bare_root) and not node.gap:
            raise fault(node, "is this part of the exponent or root before it? Use brackets")

    def step(self, factors: list[Factor]) -> None:
        r, node = self.r, self.take()
        node = self.as_operator(node)
        if node.kind == "operator":
            with r.inside(node):
                factors.append(Factor(r.within_limits(node, self.operation(node)), node))
            return
        base, scripts = scripts_of(node)
        last = factors[-1].value if factors else None
        if last is not None and base.matches("group", "round", "square"):
            inside = base.parts[0]
            several = inside.kind in ("list", "conditional") or is_blank(inside)
            value = None if several else r.value(inside)
            applies = last.sort.is_function and not (last.sort.is_array or is_operator(last.sort))
            if value is None or value.sort.is_index or applies:
                self.index(factors, inside, value, node)
                factors[-1].value = with_scripts(r, factors[-1].value, scripts, node)
                return
            value = with_scripts(r, value, scripts, node)
        else:
            value = self.called_sequence(node) or r.value(node)
        if last is not None and is_operator(last.sort) and value == Num(0):
            value = Unsized(lambda index: fill(0, vector(index)))
        factors.append(Factor(value, node, value.sort.is_vector and _is_row(node)))

    def index(self, factors: list[Factor], inside: Node, value: Value | None, node: Node) -> None:
        """As people mean it, PV(s,a) is an entry of PV."""
        start = len(factors) - 1
        own = inside.kind == "conditional" or any(map(is_blank, listed(inside)))
        while start and not own and factors[-1].value.sort.is_array:
            sort = factors[start - 1].value.sort
            if not (sort.is_matrix or is_operator(sort)):
                break
            start -= 1
        found = entry(self.r, _multiplied(self.r, factors[start:]), inside, value)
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
        index = attempt(r, group.parts[0])
        counts = isinstance(index, Term) and index.sort == INTEGER
        if not counts or (group.value == "round" and not (new and listed_before)):
            doubtful = counts and (listed_before or r.may_declare)
            if doubtful or (new and r.may_declare and symbol_of(group.parts[0])):
                raise fault(
                    group, "an index, an argument or a factor? Write x_k, or put \\cdot before this"
                )
            return None
        self.take()
        parts = node.parts if node.kind == "factor" else (node,)
        return r.value(joined("factor", [*parts, joined("sub", group.parts), *scripts]))

    def as_operator(self, node: Node) -> Node:
        """A plain E[…] is an expectation, and P(…) of a statement is a probability."""
        base, scripts = scripts_of(node)
        group = scripts_of(self.peek())[0]
        if base.matches("NAME", "E") and self.r.variable("E", base) is None:
            if group.kind == "group" or (scripts and group.kind != "END"):
                return Node("operator", "expectation", node.start, node.end, tuple(scripts))
        elif node.matches("NAME", "P") and group.parts[:1] and group.parts[0].kind in _STATEMENTS:
            return node.retyped("operator", "probability")
        return node

    def operation(self, node: Node) -> Value:
        r = self.r
        group, after = scripts_of(self.peek())
        bracketed = group.matches("group", *_BRACKETS)
        if binds(node):
            stop = len(self.items)
            if node.value == "expectation" and group.matches("group", "square") and not after:
                stop = self.at + 1
            body, self.at = joined("product", self.items[self.at : stop]), stop
            return read_binder_operator(r, node, body)
        if not bracketed:
            return self.function(node, self.bare_argument(node))
        self.take()
        if after and after[0].kind != "sub":
            logarithm = node.value == "log" and node.command
            if logarithm or (node.value == "expectation" and group.value != "square"):
                message = "is this a power of the argument or of the result? Add brackets"
                raise fault(after[0], message)
        if node.value == "norm" and after and after[0].kind == "sub":
            arguments = joined("list", [group.parts[0], unwrapped(after[0].parts[0])])
            return with_scripts(r, self.function(node, arguments), after[1:], node)
        return with_scripts(r, self.function(node, group.parts[0]), after, node)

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
            if fraction or node.value not in ("log", "expectation", "max", "min"):
                raise fault(self.peek(), f"is this inside {self.r.quote(node)}? Use brackets")
            self.at += 1 + (self.peek().kind == "SIGN")
        return joined("product", self.items[start : self.at])

    def function(self, node: Node, argument: Node) -> Value:
        r, scripts = self.r, scripts_of(node)[1]
        if node.value == "log" and scripts and scripts[0].kind == "sub":
            base, scripts = r.term(scripts[0].parts[0]), scripts[1:]
            value = r.build(
                node, "take a logarithm with", analysis.LOG_BASE, base, r.value(argument)
            )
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


def _random(r: Reader, node: Node, argument: Node) -> Term:
    if argument.kind == "conditional":
        raise fault(argument, "conditional probabilities and expectations cannot be stated")
    body = r.term(argument)
    if omega not in body.free and not any(
        ops.RANDOM_VARIABLE in (variable.sort, *variable.sort.parts)
        for variable in (*r.symbols.variables.values(), *r.symbols.sequences.values())
    ):
        raise fault(node, r"nothing is random here: add a given such as X_i \in [0, 1] \text{ iid}")
    verb = f"take the {node.value} of"
    return r.build(argument, verb, lambda inside: RANDOM[node.value](lam(omega, inside)), body)


@reads("product")
def _product(r: Reader, node: Node) -> Value:
    return _Product(r, node.parts).whole()
