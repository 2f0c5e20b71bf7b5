"""What a relation does: it defines, declares, supposes or claims."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..syntax import Name, ReadError
from ..syntax.informal import Tree, Understanding, spelled
from ..syntax.informal.trees import bound_by, items, substituted
from ..syntax.offsets import POWERS
from ..terms import INTEGER, Num, Term, Var, mdp, ops
from ..terms.build import conjuncts, eq
from ..terms.standard import RANGES, STANDARD, R_max
from .conventions import SIGNS, tree_of
from .cues import words
from .definitions import (
    Defined,
    defined_by,
    is_foreign,
    is_identity,
    parameters,
    standard_on_left,
    written_out,
)
from .lines import DETERMINED, MODEL, Line, closed, counters, indices, tolerances, uses
from .outline import Outline
from .roles import generalise, role_of
from .source.pieces import Relation
from .vocabulary import Vocabulary

_GENERIC = {*"VQvqfuwg", "pi", "s", "a"}  # letters that each result uses afresh
_ONCE = words(r"(?:for|at|in|after) some (?:\$[a-z]\$|iteration|step|round|point|time)")
_RECALLED = 200  # lines
_COINS = words(r"defin\w+|denot\w+")
_REWARD = mdp.r(mdp.s, mdp.a)
_USUAL_RANGES = {fact for within in RANGES.values() for fact in within} | {
    *(_REWARD >= 0, _REWARD <= 1, R_max >= _REWARD, mdp.gamma >= 0),
    *(ops.LE(0, mdp.gamma), ops.LT(0, mdp.gamma)),
}


def _says_the_same(first: Term, second: Term) -> bool:
    if not (first.op is second.op is ops.EQ and first.args[0] == second.args[0]):
        return first == second
    return first.args[1].sort == second.args[1].sort and is_identity(
        eq(first.args[1], second.args[1])
    )


def _has_arrays(term: Term) -> bool:
    sorts = (v.sort.codomain if v.sort.is_sequence else v.sort for v in term.free)
    return not all(sort.is_scalar for sort in sorts)


def _counted_on(left: Term, right: Term) -> Iterator[Term]:
    """In x_2 ≤ … ≤ x_n, and in x_n ≥ … ≥ x_2, that n is at least 2."""
    first, last = (right, left) if isinstance(right, Num) else (left, right)
    if isinstance(first, Num) and first.sort == last.sort == INTEGER:
        yield from [last >= first] * bool(last.free and not last.loose)
    elif any(x.op in POWERS and x.args[0] == y for x, y in ((left, right), (right, left))):
        yield from _counted_on(Num(1), max(left, right, key=lambda x: x.depth).args[1])
    elif left.op is right.op and len(left.args) == len(right.args):
        for pair in zip(left.args, right.args, strict=True):
            yield from _counted_on(*pair)


class Interpreter:
    def __init__(
        self, vocabulary: Vocabulary, outline: Outline, next_link: Mapping[int, Relation]
    ) -> None:
        self.vocabulary, self.outline, self.next_link = vocabulary, outline, next_link
        self.usage = vocabulary.usage
        self.action: tuple[Tree, Tree, int] | None = None  # a name for π(s), and its paragraph
        self.defined: dict[tuple[Var, Term | None], Line] = {}
        self.introduced: set[str] = set()
        self.live: list[Line] = []  # lines of which no symbol has been redefined

    def relation(self, line: Line, left: str, sign: str, right: str, marked: bool) -> None:
        opens = (line.chain == line.number or sign == ":=") and not marked
        written = f"{left} {sign.lstrip(':')} {right}"
        try:
            sides = [self.vocabulary.tree(left), self.vocabulary.tree(right)]
        except ReadError:
            if not (found := self.vocabulary.as_declared(written)):
                raise
            return self.claim(line, self.accept(line, found))
        shown = [tree_of(side, self.vocabulary.notation) for side in (left, right)]
        first, second = (x or y for x, y in zip(shown, sides, strict=True))
        line.text = f"{spelled(first)} {sign} {spelled(second)}"
        line.sides = first, second
        if opens and SIGNS[sign] == "eq":
            if self.names_action(line, first, second):
                return None
            self.note_standard(line, sign, first, second)
        if self.action and self.action[2] == line.setting.paragraph:
            sides = [substituted(side, *self.action[:2]) for side in sides]
        found = self.vocabulary.read(sides[0], SIGNS[sign], sides[1], written)
        if unread := found[0].unread:
            raise ReadError(found[0].misfit or f"{spelled(unread)} is not understood")
        new = self.accept(line, found)
        if opens and uses(line.term, [mdp.GREEDY]) and second.kind == "operator":
            return self.greedy(line)
        if opens and second.matches("operator", "argmax", "argmin") and first.kind != "operator":
            self.declaration(line)  # it says nothing of any other point
            line.lasting = False
            return None
        if opens and self.attains(line):
            return self.greedy(line)
        if (
            sign == r"\in"
            and line.term.free & found[0].unknowns
            and second.kind != "operator"
            and "⟦" in str(line.term)
        ):
            line.role, line.restricted = "definition", True  # nothing is known of the set
            return None
        if opens and sign == r"\in" and (new or line.term.op is ops.TRUE):
            return self.declaration(line)
        if (
            opens
            and first.matches("group", "norm")
            and first.parts[0].kind == "name"
            and line.term.op is ops.EQ
            and line.term.args[0].free & found[0].unknowns
        ):
            line.role = "definition"  # of a norm, of which only the laws of all norms are used
            return None
        said = (x for x in self.live if x.role == "definition" and (x.lasting or x.defines))
        if any(_says_the_same(other.term, line.term) for other in said):
            line.role, line.fact, line.strongest = "definition", None, None  # it is said again
            return None
        defined = defined_by(line.term) if opens and not line.introduces else None
        defines = bool(defined and self.is_definition(line, defined, defined.variable in new, sign))
        if opens and SIGNS[sign] == "eq":
            self.vocabulary.note_random(first, second, defines)
        if defined and defines:
            return self.definition(line, defined)
        return self.claim(line, new, explicit=sign == ":=")

    def claim(self, line: Line, new: tuple[Var, ...], *, explicit: bool = False) -> None:
        line.role = role_of(line, new, self.next_link)
        # A bound by an ε of which nothing has been said can only say what ε is.
        if line.role == "claim" and line.alone and tolerances(line) - self.known(line):
            line.role = "hypothesis"
        bound = line.term.args[1] if line.term.op is ops.LE else line.term
        if line.role == "hypothesis" and bound.op is ops.APPLY and bound.args[0] in new:
            line.quantified |= {v.name for v in counters(bound)}  # it says what each ε_k is
        usual = set(conjuncts(line.term)) <= _USUAL_RANGES
        if usual and line.inline and line.alone:
            line.role = "definition"
        elif usual and line.role in ("claim", "goal"):
            line.role = "hypothesis"
        if line.introduces and explicit:
            line.role = "claim"  # it has to agree with the usual meaning
        if not (usual or (line.introduces and (explicit or line.setting.cue == "named"))):
            generalise(line, self.live[-10:])
            line.lasting |= line.role == "hypothesis" and self.outline.in_assumption

    def names_action(self, line: Line, left: Tree, right: Tree) -> bool:
        """After "let a = π(s)", the pair (s,a) is (s,π(s)) to the end of the paragraph."""
        taken = right.kind == "call" and self.usage.role(right) == mdp.A
        if not (taken and left.is_plain and self.usage.role(left) == mdp.A):
            return False
        self.action, line.role = (left, right, line.setting.paragraph), "definition"
        return True

    def note_standard(self, line: Line, sign: str, left: Tree, right: Tree) -> None:
        """The first formula for a standard symbol may give it another meaning."""
        own, kind = self.vocabulary.own, standard_on_left(self.usage, left)
        head = left.parts[0] if left.kind == "call" and kind != left.letter else left
        symbol = spelled(next(x for x in head.walk() if x.kind == "name")) if kind else ""
        explicit = sign == ":=" or (
            line.setting.cue == "named" and right.kind != "name" and symbol not in self.introduced
        )
        averages = any(x.matches("operator", "expectation") for x in right.walk())
        stated = (line.setting.cue != "supposed" or averages) and right.kind not in ("name", "call")
        if kind and kind not in own and (explicit or (stated and symbol not in self.introduced)):
            if is_foreign(self.usage, kind, right, "costs" in own):
                own |= {kind, *(self.usage.operators if kind == "values" else ())}
            elif kind not in ("G", "norm"):
                line.introduces = kind
        self.introduced.add(symbol)

    def attains(self, line: Line) -> bool:
        """`T^{π_k} V_k = T V_k`, where it is supposed, says what π_k is."""
        supposed = line.setting.cue not in ("concluded", "goal", "") and line.alone
        if line.term.op is not ops.EQ or not (supposed and counters(line.term)):
            return False
        own, best = line.term.args
        backups = own.op is best.op is ops.APPLY and own.args[1] == best.args[1]
        if not (
            backups and (own.args[0].op, best.args[0].op) == (mdp.BELLMAN_POLICY_V, mdp.BELLMAN_V)
        ):
            return False
        greed = mdp.GREEDY(own.args[0].args[-1], mdp.r + mdp.gamma * (mdp.P @ own.args[1]))
        line.readings = [replace(line.readings[0], term=greed & eq(own, best))]
        return True

    def known(self, line: Line) -> set[Var]:
        """The symbols that a given or an earlier line relates to others."""
        facts = [*line.givens.facts, *(other.term for other in self.live[-_RECALLED:])]
        defined = {variable for variable, _ in self.defined}
        return defined.union(*(fact.free for fact in facts if len(fact.free) > 1))

    def in_words(self, line: Line, found: list[Understanding]) -> None:
        self.accept(line, found)
        (self.greedy if uses(line.term, [mdp.GREEDY]) else self.declaration)(line)
        self.live += [line] * (line.fact is not None)

    def accept(self, line: Line, found: list[Understanding]) -> tuple[Var, ...]:
        new = self.vocabulary.accept(found[0])
        guards = tuple(self.guards(line))
        if line.resumes and found[0].term.op in ops.RELATIONS:
            guards += tuple(dict.fromkeys(_counted_on(*found[0].term.args)))
        line.readings = [replace(each, implied=each.implied + guards) for each in found]
        line.ranges = {
            v: within for v, within in found[0].ranges.items() if v not in line.givens.declared
        }
        return new

    def guards(self, line: Line) -> Iterator[Term]:
        r"""What the variables of `\forall k \ge 1` are said to meet."""
        written = (line.relation.quantifier if line.relation else "") or line.guard
        tree = tree_of(written, self.vocabulary.notation)
        line.restricted |= bool(written) and tree is None
        clauses = items(tree)
        line.quantified |= {x.value for x in bound_by(Tree("operator", "sum", below=tree))}
        if any(x.matches("constant", "dots") for x in clauses) and clauses[0].kind == "chain":
            clauses = (
                clauses[0]._replace(
                    parts=(clauses[0].parts[0], Tree("sign", "ge"), clauses[0].parts[2])
                ),
            )
        for clause in (x for x in clauses if x.kind == "chain"):
            try:
                guard = self.vocabulary.read_text(spelled(clause))[0]
            except ReadError:
                line.restricted = True
            else:
                whole = clause.parts[1].value == "in" and clause.parts[2].kind in (
                    "name",
                    "product",
                    "constant",
                    "call",
                )
                yield from () if whole and guard.unknowns else conjuncts(guard.term)

    def is_definition(self, line: Line, defined: Defined, new: bool, sign: str) -> bool:
        variable, value, cue = defined.variable, defined.body, line.setting.cue
        given = {v for fact in line.givens.facts for v in fact.free} | line.givens.declared
        if variable in given or variable in MODEL or (Name.of(variable.name).star and not new):
            return False
        if "⟦" in variable.name:
            return False
        if new or sign == ":=":
            return True
        if counters(value) and (variable in value.args[:1] or _ONCE.search(line.setting.before)):
            return False  # "suppose that π_{k+1} = π_k" is no recurrence
        earlier = self.defined.get((variable, defined.position))
        whole, start = self.defined.get((variable, None)), self.defined.get((variable, Num(0)))
        later = defined.position not in (None, Num(0))
        fixed = whole and (whole.meaning is not None or (later and start and not earlier))
        earlier = whole if fixed else earlier
        if earlier is None or earlier.ends <= line.number:
            plain = not variable.sort.is_sequence and variable.name.split("_")[0] in _GENERIC
            standard = STANDARD.get(variable.name) == variable and not variable.sort.is_sequence
            circular = variable in value.free and not variable.sort.is_sequence
            worked_out = (
                not line.inline
                and (cue == "concluded" or not line.alone)
                and not variable.sort.is_sequence
            )
            return (
                cue == "named"
                or (cue == "mentioned" and plain and not circular)
                or not (plain or standard or circular or worked_out)
            )
        elsewhere = earlier.spot.section != line.spot.section
        elsewhere |= earlier.spot.block not in (0, line.spot.block)
        # A formula in numbers alone gives the values of an example.
        worked = _has_arrays(earlier.term.args[1]) and not _has_arrays(value)
        strangers = value.free - earlier.term.free - DETERMINED - {v for v, _ in self.defined}
        anew = any(v.sort.is_array and v.sort != mdp.pi.sort for v in strangers)
        return line.alone and (
            cue == "named" or (elsewhere and not (line.inline or worked) and (anew or not cue))
        )

    def definition(self, line: Line, defined: Defined) -> None:
        variable, (left, right), found = defined.variable, line.term.args, line.readings[0]
        if right.op is ops.ADD and left in right.args:
            line.role, line.message = "skipped", "it is an assignment, not an equation"
            return
        earlier = self.defined.get((variable, defined.position))
        if earlier is not None:
            for other in self.live:
                kept = other.defines == variable and other is not earlier
                if variable in other.term.free and not kept:
                    other.ends = min(other.ends, line.number)
            self.live = [other for other in self.live if other.ends > line.number]
        self.defined[variable, defined.position] = line
        taken = {
            v
            for (v, _), other in self.defined.items()
            if other.ends > line.number and other.meaning is not None
        }
        # An index that was chosen nearby, such as a maximiser, is that one.
        near = (other for other in self.live[-10:] if other.assumed and other.spot == line.spot)
        taken.update(v for other in near if other.fact is not None for v in indices(other.fact))
        general = parameters(defined, found, taken)
        if line.setting.cue == "supposed" or variable in defined.body.free:
            general = {v for v in general if v.sort == INTEGER or v.sort.is_index}
        line.role, line.defines = "definition", variable
        line.fact = line.strongest = closed(found, general, from_zero=True)
        partial = line.restricted or any(not general.isdisjoint(x.free) for x in found.implied)
        line.meaning = None if partial else written_out(defined, general)
        generic = variable.name in _GENERIC or variable in STANDARD.values()
        coined = (
            variable.name in "fguw" and not line.spot.block and _COINS.search(line.setting.before)
        )
        line.lasting = variable.sort.is_sequence or not generic or bool(coined)
        # "c = 2" picks a value for the passage at hand.
        line.lasting &= not self.outline.in_proof and (
            bool(right.free) or not variable.sort.is_scalar
        )
        line.brief = variable in STANDARD.values() and not right.free and variable.sort.is_scalar

    def declaration(self, line: Line) -> None:
        line.role, line.lasting = "definition", not line.spot.block
        line.fact = line.strongest = line.term

    def greedy(self, line: Line) -> None:
        line.role = "definition"
        policy = next(part for part in line.term.subterms() if part.op is mdp.GREEDY).args[0]
        variable = min((v for v in policy.free if v.sort != INTEGER), key=str)
        if variable in RANGES and Name.of(variable.name).star:
            return
        for other in self.live:
            if other.defines == variable:
                other.ends = min(other.ends, line.number)
        line.defines = variable
        reading, running = line.readings[0], counters(policy)
        line.fact = closed(reading, running, from_zero=True)
        # The equation that may come with it follows from it, and would only hinder the search.
        greed = replace(reading, term=conjuncts(line.term)[0])
        line.strongest = closed(greed, running, from_zero=True)
        line.lasting = variable not in (mdp.pi, STANDARD["pi_prime"]) and not self.outline.in_proof
