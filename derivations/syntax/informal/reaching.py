"""How far a slash, a logarithm or a sum reaches, and which brackets hold arguments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..choices import Choices, Fork
from ..faults import ReadError
from .parsing import SLASH, SPACE
from .trees import (
    BINDERS,
    GROUPING,
    TIMES,
    Tree,
    bound_by,
    free_names,
    key,
    product,
    spelled,
    unwrapped,
)


def grouped(sides: Sequence[Tree], choices: Choices, balanced: bool = True) -> list[Tree]:
    """The sides of one relation, which is `balanced` if it is an equation."""
    widest = [_Grouper(Choices(), frozenset(), balanced).tree(side) for side in sides]
    grouper = _Grouper(choices, frozenset().union(*map(free_names, widest)), balanced)
    return [grouper.tree(side) for side in sides]


def _holds_arguments(bracket: Tree) -> bool:
    """Nobody brackets a list, or a lone symbol, in order to multiply by it."""
    if not bracket.matches("group", "round", "square"):
        return False
    inside = bracket.parts[0]
    if inside.kind == "name":
        return inside.above is None or inside.above.kind not in ("number", "signed")
    return inside.kind in ("list", "conditional", "chain", "call", "number", "constant")


def _with_calls(flat: Sequence[Tree]) -> list[Tree]:
    done: list[Tree] = []
    for part in flat:
        head = done[-1] if done else TIMES
        named = head.kind == "name" or head.matches("constant", "ones")
        braces = part.matches("group", "curly") and part.parts[0].kind in ("chain", "conditional")
        entry = part.matches("group", "round") and _holds_arguments(part)
        entry = entry and part.parts[0].kind in ("name", "list", "conditional", "constant")
        wide = head.matches("name", "Pr", "O") and part.matches("group", *GROUPING)
        whole = head.kind == "call" or head.matches("group", *GROUPING)
        if wide or (named and (braces or _holds_arguments(part))) or (whole and entry):
            done[-1] = part._replace(kind="call", value="round", parts=(head, part.parts[0]))
        else:
            done.append(part)
    return done


def _is_simple(factor: Tree) -> bool:
    return factor.kind in ("name", "number", "root") or factor.matches("group", "abs")


def _keys(operator: Tree) -> set[str]:
    return {key(name) for name in bound_by(operator)}


def _spine(term: Tree) -> Iterator[Tree]:
    """The term, its last factor, the body of that, and so on."""
    yield term
    if term.kind in ("product", "signed", "operator"):
        yield from _spine(term.parts[-1])


class _Grouper:
    def __init__(self, choices: Choices, outside: frozenset[str], balanced: bool) -> None:
        self.choices, self.outside, self.balanced = choices, outside, balanced

    def tree(self, tree: Tree) -> Tree:
        if tree.kind == "opaque" or not (tree.parts or tree.scripts):
            return tree
        below, above = (part and self.tree(part) for part in (tree.below, tree.above))
        parts = [self.tree(part) for part in tree.parts]
        if tree.kind == "product":
            return self.product(_with_calls(parts))
        if tree.kind == "sum":
            return self.sum(parts)
        return tree._replace(parts=tuple(parts), below=below, above=above)

    def product(self, flat: list[Tree]) -> Tree:
        done: list[Tree] = []
        while flat:
            first, flat = flat[0], flat[1:]
            if first == SLASH and done:
                below, flat = self.denominator(flat)
                done = [Tree("frac", "", (unwrapped(product(done)), unwrapped(below)))]
            elif first.matches("sign", "sub"):
                rest = Tree("signed", "sub", (self.product(flat),))
                done, flat = [*done, Tree("group", "round", (rest,))], []
            elif first.kind == "sign" and first not in (TIMES, SPACE) and done:
                return Tree("infix", first.value, (product(done), self.product(flat)))
            elif first.kind == "operator" and not first.parts:
                operator, flat = self.operator(first, flat)
                done.append(operator)
            elif first != SPACE:
                done.append(first)
        done = done[:-1] if done[-1:] == [TIMES] else done
        done = done[1:] if done[1:] and done[0].matches("constant", "dots") else done  # ≥ … x
        if not done:
            raise ReadError("an operator has nothing to act on")
        return product(done)

    def denominator(self, flat: list[Tree]) -> tuple[Tree, list[Tree]]:
        """Numerals and letters that are written tight are one denominator."""
        if flat and flat[0].kind == "operator" and not flat[0].parts:
            return self.operator(flat[0], flat[1:])
        end = next((at for at, x in enumerate(flat) if x in (TIMES, SLASH)), len(flat))
        end = next((at for at, x in enumerate(flat[:end]) if x.matches("operator", *BINDERS)), end)
        tight = next((at for at, x in enumerate(flat[:end]) if not _is_simple(x)), end) or 1
        written = spelled(product([x for x in flat[:end] if x != SPACE] or [TIMES]))
        if tight < end and self.choices.other(Fork.DENOMINATOR, written):
            end = tight
        return self.product(flat[:end]), flat[end:]

    def operator(self, operator: Tree, flat: list[Tree]) -> tuple[Tree, list[Tree]]:
        flat = flat[flat[:1] in ([SPACE], [TIMES]) :]
        if not flat:
            raise ReadError(f"{spelled(operator)} has nothing to act on")
        end = self.body_length(operator, flat)
        body, rest = self.product(flat[:end]), flat[end:]
        functional = not operator.matches("operator", *BINDERS) or not operator.below
        power = body.above if body.matches("group", *GROUPING) else None
        if power and (functional or operator.value == "expectation") and operator.value != "nabla":
            inner = operator._replace(parts=(body._replace(above=None),))  # E[X]², log(x)²
            return Tree("group", "round", (inner,), above=power), rest
        return operator._replace(parts=(body,)), rest

    def body_length(self, operator: Tree, flat: list[Tree]) -> int:
        first, index = flat[0], _keys(operator)
        closed = first.matches("group", *GROUPING)
        later = index & free_names(product(flat[1:])) if flat[1:] else set()
        if operator.value in ("sum", "int", "lim", "limsup", "liminf", "argmax", "argmin"):
            return len(flat)
        if operator.value in ("expectation", "variance"):
            return 1 if closed and not later else len(flat)
        if operator.value in BINDERS and operator.below is not None:
            rivals = (at for at, x in enumerate(flat) if at and index & _keys(x) and not x.parts)
            return 1 if closed and not later else next(rivals, len(flat))
        if first.kind == "operator" and not first.parts:
            return len(flat) - len(self.operator(first, flat[1:])[1])
        if first.kind == "name" and flat[1:] and flat[1].matches("group", "round"):
            return 2
        if operator.value == "nabla" or not _is_simple(first):
            return 1
        return self.argument_length(flat)

    def argument_length(self, flat: list[Tree]) -> int:
        """That of a logarithm with no brackets, as in `log 2|S|/δ`."""
        end = next((at for at, x in enumerate(flat) if not _is_simple(x)), len(flat))
        if flat[end : end + 1] != [SLASH]:
            return end
        top, bottom = product(flat[:end]), flat[end + 1 : end + 2]
        small = any(part.matches("name", "delta", "epsilon", "gamma") for part in bottom)
        inside = small or top.kind == "number"
        if bottom == [top] or not (inside or self.choices.other(Fork.LOGARITHM, spelled(top))):
            return end
        return len(flat) - len(self.denominator(flat[end + 1 :])[1])

    def sum(self, terms: list[Tree]) -> Tree:
        r"""`\sum_t x_{t+1} - x_t` has one term."""
        done: list[Tree] = []
        while terms:
            term, terms = self.extended(terms[0], terms[1:])
            done.append(term)
        return done[0] if len(done) == 1 else Tree("sum", "", tuple(done))

    def extended(self, term: Tree, later: list[Tree]) -> tuple[Tree, list[Tree]]:
        """The term with those later ones that an operator at its end takes in, and the rest."""
        if term.kind not in ("product", "signed", "operator") or not later:
            return term, later
        last, index = term.parts[-1], _keys(term)
        rivals = (
            at
            for at, x in enumerate(later)
            if any(index & _keys(y) or y.matches("operator", term.value) for y in _spine(x))
        )
        reach = later[: next(rivals, len(later)) + (term.value not in ("sum", "prod"))]
        users = [at for at, other in enumerate(reach) if index & free_names(other)]
        if users and not last.matches("group", *GROUPING) and self.takes(term, later[0]):
            body = self.sum([last, *later[: users[-1] + 1]])
            return term._replace(parts=(body,)), later[users[-1] + 1 :]
        last, later = self.extended(last, later)
        return term._replace(parts=(*term.parts[:-1], last)), later

    def takes(self, operator: Tree, following: Tree) -> bool:
        if following.parts[-1:] == operator.parts:
            return False  # the gap between the best and the one at hand
        if _keys(operator) <= self.outside:
            written = spelled(operator._replace(parts=()))
            return not self.balanced and self.choices.other(Fork.ESCAPE, written)
        return True
