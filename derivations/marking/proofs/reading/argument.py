"""The steps of a proof, each with the part that the words around it give it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from ....documents import Formula, Notice, Piece, Prose, Relation, split
from ....documents.cues import RELATION, Setting
from ....documents.lines import DETERMINED, Line
from ....syntax import Name, ReadError, Reading
from ....terms import INTEGER, Sort, Term, Var, mdp, ops, substitute
from ...struck_out import STRUCK_OUT
from . import form_words
from .exercise import Exercise
from .form_words import FORMS, Form
from .formulas import ProofReader
from .links import ARROWS, ELIDED, with_whole_links
from .own_letters import matched
from .plain_text import with_formulas_marked
from .steady_terms import with_constants_outside
from .steps import Argument, Move, Role, Step, compares_a_symbol

LONGEST_PROOF = 100_000  # characters
MOST_STEPS = 200
_MANY_WORDS = 60
_NOUNS = {
    mdp.S: r"state|pair|entry|coordinate|component|index|point|\$\(?s\b",
    mdp.A: r"action|pair|entry|coordinate|component|index|maximi[sz]er|\$(?:\(s,)?a\b",
    INTEGER: r"\$[kmntN]\$|iteration|step",
}
_SAY_NOTHING = (r"\sim", r"\mapsto", r"\subset", r"\subseteq", r"\notin", "∼", *ARROWS)
_AT_THE_END: tuple[Form, ...] = ("absurd",)  # of its sentence, which may go on to name the clash
_HIDDEN_SIGN = re.compile(r"(?<![_^{])(?:\\[lg]eq?(?:slant)?\b|[≤≥]|\s=\s)")


def _forms_in(text: str) -> list[Form]:
    return [form for form, pattern in FORMS.items() if pattern.search(text)]


def _forms_of(relation: Relation) -> list[Form]:
    """Those that a formula itself names: n → ∞, n → n + 1, or a reason beside it."""
    found: list[Form] = [
        form for form in _forms_in(relation.remark) if form not in ("case", "otherwise")
    ]
    if relation.sign in ARROWS and re.fullmatch(r"[a-z](?: ?- ?1)?", relation.left):
        found += ["limit"] if re.search("infty|∞", relation.right) else ["induction", "hypothesis"]
    return found + ["limit"] * (r"\lim" in relation.text) + ["reversal"] * (relation.arrow == "iff")


def _hides_a_relation(formula: Formula) -> bool:
    """As a bracket that is never closed does."""
    sides = [side for x in formula.relations for side in (x.left, x.right)] or [formula.latex]
    return any(
        _HIDDEN_SIGN.search(side) and sum(map(side.count, "([")) > sum(map(side.count, ")]"))
        for side in sides
    )


class _Tagger:
    def __init__(self, reader: ProofReader, exercise: Exercise) -> None:
        self.document, self.exercise = reader.read(), exercise
        self.english = self.document.conventions.english
        self.lines = {id(line.relation): line for line in self.document.lines if line.relation}
        self.formulas: dict[int, list[Formula]] = {}
        for at, setting in reader.settings.items():
            if isinstance(formula := self.document.pieces[at], Formula):
                self.formulas.setdefault(setting.sentence, []).append(formula)
        self.steps: dict[Line, Step] = {}
        self.last: Step | None = None
        self.chosen, self.narrowed = frozenset[Sort](), False

    def events(self) -> Iterator[Step | Move]:
        for sentence, _ in self.document.sentences:
            place = self.document.pieces[sentence.first].place
            everything = self.formulas.get(sentence.number, [])
            formulas = [formula for formula in everything if formula.relations]
            leads = [*sentence.text.split(RELATION), *[""] * len(formulas)][: len(formulas) + 1]
            named = [form for x in formulas for r in x.relations for form in _forms_of(r)]
            forms = frozenset([*_forms_in(sentence.text), *named])
            if "choice" in forms:
                self.chosen |= {x for x, noun in _NOUNS.items() if re.search(noun, sentence.text)}
            found: list[Step | Move] = [
                self._in_words(line, forms)
                for line in self.document.lines
                if line.relation is None and line.setting.sentence == sentence.number
            ]
            for lead, formula in zip(leads, [*formulas, None], strict=True):
                steps = list(self._formula(formula, lead, forms)) if formula else []
                moves = self._moves(lead + RELATION * bool(formula), steps, forms)
                moves += [x for r in (formula.relations if formula else ()) for x in _forms_of(r)]
                found += [Move(form, place, sentence.number, lead) for form in dict.fromkeys(moves)]
                found += steps
            found += [
                Move(x, place, sentence.number, sentence.text) for x in _AT_THE_END if x in forms
            ]
            for formula in filter(_hides_a_relation, everything):
                problem = "a bracket in it is never closed"
                found.append(
                    Step(formula.place, formula.latex, "unreadable", -1, -1, problem=problem)
                )
            yield from _in_order_of_use(found)

    def _moves(self, lead: str, steps: Sequence[Step], forms: frozenset[Form]) -> list[Form]:
        supposes = bool(steps) and steps[0].role in ("supposition", "tentative", "heading")
        moves = [form for form in _forms_in(lead) if form not in _AT_THE_END]
        if "wlog" in moves or ("otherwise" in moves and forms & {"symmetry", "likewise"}):
            moves = [form for form in moves if form not in ("symmetry", "otherwise")]
            moves += ["symmetry"] * ("wlog" not in moves)
        if forms & {"symmetry", "likewise"} and not supposes:
            moves = [form for form in moves if form != "case"]
        if supposes:
            moves = ["case" if x == "otherwise" else x for x in moves if x != "denial"]
        understood = {"hypothesis", "denial", "base", "joined", "otherwise"} & {*moves}
        if form_words.NARROWS.search(lead) and not (supposes or understood):
            self.narrowed |= not re.search(r"(?i)\b(?:since|as|because|is|are)\b.*tive\b", lead)
        usual = re.search(r"[VQ]\^\*\$.{0,30}optimal|\\pi\$ be a (?:\w+ )?policy\W*$", lead)
        self.narrowed |= bool(form_words.REDEFINES.search(lead)) and not usual
        for step in steps:
            step.certain &= not self.narrowed
        return moves

    def _step(self, line: Line, role: Role, forms: frozenset[Form]) -> Step:
        relation = line.relation
        written = relation.text if relation else line.text
        step = Step(line.place, written, role, line.setting.sentence, line.chain, forms=forms)
        step.readings = [Reading(x.term, x.implied) for x in line.readings]
        step.chosen, step.named = (
            self.chosen,
            line.setting.cue in ("named", "mentioned", "supposed"),
        )
        step.certain = all(x.is_sure for x in line.readings) and not line.restricted
        step.paragraph = line.setting.paragraph
        step.general = frozenset(
            v
            for v in (line.term.free if line.readings else ())
            if Name.of(v.name).base in line.quantified
            or line.setting.quantifies(v.name, "state" if v.sort == mdp.S else "(?!)")
        )
        self.steps[line] = step
        return step

    def _in_words(self, line: Line, forms: frozenset[Form]) -> Step:
        step = self._step(line, "tentative", forms)
        step.written, step.named = "", True
        return step

    def _formula(self, formula: Formula, lead: str, forms: frozenset[Form]) -> Iterator[Step]:
        for relation in formula.relations:
            line = self.lines.get(id(relation))
            if line is None or line.role in ("unreadable", "skipped"):
                if relation.sign not in _SAY_NOTHING:
                    problem = line.message if line else "a side or its sign is not understood"
                    self.narrowed |= line is None or line.setting.cue not in ("", "concluded")
                    yield Step(relation.place, relation.text, "unreadable", -1, -1, problem=problem)
            elif line.readings and line.term.op is not ops.TRUE:
                step = self._step(line, self._role(line, formula, lead, forms), forms)
                if line.role == "definition":
                    step.readings = [Reading(line.meaning, ())] if line.meaning is not None else []
                near = Setting(lead, line.setting.after.partition(RELATION)[0])
                step.certain &= relation.certain and not near.restricted
                step.is_a_proviso = bool(form_words.PROVISO.fullmatch(lead))
                beside = f"{line.setting.whole} {relation.remark}"
                step.explained = not (self.english and line.alone) or bool(
                    form_words.NAMED_IDEAS.search(beside)
                )
                step.elided = ELIDED in relation.remark
                follows = RELATION in line.setting.before and not form_words.CONCLUDES.search(lead)
                step.reason = relation.arrow == "because"
                step.reason |= relation.aside and bool(relation.remark)
                step.reason |= follows and bool(form_words.REASON.search(lead))
                self.last = step
                yield step

    def _role(self, line: Line, formula: Formula, lead: str, forms: frozenset[Form]) -> Role:
        relation, setting, last = line.relation, line.setting, self.last
        assert relation is not None
        if line.role == "definition":
            return "definition"
        first = self.lines.get(id(relation.chain[0]))
        if relation.previous is not None:
            opening = self.steps.get(first) if first else None
            bounds = opening and opening.role != "aside" and compares_a_symbol(line.term)
            inherits = opening and (bounds or opening.role in ("goal", "aside"))
            return (
                opening.role if opening and inherits and opening.role != "definition" else "claim"
            )
        sets = line.alone and line.term.op is ops.EQ and isinstance(line.term.args[0], Var)
        if sets and form_words.PLUGS.search(form_words.CONCLUDES.split(lead)[-1]):
            return "supposition"
        wanted = last is not None and last.role == "goal"
        if self._is_a_goal(line, formula, lead, wanted):
            return "goal"
        if relation.arrow:
            return "claim"
        single = line.alone or compares_a_symbol(line.term)
        heads = {"wlog", "case"} & {*_forms_in(lead)} and not form_words.CONCLUDES.search(lead)
        if (setting.cue == "supposed" or heads) and single:
            return "supposition"
        # In "suppose that for some n ≥ 1 we have …", the supposition goes on.
        counts = last and last.readings and all(v.sort == INTEGER for v in last.term.free)
        goes_on = re.search(r"(?i)\b(?:suppos|assum)", setting.before) and "then" not in lead
        if counts and goes_on and last and last.sentence == setting.sentence and line.alone:
            return "supposition"
        if self._is_spoken_of(line, formula, lead):
            return "aside"
        later = formula.relations[formula.relations.index(relation) + 1 :][:1]
        leads_on = form_words.LEADS_ON.match(setting.after) or any(
            x.arrow == "implies" for x in later
        )
        premise = leads_on and line.inline
        labels = setting.after.startswith(":") or re.search(r"(?<!\\):(?!=)", formula.latex)
        opens = not setting.before.strip() and relation is formula.relations[0]
        if single and (setting.cue in ("named", "mentioned") or (labels and opens)):
            return "tentative"
        if line.alone and (premise or not (self.english or (line.inline and opens))):
            return "tentative" if line.inline or lead.strip() else "claim"
        if single and compares_a_symbol(line.term) and setting.cue != "concluded":
            return "heading" if opens else "claim" if self._is_led_up_to(lead) else "aside"
        led = setting.cue == "concluded" or self._is_led_up_to(lead)
        placed = led and form_words.AFTER_A_CLAIM.match(setting.after)
        return "claim" if placed or not (line.alone and line.inline) else "aside"

    @staticmethod
    def _is_led_up_to(lead: str) -> bool:
        return form_words.BEFORE_A_CLAIM.search(lead) is not None

    def _is_a_goal(self, line: Line, formula: Formula, lead: str, wanted: bool) -> bool:
        """`wanted` says whether the relation before it was one."""
        relation, setting = line.relation, line.setting
        assert relation is not None
        later = formula.relations[formula.relations.index(relation) + 1 :][:1]
        if wanted and (relation.arrow in ("iff", "because") or relation.remark.strip() == "?"):
            return True
        if not line.alone or relation.aside or form_words.HAS_SHOWN.search(lead):
            return False
        if setting.cue in ("goal", "wanted") or relation.remark.strip() == "?":
            return True
        if (
            wanted
            and form_words.REWRITES.search(lead)
            and not form_words.REASON.match(lead.strip(" ,"))
        ):
            return "reversal" in _forms_in(lead) or setting.cue not in ("supposed", "named")
        iff = (any(x.arrow == "iff" for x in later) and not relation.arrow) or re.match(
            r"\s*(?:is equivalent|iff|(?:holds )?if and only)", setting.after
        )
        heads = self.last is None and (
            form_words.ANNOUNCES.match(lead.strip("* ") or setting.previous[:12])
            or re.match(r"(?i)\W*(?:proof|pf)\b", setting.after or setting.following)
        )
        by_induction = FORMS["induction"].search(setting.whole) and FORMS["base"].search(
            setting.following
        )
        return bool((iff and setting.cue != "concluded") or heads or by_induction)

    @staticmethod
    def _is_spoken_of(line: Line, formula: Formula, lead: str) -> bool:
        relation, setting = line.relation, line.setting
        assert relation is not None
        clause = re.split(r"(?i)\b(?:so|hence|thus|therefore|we have|i\.e)\b", lead)[-1]
        after = re.split(rf"{RELATION}|, (?:so|which|as|since)\b|\(", setting.after)[0]
        near = Setting(clause, after if line.inline else after.partition(",")[0])
        if near.denied or FORMS["absurd"].search(clause):
            return True
        if form_words.UNREAL.search(f"{near.whole} {relation.remark}") and line.alone:
            return True
        if re.search(r"\\(?:lor|vee)\b|∨", formula.latex) or lead.count("(") > lead.count(")"):
            return True
        return line.alone and line.term.op is ops.EQ and bool(form_words.CONDITION.search(clause))


def _in_order_of_use(events: Sequence[Step | Move]) -> list[Step | Move]:
    """Within a sentence, a reason or a closing condition goes before the chain that it follows."""
    ordered: list[Step | Move] = []
    start = None
    groups = [[*x] for _, x in groupby(events, key=lambda x: x.chain if isinstance(x, Step) else x)]
    for at, group in enumerate(groups):
        first = group[0]
        closes = not any(isinstance(x[0], Step) and x[0].role == "claim" for x in groups[at + 1 :])
        if isinstance(first, Move):
            early = closes and first.form in ("symmetry", "likewise", "limit", "hypothesis", "base")
            if early and first.form not in ("hypothesis", "base") and start is not None:
                ordered.append(first)  # it may also go on from there
        else:
            early = first.reason or first.role == "definition" or (closes and first.is_a_proviso)
        if early and start is not None:
            ordered[start:start] = group
            start += len(group)
        else:
            if isinstance(first, Step):
                start = len(ordered) if first.role == "claim" else None
            ordered += group
    return ordered


def _pieces(text: str) -> list[Piece]:
    if len(text) > LONGEST_PROOF:
        raise ReadError(f"a proof may have at most {LONGEST_PROOF:,} characters")
    if STRUCK_OUT.search(text):
        raise ReadError("some of it is struck out")
    # In a proof, a percent sign after a number is no comment.
    text = re.sub(r"(?<=\d)%", r"\\%", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    pieces = split(with_formulas_marked(text))
    if notice := next((piece for piece in pieces if isinstance(piece, Notice)), None):
        raise ReadError(notice.message)
    if sum(len(piece.relations) for piece in pieces if isinstance(piece, Formula)) > MOST_STEPS:
        raise ReadError(f"a proof may have at most {MOST_STEPS} relations")
    return with_whole_links(pieces)


def _is_known(variable: Var, exercise: Exercise) -> bool:
    """Whether a counterexample may give it any value: words may have said what another is."""
    plain = variable.sort.is_index or variable.sort == INTEGER
    return plain or variable in exercise.statement.free | DETERMINED


def read_argument(text: str, exercise: Exercise) -> Argument:
    """Raises `ReadError` or `DocumentError`."""
    pieces = _pieces(text)
    reader = ProofReader(pieces, exercise)
    tagger = _Tagger(reader, exercise)
    events = list(tagger.events()) if pieces else []
    steps = sorted(
        (x for x in events if isinstance(x, Step)), key=lambda x: (x.line, x.place.column)
    )
    read = [step for step in steps if step.readings]
    unknowns = {v for line in tagger.steps for x in line.readings for v in x.unknowns}
    terms = [step.term for step in read if unknowns.isdisjoint(step.term.free)]
    meant, sure = matched(terms, exercise.statement)
    for step in read:
        step.literal = substitute(step.term, meant)
        step.readings = [
            Reading(
                with_constants_outside(substitute(x.term, meant)),
                tuple(substitute(y, meant) for y in x.implied),
            )
            for x in step.readings
        ]
        step.certain &= sure
    ranges = {
        v: within
        for line in tagger.steps
        for v, within in line.ranges.items()
        if v not in meant
        and not any(v in x.free for x in exercise.statement.given if _bounds(x, v))
    }
    prose = " ".join(piece.text for piece in pieces if isinstance(piece, Prose))
    closing = takewhile(lambda x: not (isinstance(x, Formula) and x.relations), pieces[::-1])
    last_words = " ".join(piece.text for piece in closing if isinstance(piece, Prose))
    ideas = {found[:5].lower() for found in form_words.NAMED_IDEAS.findall(prose)}
    many = len(ideas) > (len(steps) > 2) or len(prose.split()) > _MANY_WORDS
    strangers = {v for step in read for v in step.term.free if not _is_known(v, exercise)}
    defined = {v for step in read if step.role == "definition" for v in step.term.free}
    return Argument(
        events,
        steps,
        frozenset(x.form for x in events if isinstance(x, Move)),
        ranges,
        {new: old for old, new in meant.items()},
        {name: substitute(value, meant) for name, value in reader.meaning.names.items()},
        frozenset(strangers - defined),
        deterministic=reader.vocabulary.takes_actions or "deterministic" in prose.lower(),
        loose=reader.vocabulary.loose or not sure or bool(strangers - defined) or tagger.narrowed,
        wordy=many or not tagger.english or any(x.forms & {"likewise", "symmetry"} for x in steps),
        closing=last_words,
        ends_in_a_move=bool(
            form_words.MAKES_A_MOVE.search(last_words) or (last_words and not tagger.english)
        ),
    )


def _bounds(fact: Term, variable: Var) -> bool:
    """Whether a given says where the variable lies, so that no default does."""
    return fact.free == {variable} and variable.sort.is_scalar
