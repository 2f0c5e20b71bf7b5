"""Numbers in a lecture: formulas evaluated exactly, in the small MDPs that its header defines."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import yaml

from ..evidence import Evaluation, Law, Sequence, Unknown
from ..evidence.exact.infinite import Plain
from ..results.bound_values import exact_number
from ..runtime.errors import UsageError
from ..syntax import Name, ReadError, Scope
from ..syntax.names import known_as
from ..terms import BOOL, SortError, Statement, Term, Var, mdp
from ..terms.build import eq
from ..terms.sampling import is_random
from ..verdicts.verdict import Printed
from .markup import Tag
from .shelf import unknown

COIN = Law((0, 1), (Fraction(1, 2), Fraction(1, 2)))
Examples = Mapping[str, Any]
_NO_LETTERS = ("in", "given", "digits")
_SETS = {"S": "states", "A": "actions"}
_MOST_ENTRIES = 10_000


@dataclass(frozen=True)
class Witness:
    values: dict[Var, Plain]
    sizes: dict[str, int]

    def __call__(self, term: Term) -> Plain | Unknown:
        return Evaluation(self.values, self.sizes)(term)


def figures_of(value: Any, digits: int = 3) -> str:
    """In LaTeX: a whole number in full, and any other to so many significant digits."""
    if isinstance(value, list):
        entries = [figures_of(entry, digits) for entry in value]
        return f"({', '.join(entries)})" if entries[1:] else entries[0]
    whole = len(str(abs(int(float(value))))) if abs(float(value)) < 1e7 else 0
    rounded = Decimal(f"{float(value):.{max(digits, whole)}g}")
    if rounded and not -4 <= rounded.adjusted() < 7:
        power = rounded.adjusted()
        return rf"{rounded.scaleb(-power).normalize():f} \times 10^{{{power}}}"
    return f"{rounded + 0:,f}".replace(",", "{,}")


def _example(tag: Tag, examples: Examples) -> dict[str, Any]:
    name, found, seen = tag.option("in"), dict[str, Any](), set()
    while name and name not in seen:
        if not isinstance(examples.get(name), dict):
            raise tag.fault(unknown("example", name, list(examples)))
        seen.add(name)
        found, name = examples[name] | found, str(examples[name].get("like", ""))
    return found


def _leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    if isinstance(value, list) and depth < 4:
        for entry in value:
            yield from _leaves(entry, depth + 1)
    else:
        yield value


class WorkedCase:
    """The example that a call names, with the call's own values in place of the example's."""

    def __init__(self, tag: Tag, examples: Examples) -> None:
        self.tag, example = tag, _example(tag, examples)
        try:
            self.own = {
                key: yaml.load(value, yaml.BaseLoader)
                for key, value in tag.options
                if key not in _NO_LETTERS
            }
            self.scope = Scope([*_leaves(example.get("given", [])), *tag.every("given")])
        except (yaml.YAMLError, ReadError, SortError) as error:
            raise tag.fault(str(error)) from None
        self.typed = {"R_max": "1"} | example | self.own
        self.members = {name: [*_leaves(example.get(key, []))] for name, key in _SETS.items()}

    def statement(self) -> Statement:
        """Of an expression, that it equals itself."""
        try:
            reading = self.scope.reading(self.tag.argument)
            term = reading.term
            return self.scope.state(
                reading._replace(term=term if term.sort == BOOL else eq(term, term))
            )
        except (ReadError, SortError) as error:
            raise self.tag.fault(str(error)) from None

    def witness(self, statement: Statement) -> Witness:
        """Values for the statement's letters, which must meet its hypotheses."""
        names = [str(Name.of(variable.name)) for variable in statement.free]
        for key in self.own:
            if key not in _SETS and known_as(key, names) is None:
                raise self.tag.fault(unknown("letter in this formula", key, sorted(names)))
        try:
            sizes = {name: len(members) for name, members in self.members.items() if members}
            sizes |= {x: int(exact_number(x, self.own[x])) for x in _SETS if x in self.own}
            found = Witness({v: self._value(v, sizes) for v in statement.free}, sizes)
            for hypothesis in statement.hypotheses:
                if found(hypothesis) is not True:
                    raise ValueError(f"these values do not meet {hypothesis}")
        except KeyError as error:
            raise self.tag.fault(f"give the size of the set {error.args[0]}") from None
        except (UsageError, ValueError) as error:
            raise self.tag.fault(str(error)) from None
        return found

    def _value(self, variable: Var, sizes: Mapping[str, int]) -> Plain:
        name = str(Name.of(variable.name))
        keys = [key for key in self.typed if key == name]
        keys = keys or [key for key in self.own if key not in _SETS and known_as(key, [name])]
        if not keys and is_random(variable):
            return COIN
        if not keys:
            raise ValueError(f"{name} has no value: add {name}=…")
        typed, sort = self.typed[keys[0]], variable.sort
        if sort in (mdp.S, mdp.A):
            if typed not in (members := self.members[sort.name]):
                raise ValueError(unknown(_SETS[sort.name][:-1], str(typed), members))
            return members.index(typed)
        entries: list[Any] = []
        for leaf in _leaves(typed):
            number = exact_number(name, leaf)
            entries.append(int(number) if number.q == 1 else Fraction(number.p, number.q))
            if len(entries) > _MOST_ENTRIES:
                raise ValueError(f"{name} has more than {_MOST_ENTRIES:,} entries")
        count = len(entries)
        for index in reversed((sort.codomain if sort.is_sequence else sort).shape or ()):
            size = sizes["S"] * sizes["A"] if index == mdp.SA else sizes[index.name]
            if len(entries) % size:
                break
            entries = [entries[at : at + size] for at in range(0, len(entries), size)]
        else:
            if len(entries) == 1:
                return Sequence((), (entries[0],)) if sort.is_sequence else entries[0]
        raise ValueError(f"{name} has {count} entries, which does not fit the states and actions")


def digits_of(tag: Tag) -> int:
    if (digits := tag.option("digits", "3")) not in map(str, range(1, 16)):
        raise tag.fault(f"digits must be from 1 to 15, not {digits}")
    return int(digits)


def value_of(tag: Tag, examples: Examples) -> Printed:
    case = WorkedCase(tag, examples)
    statement = case.statement()
    if statement.claim != eq(*statement.claim.args[:1] * 2):
        raise tag.fault("value takes an expression, and this is a statement")
    value = case.witness(statement)(statement.claim.args[0])
    if isinstance(value, Unknown):
        raise tag.fault(f"this has no value, as {value.reason}")
    try:
        return Printed(*[figures_of(value, digits_of(tag))] * 2)
    except (TypeError, OverflowError):
        raise tag.fault("this is not a number or a vector that can be printed") from None
