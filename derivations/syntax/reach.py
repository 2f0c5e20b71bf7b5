"""How far a sum, a product or a maximum reaches, by where its index is used."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from .choices import Fork
from .environment import Reader
from .faults import ReadError
from .read_binders import clause_of
from .read_operators import binds
from .table import EXTREMA
from .tree import GROUPING, Node, joined, listed, unwrapped
from .written import scripts_of, symbol_of

_SIGNS = ("TIMES", "SLASH", "SIGN")
_POSITIVE = {"gamma", "delta", "epsilon", "n", "N", "S", "A", "R", "max"}


def _bound_by(r: Reader, operator: Node) -> set[str]:
    below = next(unwrapped(s.parts[0]) for s in scripts_of(operator)[1] if s.kind == "sub")
    names: set[str] = set()
    for part in listed(below.parts[0] if below.kind in ("such", "conditional") else below):
        with suppress(ReadError):
            names.update(clause_of(r, part).names)
    return names


def _factors(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "product" else ()


def _open_ended(factors: Sequence[Node]) -> list[int]:
    """Where the operators stand whose bodies no bracket closes."""
    found = [at for at, part in enumerate(factors) if binds(part) and part.value[:3] != "lim"]
    return [at for at in found if factors[at + 2 :] or not factors[-1].matches("group", *GROUPING)]


def _letters_of_factors(r: Reader, factors: Sequence[Node], skipped: range = range(0)) -> set[str]:
    found: set[str] = set()
    for part in reversed(factors):
        found |= free_letters(r, part, skipped)
        if binds(part):
            found -= _bound_by(r, part)
    return found


def free_letters(r: Reader, node: Node, skipped: range = range(0)) -> set[str]:
    """The letters that no operator could bind, outside the `skipped` stretch of the text."""
    if node.start in skipped and node.end - 1 in skipped:
        return set()
    if node.kind == "product":
        return _letters_of_factors(r, node.parts, skipped)
    if (symbol := symbol_of(node)) is not None:
        scripts = (*filter(None, [symbol.sub]), *symbol.raised)
        return {str(symbol.name)}.union(*(free_letters(r, part, skipped) for part in scripts))
    found: set[str] = set()
    bound: set[str] = set()
    for part in node.parts:
        found |= free_letters(r, part, skipped) - bound
        for at in _open_ended(_factors(part)) if node.kind == "sum" else ():
            bound |= _bound_by(r, part.parts[at])
    return found


def with_later_terms(r: Reader, parts: Sequence[Node]) -> list[Node]:
    r"""The terms of a sum, where `\sum_t x_{t+1} - x_t` has become one."""
    done = list(parts)
    for place, term in enumerate(done):
        factors = _factors(term)
        for at in _open_ended(factors):
            index = _bound_by(r, factors[at])
            users = [n for n in range(place + 1, len(done)) if index & free_letters(r, done[n])]
            later = done[place + 1 : users[-1] + 1] if users else []
            if later and _takes(r, factors[at], joined("", factors[at + 1 :]), later):
                first = joined("product", factors[at + 1 :]) if factors[at + 2 :] else factors[-1]
                body = joined("sum", [first, *later])
                whole = joined("product", [*factors[: at + 1], joined("group", [body], "round")])
                done[place : users[-1] + 1] = [whole]
                break
    return done


def _takes(r: Reader, operator: Node, body: Node, later: list[Node]) -> bool:
    """An index escapes only if it has a meaning outside, as a state or an action often has."""
    if "".join(r.quote(body).split()) == "".join(r.quote(later[1]).split()):
        return False  # the gap between the best and the one at hand
    index = _bound_by(r, operator) & set().union(*(free_letters(r, term) for term in later))
    taken = range(operator.start, later[-1].end)
    outside = free_letters(r, r.tree, taken) | r.fixed_letters
    parts = r.tree.parts if r.tree.kind == "chain" and not r.may_declare else ()
    balanced = bool(parts) and all(sign.value == "eq" for sign in parts[1::2])
    sides = [index <= free_letters(r, side, taken) for side in parts[::2]]
    own = [side.start <= operator.start < side.end for side in parts[::2]]
    if balanced and sides == [not is_own for is_own in own]:
        return False  # or else the index would be on one side of the equation only
    standing = not balanced and all(name.split("_")[0] in ("s", "a") for name in index)
    if standing or all(name in outside or r.bound(name) is not None for name in index):
        return r.choices.other(Fork.ESCAPE, r.quote(operator))
    return True


def body_length(r: Reader, operator: Node, factors: Sequence[Node]) -> int:
    """How many of the factors after it an operator covers. For a sum that makes no difference."""
    if operator.value != "prod" and operator.value not in EXTREMA:
        return len(factors)
    index = _bound_by(r, operator)
    used = [at for at, part in enumerate(factors) if index & free_letters(r, part)]
    inner = next((at for at, part in enumerate(factors) if binds(part)), len(factors))
    if index & _letters_of_factors(r, factors[inner:]) or not used or used[0] >= inner:
        return len(factors)
    if inner < len(factors) and index & _bound_by(r, factors[inner]):
        return inner - (factors[inner - 1].kind in _SIGNS)
    end = max(at for at in used if at < inner) + 1
    # A positive factor passes through a maximum.
    idle = operator.value != "prod" and _letters_of_factors(r, factors[end:]) <= _POSITIVE
    if end < len(factors) and not idle and r.choices.other(Fork.BODY, r.quote(operator)):
        return end
    return len(factors)
