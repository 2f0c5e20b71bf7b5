"""Judging one step that is asserted: it holds, is false, is a leap, or stays open."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from ...documents.deciding import where_defined
from ...documents.definitions import is_identity
from ...documents.mending_steps import breaks
from ...documents.slips import neighbours
from ...evidence import Counterexample
from ...kernel import TooLarge
from ...syntax import Name, Reading
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.prover import Effort
from ...terms import INTEGER, Term, Var, mdp, ops
from ...terms.build import exists
from ...terms.standard import RANGES, deterministic
from . import weights
from .cases import Cases
from .counting import room_for_dots, telescopes
from .examples import in_words
from .induction import Inductions
from .ledger import Ledger, Supposition, Under, guarded
from .reading.steady_terms import with_constants_outside
from .reading.steps import Argument, Step
from .report import Status
from .sizing import Size, Sizer
from .solver import defined

_EDITS, _TESTED_EDITS = 200, 6
_WEAK = {ops.LT: ops.LE, ops.GT: ops.GE}


class StepState(NamedTuple):
    status: Status
    message: str = ""
    under: Under = frozenset()
    is_true: bool = False  # it is proved, if not fairly
    benign: bool = False  # it is open, and nothing was found against it
    mended: Term | None = None  # what holds in the place of a false step
    advice: str = ""  # how it is mended, or a remark on a step that holds


class Judge:
    def __init__(self, argument: Argument, sizer: Sizer) -> None:
        self.argument, self.sizer = argument, sizer
        self.target, self.solver = sizer.target, sizer.solver
        self.ledger = Ledger(self.target)
        self.cases, self.inductions = Cases(self.ledger, sizer), Inductions(self.ledger, sizer)
        self.unsupported: list[Term] = []  # asserted, but false or not established
        self.slips: list[Term] = []  # false as written, and taken as mended
        self.lost = False  # some step is false, so the size of the others matters little

    def _constraints(self, step: Step) -> list[Term]:
        """All that the writer may take for granted here."""
        facts = self.ledger.within(self.ledger.open)
        supposed = [x.term for x in facts if x.kind in ("supposed", "choice")]
        found = [*self.target.tested_givens, *supposed, *step.implied]
        found += room_for_dots(step.term) if step.elided and step.term.op in ops.RELATIONS else []
        free = step.term.free.union(*(fact.free for fact in found))
        policies = sorted(free, key=str) if self.argument.deterministic else []
        return [*found, *(x for v in policies for x in deterministic(v))]

    def counterexample(
        self, step: Step, effort: Literal["quick", "thorough"] = "quick"
    ) -> Counterexample | None:
        return self.solver.search(step.term, self._constraints(step), effort).counterexample

    def _scopes(self, step: Step) -> list[list[Supposition]]:
        """A condition is first taken to have ended with its sentence."""
        stack = self.ledger.open
        lasting = [x for x in stack if x.kind != "condition" or x.step.sentence == step.sentence]
        return [lasting, list(stack)] if lasting != stack else [lasting]

    def proved(self, step: Step, effort: Effort = QUICK) -> StepState | None:
        best: StepState | None = None
        for scope in self._scopes(step):
            facts = self.ledger.within(scope)
            view = self.ledger.view(step.term, facts)
            unrolls = effort is QUICK and (
                step.elided or telescopes(step.term) or self.sizer.gives_the_claim(step)
            )
            under = self.inductions.unrolled(step, facts) if unrolls else None
            size = self.sizer.size(step, view, effort) if under is None else None
            if size and size.status == "holds" and size.grounds:
                if self.cases.is_sound(step, size.grounds, view):
                    return StepState(
                        "holds", size.message, view.under(size.grounds.hypotheses), True
                    )
                size = Size("open", "it was proved only from what is yet to be shown, or is absurd")
            if under is None and effort is QUICK and not unrolls:
                under = self.inductions.unrolled(step, facts)
            if under is not None:
                return StepState("holds", "an earlier line, used again and again", under, True)
            if size and (best is None or best.status == "leap"):
                best = StepState(
                    size.status, size.message, is_true=size.grounds is not None, benign=size.benign
                )
        return best

    def _is_algebra(self, step: Step) -> bool:
        view = self.ledger.view(step.term, self.ledger.within(self._scopes(step)[0]))
        return self.sizer.by_algebra(step, view) is not None

    def asserted(self, step: Step, following: Step | None = None) -> StepState:
        """`following` is the next link of its chain. It keeps the reading under which it holds."""
        readings = step.readings
        plain = (x for x in readings if self._is_algebra(replace(step, readings=[x])))
        findings = []
        for reading in dict.fromkeys([*(islice(plain, 1) if readings[1:] else ()), *readings]):
            step.readings = [reading]
            finding, example = self._under_one_reading(step)
            if finding.status == "holds":
                return (
                    finding
                    if reading is readings[0]
                    else self._as_usual(step, readings[0], finding)
                )
            findings.append((finding, example, step.readings))
        finding, example, step.readings = next((x for x in findings if x[1] is None), findings[0])
        return finding if example is None else self._refuted(step, example, following)

    def _as_usual(self, step: Step, usual: Reading, finding: StepState) -> StepState:
        """A bound at each entry gives one on the norm, which is what the next link will have."""
        other = replace(step, readings=[usual])
        general = self.target.for_all(step.term, self.target.fixed)[-1]
        if not finding.under and self.solver.proof(
            other.term, [general], weights.definitions(), QUICK, MODERATE
        ):
            step.readings = [usual]
        return finding

    def _under_one_reading(self, step: Step) -> tuple[StepState, Counterexample | None]:
        late = self.solver.inquiry.left <= 0
        if late:
            return StepState("open", "time ran out"), None
        needed = defined(step.term)
        if needed and self.solver.by_algebra(ops.FALSE(), [*self.target.numeric_givens, *needed]):
            return StepState("open", "it has no value"), None
        literal = step.literal
        moved = literal is not None and literal != step.term == with_constants_outside(literal)
        if literal is not None and moved and is_identity(literal):
            return StepState("holds", "algebra"), None
        risky = any(x.op in (ops.NE, ops.GT, ops.GE) for x in where_defined(step.term))
        example = self.counterexample(step) if risky or not self._is_algebra(step) else None
        if example is not None and (other := self._excused(step, example)) is not None:
            return other
        if example is not None:
            return StepState("false"), example
        found = self.proved(step)
        if found is None and not self.lost:
            found = self.proved(step, MODERATE)
        if found is not None and (found.status == "holds" or found.is_true):
            return found, None
        view = self.ledger.view(step.term, self.ledger.within(self.ledger.open))
        if found is None and self.follows(step):
            found = StepState("follows", "from a line that is not established")
        if not self.lost:
            if (size := self.sizer.beyond_reach(step, view)) is not None:
                return found or StepState(
                    size.status, size.message, is_true=True, benign=size.benign
                ), None
            if step.certain and (example := self.counterexample(step, "thorough")) is not None:
                return self._excused(step, example) or (StepState("false"), example)
        return found or StepState(
            "open", "no proof was found, and no counterexample", benign=True
        ), None

    def _excused(
        self, step: Step, example: Counterexample
    ) -> tuple[StepState, Counterexample | None] | None:
        """For a step that fails only at the count 0, where it has no value, or by a tie."""
        term, implied, _ = step.readings[0]
        counts = (v for v in term.free if v.sort == INTEGER and example.values.get(v) == 0)
        usual = [x for v in counts for x in RANGES.get(v, ()) if x != (v >= 0) and x not in implied]
        if usual:
            step.readings = [Reading(term, (*implied, *usual))]
            return self._under_one_reading(step)
        if example.undefined:
            step.readings = [Reading(term, (*implied, *defined(term)))]
            found = self.solver.search(term, self._constraints(step))
            if found.counterexample is not None and not found.counterexample.undefined:
                return StepState("false"), found.counterexample
            step.readings = [Reading(term, implied)]
            return StepState("open", f"it may have no value: {self.words_for(example)}"), None
        if term.op in _WEAK:
            step.readings = [Reading(_WEAK[term.op](*term.args), implied)]
            finding, other = self._under_one_reading(step)
            remark = f"its sides can be equal: {self.words_for(example)}"
            return finding._replace(advice=remark), other
        return None

    def words_for(self, example: Counterexample) -> str:
        return in_words(example, self.argument.letters, self.argument.names)

    def follows(self, step: Step) -> bool:
        """Whether it follows by algebra once the lines that are not established are granted."""
        view = self.ledger.view(step.term, self.ledger.within(self.ledger.open))
        granted = [
            x for term in self.unsupported for x in self.target.for_all(term, self.target.fixed)
        ]
        return bool(granted) and self.sizer.follows_from_unsound(step, [*view.own, *granted])

    def choice(self, step: Step) -> StepState | None:
        """If it picks something that surely exists, as a maximiser does."""
        ledger, term = self.ledger, step.term
        supposed = {v for each in ledger.open for x in each.terms for v in x.free}
        earlier = {x.step.sentence for x in ledger.facts if x.kind == "choice" and x.step}
        anew = step.named and step.sentence not in earlier
        own = (
            term.free
            - self.target.statement.free
            - supposed
            - (frozenset() if anew else {*ledger.chosen})
        )
        used = {v for fact in ledger.facts for v in fact.term.free}
        if step.named and (new := _solved_for(term, own - used)) is not None:
            ledger.choose([new], step, frozenset())
            return StepState("defined")
        indices = sorted((v for v in own if v.sort.is_index), key=str)
        marked = [v for v in indices if is_marked(v)]
        picked = [v for v in marked if v not in ledger.chosen] or marked
        picked = picked or [v for v in indices if v.sort in step.chosen or step.named]
        picked = [v for v in picked if v.sort == mdp.A][:1] + picked if not marked else picked
        view = ledger.view(term, [x for x in ledger.within(ledger.open) if x.kind != "work"])
        for variables in dict.fromkeys([*((v,) for v in picked), tuple(picked)] if picked else []):
            possible = term
            for variable in dict.fromkeys(variables):
                possible = exists(variable, possible)
            known = [x for x in view.facts if x.free.isdisjoint(variables)]
            if found := self.solver.by_definitions(possible, [*known, *defined(possible)]):
                ledger.choose({*variables}, step, view.under(found.hypotheses))
                return StepState("defined", "there is such a choice")
        return None

    def _may_be_narrower(self, step: Step) -> bool:
        """Whether words may have picked what a letter in it stands for."""
        formal = {v.sort for v in self.ledger.chosen} | {
            INTEGER for _ in [self.inductions.current] if _
        }
        own = step.term.free - self.target.statement.free - {*self.ledger.chosen}
        picked = any(
            v.sort in step.chosen - formal or is_marked(v)
            for v in own
            if v.sort.is_index or v.sort == INTEGER
        )
        return picked or not step.certain or bool(own & self.argument.strangers)

    def _refuted(self, step: Step, example: Counterexample, following: Step | None) -> StepState:
        may_pick = step.chosen or step.named or any(map(is_marked, step.term.free))
        if may_pick and (chosen := self.choice(step)) is not None:
            return chosen
        if self._may_be_narrower(step):
            words = self.words_for(example)
            return StepState("open", f"it fails {words}, but the words may mean something narrower")
        if self.lost and self.follows(step):
            return StepState("follows", "from a false line")
        found = StepState("false")
        with suppress(TooLarge):
            found = self._mended(step, example, following)
        if self.slips and self.sizer.follows_from_unsound(step, self.slips):
            return found._replace(status="follows", message="from a false line")
        return found._replace(message=self.words_for(example))

    def _edits(self, step: Step, following: Step | None) -> Iterator[tuple[str, Term]]:
        term = step.term
        across = None if following is None else joined([term, following.term])
        if following and across is not None and self.counterexample(following) is not None:
            yield "Its right side seems mistyped, as the next line is right again", across
        if term.op is ops.EQ and term.args[0].sort.shape is not None:
            yield "It holds with ≤ in place of =", ops.LE(*term.args)
            yield "It holds with ≥ in place of =", ops.GE(*term.args)
        for slip, words, claim in islice(neighbours(term), _EDITS):
            if slip != "other" and claim.free <= term.free:
                yield f"It is one slip from a true line: {words}", claim

    def _mended(self, step: Step, example: Counterexample, following: Step | None) -> StepState:
        tests = _TESTED_EDITS
        for advice, term in self._edits(step, following) if not self.unsupported else ():
            edited = replace(step, readings=[Reading(term, step.implied)])
            if tests and not breaks(example, replace(example.statement, claim=term)):
                tests -= 1
                found = self.counterexample(edited) is None and self.proved(edited)
                if found and found.status == "holds":
                    return StepState("false", "", found.under, mended=term, advice=advice)
        return StepState("false")

    def note(self, step: Step, finding: StepState) -> None:
        """Enter what a step adds to what is known."""
        term = step.term if finding.mended is None else finding.mended
        fact = guarded(term, step.implied)
        self.lost |= finding.status == "false"
        if finding.status == "false" and finding.mended is not None:
            self.slips.append(step.term)
        if finding.status != "holds" and finding.mended is None:
            self.unsupported.append(fact)
            return
        target = self.target
        echo = target.is_routine and term.op is not ops.EQ and target.is_stated_by(term)
        if target.is_by_choices and not echo and term.op is not ops.EQ:
            echo = target.follows_from([term]) and target.follows_from([target.claim], term)
        self.ledger.add(
            self.inductions.widened(term, step.implied),
            finding.under,
            "echo" if echo else "work",
            step,
        )


def is_marked(variable: Var) -> bool:
    """As s* and a_0 are, which stand for one state or action."""
    name = Name.of(variable.name)
    return variable.sort.is_index and bool(name.star or name.label or name.accent)


def _solved_for(term: Term, new: frozenset[Var]) -> Var | None:
    """The new letter of "let c > 0" or "let π be greedy for Q", which can always be met."""
    greed = next((x for x in (term, *term.args) if x.op is mdp.GREEDY), None)
    sides = greed.args if greed is not None else term.args if term.op in ops.ORDERS else ()
    for one, other in (sides, sides[::-1]) if sides else ():
        if isinstance(one, Var) and one in new and one not in other.free:
            free = one not in RANGES or not RANGES[one] or term in RANGES[one]
            if (greed is not None and one is sides[0]) or (greed is None and free):
                return one if one.sort != INTEGER else None
    return None


def joined(links: Sequence[Term]) -> Term | None:
    """The relation between the ends of a chain whose links all point one way."""
    if any(x.op not in ops.RELATIONS for x in links):
        return None
    if any(x.args[1] != y.args[0] for x, y in pairwise(links)):
        return None
    signs = {link.op for link in links} - {ops.EQ}
    ends = links[0].args[0], links[-1].args[1]
    for strict, weak in _WEAK.items():
        if signs and signs <= {strict, weak}:
            return (strict if strict in signs else weak)(*ends)
    return None if signs else ops.EQ(*ends)
