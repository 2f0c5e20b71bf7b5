"""The homework file: its problems, their key and the credit for each verdict."""

import math
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...runtime.errors import UsageError
from ...runtime.files import reading
from ...verdicts.prose import listed
from .labels import label_of

if TYPE_CHECKING:
    from ...syntax import Notation

FORMAT = 1
PLACEHOLDER = "ANSWER"  # in a `check`, for the problem's answer

Credit = Mapping[str, float | None]  # the share of the points; None leaves it to a person

# A stronger bound may be sharp or false. How much a gap or a slip costs is the instructor's to say.
CREDIT: Credit = {
    "equivalent": 1, "stronger": None, "weaker": 0, "different": 0,
    "complete": 1, "gap": None, "wrong": None,
}  # fmt: skip
_TOP_FIELDS = (
    "format", "title", "instructions", "given", "deterministic", "notation", "credit", "student",
    "problem",
)  # fmt: skip
_FIELDS = ("id", "points", "question", "given", "deterministic", "column", "credit", "solution")
_FIELDS_WITH = {
    "answer": ("accept", "tolerance", "check", "solved"),
    "claim": ("allowed", "uses", "milestones"),
}
_POLICY = re.compile(r"(?:\\(?:hat|bar|tilde) ?)?\{?\\?[^\W\d_]+\}?(?:'*|\^\*)")
_QUOTES = "put text with a backslash in single quotes"


class Letters(NamedTuple):
    """The two tables of a notation file."""

    symbols: tuple[tuple[str, str], ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()

    @property
    def notation(self) -> "Notation":
        from ...syntax import Notation

        return Notation(dict(self.symbols), dict(self.aliases))


class Milestone(NamedTuple):
    statement: str
    points: float


class Earlier(NamedTuple):
    """A part whose result may be used."""

    id: str
    claim: str
    premises: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    """It has an `answer`, or a `claim` to prove, or neither if it is asked in words."""

    id: str
    points: float
    credit: Credit
    question: str = ""
    given: tuple[str, ...] = ()
    answer: str = ""
    accept: tuple[str, ...] = ()
    tolerance: float | None = None
    check: str = ""
    claim: str = ""
    allowed: tuple[str, ...] | None = None
    solution: str = ""
    column: str = ""
    solved: bool | None = None  # whether an answer must be; by default, if the key is, for a symbol
    deterministic: tuple[str, ...] = ()  # the policies that are
    uses: tuple[Earlier, ...] = ()
    milestones: tuple[Milestone, ...] = ()
    letters: Letters = Letters()  # noqa: RUF009 - it is a tuple
    formula: bool = False  # it has an answer, which a students' file leaves out

    @property
    def premises(self) -> tuple[str, ...]:
        """Its givens, and that each of those policies gives every action the weight 0 or 1."""
        weights = (rf"{policy}(a \mid s)" for policy in self.deterministic)
        return (*self.given, *(rf"\forall s, a: {x} \cdot {x} = {x}" for x in weights))

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.answer, *self.accept) if self.answer else ()


@dataclass(frozen=True)
class Homework:
    title: str
    instructions: str
    problems: tuple[Problem, ...]
    source: str

    @property
    def points(self) -> float:
        return sum(problem.points for problem in self.problems)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


class _Table:
    """A table of the file. Its complaints say where it is."""

    def __init__(self, fields: Any, place: str) -> None:
        self.place = place
        if not isinstance(fields, dict):
            raise self.error("it must be a table")
        self.fields = {name.lower(): value for name, value in fields.items()}
        if len(self.fields) < len(fields):
            raise self.error("a field is there twice, in two letter cases")

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.place}: {message}")

    def only(self, known: Collection[str]) -> None:
        for name in self.fields:
            if name not in known:
                raise self.error(f'there is no field "{name}" here, only {listed([*known])}')

    def _text(self, name: str, value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.error(f'"{name}" must be text in quotes')
        # Within double quotes, TOML takes the start of \frac, \beta, \rho or \tau for an escape.
        if re.search(r"[\b\f\r]|\S.*\t[a-z]" if name in ("question", "solution", "instructions")
                     else r"[\b\f\r]|\t[a-z]", str(value)):  # fmt: skip
            raise self.error(f'"{name}" holds a control character: {_QUOTES}')
        return str(value).strip()

    def text(self, name: str) -> str:
        return self._text(name, self.fields.get(name, ""))

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.fields.get(name, [])
        parts = value if isinstance(value, list) else [value]
        return tuple(filter(None, (self._text(name, part) for part in parts)))

    def number(self, name: str) -> float:
        if not _is_number(self.fields.get(name)):
            raise self.error(f'it needs "{name}", a number from 0 up, without quotes')
        return self.fields[name]

    def switch(self, name: str) -> bool | None:
        value = self.fields.get(name)
        if value is not None and not isinstance(value, bool):
            raise self.error(f'"{name}" must be true or false, without quotes')
        return value

    def credit(self, inherited: Credit) -> Credit:
        table = _Table(self.fields.get("credit", {}), f"{self.place}, credit")
        table.only(CREDIT)
        for verdict, share in table.fields.items():
            if share != "review" and not (_is_number(share) and share <= 1):
                raise table.error(f'"{verdict}" must be a share from 0 to 1, or "review"')
        return {**inherited, **{v: None if s == "review" else s for v, s in table.fields.items()}}


def _policies(table: _Table, inherited: tuple[str, ...]) -> tuple[str, ...]:
    value = table.fields.get("deterministic")
    if value is None or isinstance(value, bool):
        return inherited if value is None else (r"\pi",) * value
    if not all(map(_POLICY.fullmatch, names := table.texts("deterministic"))):
        raise table.error(
            r""""deterministic" must be true, or a list of policies such as ['\pi']"""
        )
    return names


def _letters(top: _Table) -> Letters:
    if "notation" not in top.fields:
        return Letters()
    from ...syntax.notation_file import notation_in

    table = _Table(top.fields["notation"], f"{top.place}, notation")
    table.only(Letters._fields)
    try:
        notation = notation_in(table.fields)
    except ValueError as error:
        raise table.error(str(error)) from None
    return Letters(tuple(notation.symbols.items()), tuple(notation.aliases.items()))


def _milestones(table: _Table) -> Iterator[Milestone]:
    entries = table.fields.get("milestones", [])
    for fields in entries if isinstance(entries, list) else [entries]:
        own = _Table(fields, f"{table.place}, milestones")
        own.only(Milestone._fields)
        if not own.text("statement"):
            raise own.error('each needs a "statement"')
        yield Milestone(own.text("statement"), own.number("points"))


def _uses(table: _Table, earlier: Sequence[Problem]) -> Iterator[Earlier]:
    """Only a claim can be used: the answer to a question would give its key away."""
    claims = {label_of(problem.id): problem for problem in earlier if problem.claim}
    names = table.texts("uses")
    for name in [x.id for x in claims.values()] if names == ("earlier",) else names:
        if (used := claims.get(label_of(name))) is None:
            raise table.error(f'"uses" names {name}, which is no earlier problem with a "claim"')
        yield Earlier(used.id, used.claim, used.premises)


def _problem(table: _Table, file: str, shared: Problem, earlier: Sequence[Problem]) -> Problem:
    """`shared` has what the top of the file says of all problems."""
    name = table.text("id")
    if not label_of(name):
        raise table.error('it needs an "id" with a letter or digit, such as "1a"')
    table.place = f"{file}, problem {name}"
    kinds = [kind for kind in _FIELDS_WITH if kind in table.fields]
    if len(kinds) > 1:
        raise table.error('it may have an "answer" or a "claim", but not both')
    if kinds and not table.text(kinds[0]):
        raise table.error(f'"{kinds[0]}" is empty')
    further = _FIELDS_WITH[kinds[0]] if kinds else ("formula",) * shared.formula
    table.only([*_FIELDS, *_FIELDS_WITH, *further])
    milestones = tuple(_milestones(table))
    if sum(milestone.points for milestone in milestones) > table.number("points") + 1e-9:
        raise table.error("its milestones have more points than it has")
    tolerance = table.number("tolerance") if "tolerance" in table.fields else None
    if tolerance is not None and tolerance >= 1:
        raise table.error('"tolerance" is relative and below 1: write 0.02 for 2%')
    if table.text("check") and PLACEHOLDER not in table.text("check"):
        raise table.error(f'"check" must hold the word {PLACEHOLDER}, which stands for the answer')
    return Problem(
        name,
        table.number("points"),
        table.credit(shared.credit),
        question=table.text("question"),
        given=shared.given + table.texts("given"),
        answer=table.text("answer"),
        accept=table.texts("accept"),
        tolerance=tolerance or None,
        check=table.text("check"),
        claim=table.text("claim"),
        allowed=table.texts("allowed") if "allowed" in table.fields else None,
        solution=table.text("solution"),
        column=table.text("column"),
        solved=table.switch("solved"),
        deterministic=_policies(table, shared.deterministic),
        uses=tuple(_uses(table, earlier)),
        milestones=milestones,
        letters=shared.letters,
        formula=bool(table.switch("formula")),
    )


def read_homework(file: str | os.PathLike[str], *, for_students: bool = False) -> Homework:
    """`for_students`, the file need have no key."""
    try:
        with reading(file):
            source = Path(file).read_text("utf-8-sig")
            top = _Table(tomllib.loads(source), str(file))
    except tomllib.TOMLDecodeError as error:
        hint = f"; {_QUOTES}" if re.search("escape|hex", str(error)) else ""
        if not hint and "\N{NO-BREAK SPACE}" in source:
            hint = "; it has no-break spaces, as pasted text may: retype those outside quotes"
        raise UsageError(f"{file} is not TOML: {error}{hint}") from error
    if top.text("format") != str(FORMAT):
        raise top.error(f'this version of derive reads files that start with "format = {FORMAT}"')
    top.only(_TOP_FIELDS)
    tables = top.fields.get("problem")
    if not isinstance(tables, list) or not tables:
        raise top.error("it needs a [[problem]] table for each problem")
    if top.switch("student") and not for_students:
        raise top.error("this is the students' file, which has no key: give the staff's own")
    shared = Problem(
        "", 0, top.credit(CREDIT), given=top.texts("given"), deterministic=_policies(top, ()),
        letters=_letters(top), formula=bool(top.switch("student")),
    )  # fmt: skip
    problems: dict[tuple[str, ...], Problem] = {}
    for number, fields in enumerate(tables, start=1):
        table = _Table(fields, f"{file}, [[problem]] number {number}")
        problem = _problem(table, str(file), shared, [*problems.values()])
        other = problems.setdefault(label_of(problem.id), problem)
        if other is not problem:
            raise table.error(f'its id cannot be told from that of the earlier "{other.id}"')
    title = top.text("title") or "Homework"
    return Homework(title, top.text("instructions"), tuple(problems.values()), source)
