"""A result's written proof, as a lecturer would word them."""

import re
from collections.abc import Sequence
from itertools import cycle

from ..library import Result
from ..symbols import P, P_hat, omega
from ..tactics import Instance, Lemma, Step
from ..tactics.script import Calc, Induction, Pick, Reason, ScriptLine, Suppose
from ..terms import Op, Term, Var, as_term, ops
from ..terms.build import all_of, conjuncts
from ..terms.definedness import conditions
from ..verdicts.verdict import Printed
from .directives import givens
from .document import ChainBlock, ChainLink, Passage, Reference, Words, formula, joined, words
from .passages import Writer, aside, is_large
from .phrases import chosen, is_formula, phrase

CITED = "It is cited without proof, and the checker takes it as an axiom."


def proof_of(result: Result) -> Passage:
    writer, claim = Writer(), result.statement.claim
    _Narrator(writer, claim).write(_printed(result.steps, claim))
    if not _ends_with_claim(_printed(result.steps, claim), claim):
        writer.prose("which gives the claim." if writer.after_display else "The claim follows.")
    return (*givens(result.statement, result.lines), *writer.finished())


def _is_routine(step: Step, claim: Term) -> bool:
    """Whether it only shows that a limit or supremum exists, or states an evident sign."""
    if not isinstance(step, Calc) or len(step.lines) > 1 or step.conclusion in conjuncts(claim):
        return False
    shown = step.conclusion
    if shown.op is ops.GE and shown.args[1] == as_term(0) and not step.lines[0].reasons:
        return True
    if not any(part.op is ops.LIMSUP for part in claim.subterms()):
        return False
    existence = conjuncts(all_of(*conditions(claim)))
    return shown.op is ops.TENDS or any(part in existence for part in conjuncts(shown))


def _printed(steps: Sequence[Step], claim: Term) -> list[Step]:
    """Words that lead up to a step keep it in, and so does being the only one."""
    kept: list[Step] = []
    for step in steps:
        awaited = kept and isinstance(kept[-1], str) and not kept[-1].endswith(".")
        if awaited or len(steps) == 1 or not _is_routine(step, claim):
            kept.append(step)
    return kept or list(steps)


def _ends_with_claim(steps: Sequence[Step], claim: Term) -> bool:
    """Whether the proof needs no closing words."""
    last = steps[-1]
    if isinstance(last, str) or (isinstance(last, Suppose) and last.fixed):
        return True
    shown = last.statement if isinstance(last, Induction) else last.conclusion
    return conjuncts(shown)[-1] == conjuncts(claim)[-1]


def _in_sentence(title: str) -> str:
    """A title loses its capital among other reasons, unless it opens with a name."""
    is_name = re.match(r"Bellman|Neumann|[A-Z]{2}|\S+'", title)
    return title if is_name else title[:1].lower() + title[1:]


def _cited(reason: Lemma | Instance) -> Words:
    lemma = reason.lemma if isinstance(reason, Instance) else reason
    if not (isinstance(lemma, Result) and lemma.headline):
        return words(lemma.title)
    values = reason.bindings.values if isinstance(reason, Instance) else {}
    hatted = values.get(P) == P_hat and P_hat not in values
    return words(
        Reference(lemma.name, _in_sentence(lemma.title)), r" for $\hat P$" if hatted else ""
    )


def _reasons(reasons: Sequence[Reason], *, earlier_steps: bool = False) -> list[Words]:
    found = []
    for reason in reasons:
        if isinstance(reason, str):
            found.append(words(reason))
        elif isinstance(reason, Lemma | Instance):
            found.append(_cited(reason))
        elif earlier_steps:
            found.append(words("shown above"))
    return list(dict.fromkeys(found))


def _together(reasons: list[Words]) -> Words:
    return joined(reasons, "; ", "; ")


def _aside(reasons: list[Words]) -> Words:
    return aside(_together(reasons))


def _rests_on_steps(calc: Calc) -> bool:
    return any(not isinstance(r, str | Lemma | Instance) for r in calc.lines[0].reasons)


def _continuation(relation: Op, side: Term) -> Printed:
    """The sign and the side. They are printed after a stand-in for the side before, which shows
    the printer that the sizes of 1 and I go without saying."""
    stand_in = Var("Z", side.sort)
    whole, first = formula(relation(stand_in, side)), formula(stand_in)
    return Printed(
        whole.text.removeprefix(f"{first.text} "), whole.latex.removeprefix(f"{first.latex} ")
    )


def _chain(calc: Calc) -> ChainBlock:
    links = []
    for line in calc.lines:
        assert line.claim.op is not None
        reason = _together(_reasons(line.reasons, earlier_steps=True))
        links.append(ChainLink(_continuation(line.claim.op, line.claim.args[1]), reason))
    start = _continuation(ops.EQ, calc.lines[0].claim.args[0])
    return ChainBlock(
        Printed(*(s.removeprefix("= ") for s in (start.text, start.latex))), tuple(links)
    )


class _Narrator:
    def __init__(self, writer: Writer, claim: Term) -> None:
        self.writer, self.claim = writer, claim
        self.after_formula = False
        self.so = cycle(["hence", "therefore", "so"])

    def write(self, steps: Sequence[Step]) -> None:
        for step in steps:
            match step:
                case str():
                    self.writer.prose(step)
                case Calc():
                    self._calculation(step)
                case Pick():
                    self.writer.begin("let" if step.is_definition else "choose")
                    self.writer.say(self._picked(step) + _aside(_reasons(step.reasons)))
                case Suppose():
                    self._supposition(step)
                case Induction():
                    self._induction(step)
            self.after_formula = isinstance(step, Calc | Suppose | Induction)

    @staticmethod
    def _picked(step: Pick) -> Words:
        if is_formula(step.conclusion) and step.conclusion.args[:1] == (step.variable,):
            return words(step.conclusion)
        return words(step.variable, " such that ", phrase(step.conclusion))

    def _calculation(self, calc: Calc) -> None:
        first, alone = calc.lines[0], len(calc.lines) == 1
        if alone and first.claim == self.claim and self._by_citation(first):
            return
        if not self.writer.leading:
            opening = "also" if self.after_formula else "then"
            opening = "we have" if self.writer.is_empty else opening
            self.writer.begin(next(self.so) if _rests_on_steps(calc) else opening)
        if alone:
            self.writer.state(first.claim, _together(_reasons(first.reasons)))
        else:
            self.writer.display(_chain(calc))

    def _by_citation(self, line: ScriptLine) -> bool:
        """Where the line is the claim itself, name the results that give it, if there are any."""
        reasons = _reasons(line.reasons)
        results = [reason for reason in reasons if isinstance(reason[0], Reference)]
        if not results or self.writer.leading or _rests_on_steps(Calc((line,))):
            return False
        self.writer.begin("apply" if self.writer.is_empty else "now apply")
        self.writer.say(joined(results) + _aside([r for r in reasons if r not in results]))
        return True

    def _supposition(self, step: Suppose) -> None:
        if step.fixed == (omega,):
            self._on_event(step)
        elif step.fixed and (len(step.steps) > 1 or isinstance(step.steps[0], Suppose)):
            self.writer.begin("take any")
            large = [x for x in step.assumed if is_formula(x) and is_large(x)]
            self.writer.say(chosen(step.fixed, [x for x in step.assumed if x not in large]))
            if large:
                self.writer.prose("and suppose that")
                self.writer.state(all_of(*large))
            self.after_formula = False
        elif step.fixed:
            self.writer.begin("for every ", words(chosen(step.fixed, step.assumed), ","))
        else:
            self.writer.begin("if ", words(phrase(all_of(*step.assumed)), ", then"))
        self.write([*_printed(step.steps[:-1], self.claim), step.steps[-1]])

    def _on_event(self, step: Suppose) -> None:
        if step.assumed:
            self.writer.begin("suppose that")
            self.writer.state(all_of(*step.assumed))
            self.after_formula = False
        else:
            self.writer.begin("whatever the draws,")

    def _induction(self, step: Induction) -> None:
        variable, writer = step.variable, self.writer
        if step.statement in conjuncts(self.claim):
            writer.begin("we use induction on")
            writer.say(words(variable))
        else:
            writer.begin("we show by induction on ", words(variable, " that"))
            writer.state(step.statement, displayed=True)
        writer.begin("the case ", words(ops.EQ(variable, step.start)))
        writer.say(words("is immediate", _aside(_reasons(step.base_reasons))))
        writer.begin("for the step from ", words(variable, " to ", variable + 1, ","))
        self.write(step.steps)
