"""A proof's relations as terms. The problem fixes what the standard symbols mean."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ....documents import Piece, Place, Prose, split
from ....documents.conventions import SIGNS, Conventions, conventions_of, tree_of
from ....documents.definitions import defined_by, parameters, written_out
from ....documents.interpreting import Interpreter
from ....documents.lines import DETERMINED, OPERATORS, Line, closed, uses
from ....documents.reading import DocumentReader
from ....documents.vocabulary import Vocabulary
from ....syntax import ReadError
from ....syntax.informal import Tree, Understanding, spelled
from ....syntax.informal.trees import substituted
from ....terms import BOOL, INTEGER, SortError, Term, Var, mdp, ops, substitute
from .exercise import Exercise
from .form_words import is_english
from .habits import Habits


class _Vocabulary(Vocabulary):
    def __init__(self, conventions: Conventions, exercise: Exercise) -> None:
        super().__init__(conventions, exercise.scope.notation)
        claim = exercise.statement.claim
        self.scope, self.own = exercise.scope.copy(), set()
        self.habits = Habits(
            self.usage, uses(claim, [mdp.BELLMAN_POLICY_V]) and mdp.pi in claim.free
        )
        self.loose = False  # whether a habit has left more than one reading
        self.takes_actions = False

    def read(self, left: Tree, sign: str, right: Tree, written: str = "") -> list[Understanding]:
        """As the problem itself was read, if that can be."""
        self.takes_actions |= any(map(self.habits.takes_actions, (left, right)))
        lefts, rights = self.habits.meanings(left), self.habits.meanings(right)
        if not (lefts or rights):
            return self.as_declared(written) or super().read(left, sign, right)
        self.loose |= bool(lefts[1:] or rights[1:])
        pairs = sorted(
            product(enumerate(lefts or [left]), enumerate(rights or [right])),
            key=lambda pair: pair[0][0] != pair[1][0],
        )
        found = [x for (_, a), (_, b) in pairs for x in Vocabulary.read(self, a, sign, b)]
        averages = any(x.value == "expectation" for side in (left, right) for x in side.walk())
        if averages and self.habits.guessing:
            found = [replace(x, guesses=(*x.guesses, "the law is not named")) for x in found]
        return list({each.term: each for each in found}.values())

    def as_declared(self, written: str) -> list[Understanding]:
        with suppress(ReadError):
            readings = self.scope.readings(written) if written else []
            return [Understanding(x.term, x.implied) for x in readings if x.term.sort == BOOL]
        return []


class _Interpreter(Interpreter):
    """Nothing is taken on trust but the definition of a symbol that is new."""

    vocabulary: _Vocabulary
    taken: set[Var]  # the problem's symbols, and those that a line has used
    names: dict[Var, Term]

    def relation(self, line: Line, left: str, sign: str, right: str, marked: bool) -> None:
        opens = line.chain == line.number and SIGNS[sign] == "eq"
        first, second = (tree_of(side, self.vocabulary.notation) for side in (left, right))
        if opens and first and second and self.names_action(line, first, second):
            return
        if not (opens and first and self._names(line, first, left, right, sign)):
            self.accept(line, self._understood(line, left, sign, right))
            if opens:
                self._may_define(line)
        line.readings = [self._written_out(reading) for reading in line.readings]
        self.taken |= line.term.free

    def in_words(self, line: Line, found: list[Understanding]) -> None:
        self.accept(line, [self._written_out(reading) for reading in found])
        self.taken |= line.term.free

    def _understood(self, line: Line, left: str, sign: str, right: str) -> list[Understanding]:
        written = f"{left} {sign.lstrip(':')} {right}"
        try:
            sides = [self.vocabulary.tree(left), self.vocabulary.tree(right)]
        except ReadError:
            if found := self.vocabulary.as_declared(written):
                return found
            raise
        if self.action and self.action[2] == line.setting.paragraph:
            sides, written = [substituted(side, *self.action[:2]) for side in sides], ""
        found = self.vocabulary.read(sides[0], SIGNS[sign], sides[1], written)
        if unread := found[0].unread:
            raise ReadError(found[0].misfit or f"{spelled(unread)} is not understood")
        return found

    def _is_free(self, line: Line, variable: Var, sign: str = "") -> bool:
        again = variable in self.defined_here and (sign == ":=" or line.setting.cue == "named")
        return again or not (variable in self.taken | DETERMINED or variable.sort.is_index)

    @property
    def defined_here(self) -> set[Var]:
        return {variable for variable, position in self.defined if position is None}

    def _names(self, line: Line, tree: Tree, name: str, value: str, sign: str) -> bool:
        """Whether it gives a plain name a meaning, which may be of another sort than usual."""
        scope = self.vocabulary.scope.copy()
        if (
            tree.kind != "name"
            or self.usage.role(tree)
            or any(map(self.usage.is_count, tree.scripts))
        ):
            return False
        if self.usage.is_count(tree) and re.fullmatch(r"[\w +-]+", value):
            return False  # a case, such as m = 0
        with suppress(ReadError):
            known = scope.read(name)
            asked = sign == ":=" or line.setting.cue == "named"
            if not (isinstance(known, Var) and self._is_free(line, known, sign)):
                return False
            if known.sort == INTEGER or (known.sort.is_scalar and not asked and line.alone):
                return False
        try:
            *implied, fact = scope.add(f"{name} := {value}")
        except (ReadError, ValueError):
            return False
        variable = fact.args[0]
        if fact.op is not ops.EQ or not isinstance(variable, Var) or variable in fact.args[1].free:
            return False
        if not self._is_free(line, variable, sign):
            return False
        self.vocabulary.scope, line.readings = scope, [Understanding(fact, tuple(implied))]
        self._define(line, variable, None, fact.args[1])
        return True

    def _may_define(self, line: Line) -> None:
        """A function by its values, or a sequence by its first term and its recurrence."""
        defined, reading = defined_by(line.term), line.readings[0]
        if defined is None or reading.opaque or line.readings[1:]:
            return
        variable, body = defined.variable, defined.body
        general = parameters(defined, reading, set())
        if variable.sort == INTEGER or any(
            v.sort.is_index for v in body.free - general - self.taken
        ):
            return
        if meaning := self._is_free(line, variable) and written_out(defined, general):
            self._define(line, variable, None, meaning)
        elif variable.sort.is_sequence and line.setting.cue != "concluded":
            earlier = {position for each, position in self.defined if each == variable}
            place = defined.position if defined.position is not None else ops.TRUE()
            steps_on = defined.position is not None or defined.arguments[0].op is ops.ADD
            first = defined.position is None or (
                defined.position == 0 and variable not in body.free
            )
            if (
                steps_on
                and first
                and (earlier or self._is_free(line, variable))
                and (
                    not earlier & {None, place}
                    and variable(defined.arguments[0]) not in body.subterms()
                )
            ):
                self.defined[variable, place], line.role = line, "definition"
                line.meaning = substitute(closed(reading, general, from_zero=True), self.names)

    def _define(self, line: Line, variable: Var, position: Term | None, meaning: Term) -> None:
        self.defined[variable, position], line.role, line.defines = line, "definition", variable
        self.names[variable] = substitute(meaning, self.names)
        self.taken.add(variable)
        with suppress(ReadError):
            self.vocabulary.scope.declare(variable)

    def _written_out(self, reading: Understanding) -> Understanding:
        with suppress(SortError):
            term, *implied = (substitute(x, self.names) for x in (reading.term, *reading.implied))
            unknowns = reading.unknowns - self.names.keys()
            return replace(reading, term=term, implied=tuple(implied), unknowns=unknowns)
        return reading


class ProofReader(DocumentReader):
    """Comments have no say in a proof: `derive: given` would let a student assume anything."""

    vocabulary: _Vocabulary
    meaning: _Interpreter

    def __init__(self, pieces: Sequence[Piece], exercise: Exercise) -> None:
        notation = exercise.scope.notation
        problem = split(" ".join(f"${text}$" for text in exercise.texts))
        if uses(exercise.statement.claim, OPERATORS):  # so that another letter for it is known
            problem.append(Prose("the Bellman operator", Place("", 1, 1)))
        conventions = conventions_of([*problem, *pieces], notation)
        conventions.usage.chain, conventions.usage.estimates = False, True
        english = is_english(" ".join(x.text for x in pieces if isinstance(x, Prose)))
        super().__init__(pieces, replace(conventions, english=english), notation, ())
        self.vocabulary = _Vocabulary(conventions, exercise)
        self.meaning = meaning = _Interpreter(self.vocabulary, self.outline, self.next_link)
        meaning.taken, meaning.names = set(exercise.stated.free), dict(exercise.names)

    def structure(self, piece: object) -> None:
        """Nor does a block end the life of a name."""

    def directive(self, directive: object) -> None:
        pass
