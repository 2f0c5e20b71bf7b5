"""A proof's relations as terms, each with the part that the words around it give it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Literal

from ...documents import Formula as Written
from ...documents import Prose, Relation, split
from ...judge.explanation import formula
from ...syntax import ReadError, Reading, Scope
from ...terms import BOOL, SortError, Term, Var, ops, substitute
from ...terms.analysis import EULER
from ...verdicts.verdict import Printed
from ..struck_out import STRUCK_OUT
from .asides import Around, standing, words_around

Role = Literal["step", "definition", "supposition", "aside", "heading", "goal", "unreadable"]
UNASSERTED = ("supposition", "aside", "heading")
MOST_STEPS = 200


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_NAMING = _words(r"let|put|set|setting|define|defining|write|writing|denote|take|taking|with|where")
_SUPPOSING = _words(
    r"suppose|supposing|assume|assuming|if|case|when|whenever|unless|provided|wlog|such that"
    r"|(?:for(?: (?:all|any|every|each))?|let|fix|choose|pick|take|with|at|satisfying)(?=\s*$)"
)
_CONCLUDING = _words(r"then|so|hence|thus|therefore|gives?|get|have|obtain|yields?|follows")
_AIMING = _words(
    r"(?:to|will|shall|must|we|us|now|first|next) (?:show|prove|establish|verify|check)|goal|aim"
    r"|(?:we|i) (?:claim|want|need)|(?:the )?claim(?: is| says|:|\.|(?=\s*$))|suffices|enough"
)
_ANNOUNCING = _words(
    r"claim|theorem|lemma|proposition|statement|problem|exercise|question|task|show|prove|wts|rtp"
)
_CLOSING = _words(r"prove[sd]|shown|shows|get|obtain|gives|hence|thus|therefore|so|which|this")
_DENYING = _words(r"not|cannot|false|never|tempting|fails?|n't")
_REASON = _words(r"since|because|as|where|using|used?|uses|by|from|recall(?:ing)?|due")
_INDIRECT = re.compile(r"induct|contradict|\bcases\b|\bcase (1|one|i)\b|\botherwise\b", re.I)
_BACKWARD = _words(r"equivalent(?:ly)?|iff|if and only if|suffices|enough|same as|reversible")
_MIRRORED = _words(r"similarly|likewise|symmetr\w+|same (?:\w+ )?(?:argument|way|reasoning|steps)"
                   r"|swap\w*|exchang\w+|interchang\w+|analogous\w*|roles")  # fmt: skip
_CHOOSING = _words(
    r"attain\w*|achiev\w+|maximi[sz]\w+|minimi[sz]\w+|argmax|greedy|choose|chosen|pick|exists?"
    r"|some|such that|(?:let|where|at which)\b.*\b(?:be|is|denote)"
)
_NARROWING = _words(
    r"wlog|without loss|cases?|otherwise|contradiction|induct\w+"
    r"|(?:suppose|assume)(?!.*(?:hypothes|assumption|given|premise))"
)
_PLUGGING = _words(r"plug\w*|substitut\w+|insert\w*|set|setting|put|putting|take|taking")
_MOVES = _words(
    r"\w{2,}ing|by|since|because|from|with|claim\w*|result|statement|lemma|theorem|bound|inequality"
    r"|follows?|proves?|proof|gives?|yields?|get|obtain|take|apply|use|divide|multiply|add|subtract"
    r"|sum|move|solve|rearrange|combine|substitute|plug|insert|cancel|collect|simplify|expand|factor"
    r"|iterate|repeat|unroll|swap|let|set|put|invert|square|exponentiate|maximi[sz]e|max\w*|sup\w*"
    r"|norms?|limit|logs?|symmetr\w+|similar\w*|likewise|same|arbitrary|all|every|any|each|both"
    r"|rest|remain\w*|algebra\w*|equivalent\w*|impl\w+|suffices|enough|finish\w*|complet\w+"
)
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)")
_NAME = re.compile(
    r"(?:\\(?:hat|bar|tilde) ?)?\{?\\?[^\W\d_]+\}?(?:[_^](?:\\?[^\W_]+|\*|\{[^{}]*\})|')*"
)
_GENERIC_SORTS = (r"\mathbb{R}", r"\mathbb{R}^{|S||A|}", r"\mathbb{R}^{|S|}")


@dataclass(eq=False)
class Step:
    """The proof's own names are written out in `readings`, the first of which is the usual one."""

    relation: Relation
    role: Role
    shown: Printed
    readings: list[Reading] = field(default_factory=list)
    problem: str = ""
    certain: bool = True  # whether it is surely asserted as it was read, and so may be condemned
    chosen: bool = False  # the words before it may have picked particular states or policies
    mirrored: bool = False  # it is said to follow as an earlier line did
    announced: bool = False  # the words around it may make it the statement of the problem
    reason: bool = False  # it is offered in support of the formula before it

    @property
    def term(self) -> Term:
        return self.readings[0].term

    @property
    def line(self) -> int:
        return self.relation.place.line


@dataclass(frozen=True)
class Proof:
    steps: list[Step]
    backward: bool  # it works from the claim, by steps that it says can be reversed
    indirect: bool  # by induction, cases or contradiction
    ends_in_a_move: bool  # its closing words may do something, as "take logs" does


def _supposes(clause: str, term: Term) -> bool:
    if term.op is ops.EQ and isinstance(term.args[0], Var) and _PLUGGING.search(clause):
        return True
    return bool(_SUPPOSING.search(clause)) and not _BACKWARD.search(clause)


class _Reader:
    def __init__(self, scope: Scope, taken: frozenset[Var]) -> None:
        self.scope, self.taken = scope.copy(), set(taken)
        self.names: dict[Var, Term] = {}
        self.chosen = self.narrowed = False

    def step(self, relation: Relation, lead: str, sentence: str, around: Around) -> Step | None:
        """`lead` is the part of the `sentence` since its last formula with a sign."""
        step = Step(relation, "step", Printed(relation.text, relation.text))
        clause = _CONCLUDING.split(lead)[-1]
        try:
            if self._defines(step, lead):
                return step
            if relation.sign == r"\in" and self._declares(relation):
                return None
            self._read(step)
        except (ReadError, SortError) as error:
            step.role, step.problem = "unreadable", getattr(error, "message", str(error))
            return step
        if _AIMING.search(_CLOSING.split(lead)[-1]) and not _BACKWARD.search(lead):
            step.role = "goal"
        elif relation.previous is None and _supposes(clause, step.term):
            step.role = "supposition"
        else:
            step.role = standing(relation, step.term, around)
        step.certain &= relation.certain and not self.narrowed and not _DENYING.search(clause[-24:])
        step.chosen, step.mirrored = self.chosen, bool(_MIRRORED.search(sentence))
        step.announced = bool(_ANNOUNCING.search(lead) or around.opens_a_proof)
        self.taken |= step.term.free
        return step

    def _defines(self, step: Step, lead: str) -> bool:
        relation = step.relation
        sides = [(relation.left, relation.right), (relation.right, relation.left)]
        for name, value in {"=": sides, ":=": sides[:1], "=:": sides[1:]}.get(relation.sign, []):
            if not _NAME.fullmatch(name):
                continue
            asked = relation.sign != "=" or (name == relation.left and _NAMING.search(lead))
            with suppress(ReadError):
                known = self.scope.read(name)
                if not (asked and isinstance(known, Var) and known not in self.taken):
                    continue
            scope = self.scope.copy()
            try:
                *implied, fact = scope.add(f"{name} := {value}")
            except ReadError:
                if asked:
                    raise
                continue  # e^{x} only looks like a name
            variable = fact.args[0]
            if fact.op is not ops.EQ or not isinstance(variable, Var) or variable in self.taken:
                raise ReadError(f"{name} cannot be given a meaning here")
            self.scope, self.names[variable] = scope, substitute(fact.args[1], self.names)
            self.taken |= fact.free
            step.role, step.shown = "definition", formula(fact)
            step.readings = [self._written_out(Reading(fact, tuple(implied)))]
            return True
        return False

    def _declares(self, relation: Relation) -> bool:
        """As "fix s ∈ S" and "for any x ∈ ℝ" do, which state nothing."""
        if re.fullmatch(r"(?:\\mathcal|\\times|[SA{} ])+", relation.right):
            return True
        with suppress(ReadError):
            scope = self.scope.copy()
            if not scope.add(relation.text) and self.taken.isdisjoint(
                set(scope.variables) - set(self.scope.variables)
            ):
                self.scope = scope
                return True
        return False

    def _read(self, step: Step) -> None:
        relation = step.relation
        written = f"{relation.left} {relation.sign.strip(':')} {relation.right}"
        try:
            readings = self.scope.readings(written)
        except ReadError as error:
            readings, step.certain = self._as_general_rule(written, error), False
        if readings[0].term.sort != BOOL:
            raise ReadError("it is not a statement")
        guards: list[Term] = []
        for part in relation.quantifier.split(","):
            if re.search(r"\\(?:[lg]eq?|neq?)\b|[<>=]", part):
                guards.append(self.scope.read(part))
        step.shown = formula(readings[0].term)
        step.readings = [self._written_out(Reading(t, (*more, *guards))) for t, more, _ in readings]

    def _as_general_rule(self, written: str, error: ReadError) -> list[Reading]:
        """A quoted rule such as log x ≤ x - 1 has letters of its own."""
        for sort in _GENERIC_SORTS:
            scope, last = self.scope.copy(), error
            for _ in range(4):
                if "is not declared" not in last.message:
                    break
                try:
                    scope.add(rf"{written[last.start : last.end]} \in {sort}")
                    return scope.readings(written)
                except ReadError as further:
                    last = further
        raise error

    def _written_out(self, reading: Reading) -> Reading:
        term, *implied = (substitute(part, self.names) for part in (reading.term, *reading.implied))
        return Reading(term, tuple(implied))

    def steps(self, pieces: list[Prose | Written]) -> Iterator[Step]:
        lead = sentence = ""
        follows = False  # whether a formula with a sign stands earlier in this sentence
        for at, piece in enumerate(pieces):
            if isinstance(piece, Prose) or not piece.relations:
                words = piece.text if isinstance(piece, Prose) else "□"
                # The full stop after a display is often left out.
                if follows and words[:1].isupper():
                    words = f". {words}"
                *ended, last = _SENTENCE_END.split(words)
                whole = f"{sentence} {words}"
                self.chosen |= bool(_CHOOSING.search(whole))
                # A supposition made only in words is one that no counterexample takes account of.
                self.narrowed |= bool(ended and not follows and _NARROWING.search(whole))
                self.narrowed |= bool(re.search("wlog|without loss|otherwise", whole, re.I))
                if ended:
                    lead, sentence, follows = (
                        "" if last.strip() else ended[-1][-8:] + ".",
                        "",
                        False,
                    )
                lead, sentence = f"{lead} {last}", f"{sentence} {last}"
                continue
            reason = follows and bool(_REASON.search(lead)) and not _CONCLUDING.search(lead)
            around = words_around(piece, pieces[:at], pieces[at + 1 :])
            for relation in piece.relations:
                words = relation.remark if relation.aside else lead
                words = re.sub(r"\b(if|for|when)\b.*", r"\1", words) if relation.aside else words
                if step := self.step(relation, words, sentence, around):
                    step.reason = reason or relation.aside or relation.arrow == "because"
                    yield step
            follows = not piece.ends_sentence
            carried = follows and not piece.display and _SUPPOSING.search(lead)
            lead, sentence = lead if carried else "", sentence if follows else ""


def _perhaps_named(pieces: list[Prose | Written], scope: Scope, taken: frozenset[Var]) -> set[Term]:
    """The letters, other than the problem's, to which words or an equation may give a meaning."""
    formulas = [piece for piece in pieces if isinstance(piece, Written)]
    equations = [r for each in formulas for r in each.relations if "=" in r.sign]
    texts = [*(f.latex for f in formulas), *(side for r in equations for side in (r.left, r.right))]
    letters = set()
    for name in filter(_NAME.fullmatch, {text.strip(" .,") for text in texts}):
        with suppress(ReadError):
            letters.add(scope.read(name))
    own = {v for v in letters if isinstance(v, Var) and not v.sort.is_index and v not in taken}
    return own | (letters & {EULER()})


def read_proof(text: str, scope: Scope, taken: frozenset[Var]) -> Proof:
    """`taken` are the symbols of the problem, which the proof cannot redefine."""
    if STRUCK_OUT.search(text):
        raise ReadError("some of it is struck out")
    # In a proof, a percent sign after a number is no comment.
    text = re.sub(r"(?<=\d)%", r"\\%", text.removeprefix("\ufeff"))
    pieces = [piece for piece in split(text) if isinstance(piece, Prose | Written)]
    relations = [r for piece in pieces if isinstance(piece, Written) for r in piece.relations]
    if len(relations) > MOST_STEPS:
        raise ReadError(f"a proof may have at most {MOST_STEPS} relations")
    prose = " ".join(piece.text for piece in pieces if isinstance(piece, Prose))
    steps, named = list(_Reader(scope, taken).steps(pieces)), _perhaps_named(pieces, scope, taken)
    for step in steps:
        step.certain &= not step.readings or named.isdisjoint(step.term.subterms())
    return Proof(
        steps,
        bool(_BACKWARD.search(prose)) or any(relation.arrow == "iff" for relation in relations),
        bool(_INDIRECT.search(prose)),
        _ends_in_a_move(pieces),
    )


def _ends_in_a_move(pieces: list[Prose | Written]) -> bool:
    after = takewhile(lambda piece: isinstance(piece, Prose) or not piece.relations, pieces[::-1])
    return any(isinstance(piece, Prose) and _MOVES.search(piece.text) for piece in after)


def in_order_of_use(steps: list[Step]) -> list[Step]:
    """Each reason goes before the chain that it is given for, unless that is not asserted."""
    ordered: list[Step] = []
    start = 0
    for _, links in groupby(steps, key=lambda step: id(step.relation.chain[0])):
        chain = list(links)
        if chain[0].reason:
            ordered[start:start] = chain
            start += len(chain)
        else:
            start = len(ordered) + len(chain) * (chain[0].role in UNASSERTED)
            ordered += chain
    return ordered
