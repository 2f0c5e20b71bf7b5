"""Going through an argument, step by step and move by move."""

from contextlib import suppress
from dataclasses import replace

from ...kernel import TooLarge
from ...syntax import Reading
from ...terms import INTEGER, Num, SortError, Term, Var, ops
from .cases import on_numbers, opposite
from .counting import at, beyond_the_dots, counters_in
from .ledger import Held, Supposition, guarded
from .reading.form_words import FOR_EVERY_COUNT, NAMED_IDEAS
from .reading.steps import Move, Step
from .single_steps import Judge, StepState, is_marked, joined

_BEYOND_US = (TooLarge, RecursionError, SortError)
_UNFINISHED = ("leap", "open", "follows")


class Walk:
    def __init__(self, judge: Judge) -> None:
        self.judge, self.argument, self.target = judge, judge.argument, judge.target
        self.ledger, self.cases, self.inductions = judge.ledger, judge.cases, judge.inductions
        self.findings: dict[Step, StepState] = {}
        self.goals: list[tuple[Step, list[Supposition]]] = []  # those not yet shown
        self.reached_before: Step | None = None  # the first false step, if the claim came earlier
        self._pins: dict[Var, Term] = {}  # as "for n = 0" sets
        self._pinned: list[Step] = []  # the step that last did, and those under it
        self.unsure = False  # a step may have been taken at a count that was not meant
        self.zigzag: Step | None = None  # a link that points against those before it
        self._bounds: dict[Var, Term] = {}  # and as "for n ≥ 1" does
        self._awaited: Move | None = None  # an induction hypothesis that is not written out
        self._chains: dict[int, list[Held]] = {}  # the links that hold, since the last that did not
        self.circle: Move | None = None  # words that assume the claim for every count

    def run(self) -> None:
        events = self.argument.events
        for event, after in zip(events, [*events[1:], None], strict=False):
            if isinstance(event, Move):
                with suppress(*_BEYOND_US):
                    self._move(event)
            elif event not in self.findings:
                linked = isinstance(after, Step) and after.chain == event.chain and after.readings
                try:
                    self._step(event, after if isinstance(after, Step) and linked else None)
                except _BEYOND_US:
                    self.findings[event] = StepState("open", "it could not be worked out")
        with suppress(*_BEYOND_US):
            self._finish()

    def _stand_in(self, move: Move, term: Term) -> Step:
        step = Step(move.place, "", "supposition", move.sentence, -1, [Reading(term, ())])
        step.forms = frozenset([move.form])
        return step

    def _move(self, move: Move) -> None:
        match move.form:
            case "base":
                self.inductions.base_is_named = True
            case "hypothesis":
                self._pins.clear()
                if FOR_EVERY_COUNT.search(move.text) and "up to" not in move.text:
                    self.circle = self.circle or move
                settled = any(x.kind == "induction" for x in self.ledger.suppositions)
                self._awaited = None if settled else move
            case "denial":
                denied = self.goals[-1][0].term if self.goals else self.target.claim
                self.cases.suppose(self._stand_in(move, opposite(denied)), opposite(denied))
            case "absurd":
                self.cases.refute(explained=bool(NAMED_IDEAS.search(move.text)))
            case "case":
                self.cases.next_case()
            case "otherwise":
                self.cases.otherwise(self._stand_in(move, ops.TRUE()))
            case "joined" if (case := self.cases.current) is not None:
                self.cases.end(case)
            case "symmetry" | "likewise":
                self.cases.by_symmetry()
            case "limit":
                self.inductions.pass_to_the_limit()

    def _unpin(self, step: Step) -> None:
        """A base case ends with its paragraph, or where something else is supposed."""
        if not any(not value.free for value in self._pins.values()):
            return
        first, *under = self._pinned
        later = step.sentence != first.sentence
        moved_on = bool(under) and (
            step.paragraph != under[-1].paragraph or step.general & {*self._pins}
        )
        if step.role == "supposition" or (later and step.role == "tentative") or moved_on:
            self._pins = {v: x for v, x in self._pins.items() if x.free}
        else:
            self.unsure |= later and bool(under) and not step.term.free.isdisjoint(self._pins)
            self._pinned.append(step)

    def _counted(self, step: Step) -> None:
        """Put in what has been said of its counters."""
        for counter, value in self._pins.items():
            step.readings = [
                Reading(at(x.term, counter, value), tuple(at(y, counter, value) for y in x.implied))
                if counter in x.term.free
                else x
                for x in step.readings
            ]
        bounds = [bound for counter, bound in self._bounds.items() if counter in step.term.free]
        bounds += (
            beyond_the_dots(step.term) if step.elided and step.term.op in ops.RELATIONS else []
        )
        step.readings = [
            Reading(x.term, tuple(dict.fromkeys(y for y in (*x.implied, *bounds) if y.free)))
            for x in step.readings
        ]

    def _step(self, step: Step, following: Step | None) -> None:
        if step.role == "unreadable":
            self.findings[step] = StepState("unreadable", step.problem)
        elif step.role == "definition":
            self.findings[step] = StepState("defined")
            if step.readings:
                self.ledger.add(step.term, kind="choice", step=step)
        elif step.role != "claim" and self._speaks_of_a_counter(step):
            self.findings[step] = StepState("assumed")
        else:
            self._unpin(step)
            self._counted(step)
            if step.role == "goal":
                self._set_as_a_goal(step)
            elif step.role == "claim" or not self._supposed(step):
                self._assert(step, following)

    def _speaks_of_a_counter(self, step: Step) -> bool:
        term = step.term
        counter, value = term.args if term.op in ops.RELATIONS else (term, term)
        if not isinstance(counter, Var) or not (counter.sort == value.sort == INTEGER):
            return False
        if counter in self.target.fixed or counter in value.free:
            return False
        if term.op is ops.EQ:
            self._pins[counter], self._pinned = value, [step]
            self.inductions.bases += [int(value.value)] if isinstance(value, Num) else []
        elif term.op in (ops.GE, ops.GT) and not value.free:
            self._pins.pop(counter, None)
            self._bounds[counter] = term
        else:
            return False
        return True

    def _set_as_a_goal(self, step: Step) -> None:
        self.findings[step] = StepState("goal")
        self.goals.append((step, list(self.ledger.open)))
        self.judge.sizer.unfolded |= self.target.is_written_out_in(step.term)

    def _is_a_hypothesis(self, step: Step) -> bool:
        running = self.inductions.running(step.term)
        if not running or self.inductions.current or step.role == "aside":
            return False
        if self.judge.solver.by_algebra(step.term, self.ledger.view(step.term, []).facts):
            return False
        if self.argument.forms & {"denial", "absurd"} and "hypothesis" not in step.forms:
            return False
        repeats = self.target.instance(step.term) is not None or self._awaited is not None
        last = step is self.argument.steps[-1]
        return not last and (step.role == "supposition" or (repeats and not self.ledger.open))

    def _supposed(self, step: Step) -> bool:
        """Whether it is taken as something other than a claim."""
        judge = self.judge
        if self._is_a_hypothesis(step):
            if step.general & {*counters_in(step.term)} and not any(
                x.op in (ops.LE, ops.LT) for x in step.implied
            ):
                self.findings[step] = StepState(
                    "leap", "it assumes for every count what is to be shown"
                )
                judge.unsupported.append(step.term)
                return True
            self._awaited, self.findings[step] = (
                None,
                StepState("assumed", "the induction hypothesis"),
            )
            self.inductions.suppose(step)
            return True
        doubted = step.role == "heading" and not self.argument.forms & {"absurd", "denial"}
        if doubted and not judge.solver.can_hold([*self.target.tested_givens, step.term]):
            return False
        step.readings = [Reading(on_numbers(x.term), x.implied) for x in step.readings]
        fails = judge.counterexample(step) is not None
        picks = step.named and any(
            is_marked(v) and v not in self.ledger.chosen for v in step.term.free
        )
        if (fails or picks) and (found := judge.choice(step)) is not None:
            self.findings[step] = found
            return True
        if not fails:
            found = judge.proved(step)
            if found is None and step.role != "supposition":
                found = judge.asserted(replace(step, certain=False))
            if found is not None and found.status == "holds":
                self._record(step, found)
                return True
            if found is not None and self.target.is_stated_by(step.term):
                return self._states_the_claim(step, found)
        general = self.target.for_all(step.term, step.term.free - step.general)[-1]
        self.cases.suppose(step, guarded(general, step.implied), spoken_of=step.role == "aside")
        vague = "it may be only a label, a remark or one of several cases"
        self.findings[step] = StepState("assumed", "" if step.role == "supposition" else vague)
        return True

    def _states_the_claim(self, step: Step, found: StepState) -> bool:
        if step.role == "supposition":
            self._record(step, StepState("leap", "it assumes the claim"))
        elif step is self.argument.steps[-1]:
            self._record(step, found._replace(status="open"))
        else:
            step.role = "goal"
            self._set_as_a_goal(step)
        return True

    def _assert(self, step: Step, following: Step | None) -> None:
        judge = self.judge
        if self._awaited is not None and self.inductions.running(step.term):
            counted = (x.term for x, _ in reversed(self.goals) if self.inductions.running(x.term))
            implied = self.inductions.implied_by(step, next(counted, self.target.claim))
            if implied is not None:
                self.inductions.suppose(replace(implied, place=self._awaited.place, written=""))
            self._awaited = None
        finding = judge.asserted(step, following)
        if step.elided and finding.status == "open" and finding.benign:
            finding = self._from_the_start(step) or finding
        absurd = finding.status != "holds" and any(x.impossible for x in self.ledger.open)
        # The words that end a proof by contradiction may not have been understood.
        if absurd and judge.sizer.gives_the_claim(step) and self.cases.refute():
            finding = judge.asserted(step, following)
        lopsided = "symmetry" in step.forms and self.target.halves and not self.target.swaps
        if lopsided and finding.status == "holds" and finding.message != "algebra":
            finding = StepState("open", "it is true, but the problem is not symmetric in that way")
        if finding.status == "false" and not judge.lost and self._is_reached_before(step):
            self.reached_before = step
        self._record(step, finding)
        mended = finding.mended
        if (
            following
            and mended is not None
            and step.term.args[1] != mended.args[1] == following.term.args[1]
        ):
            words = "it takes back the slip before it"
            self.findings[following] = StepState("follows", words, mended=mended)

    def _from_the_start(self, step: Step) -> StepState | None:
        """What dots stand for may be easier to see from the first side of their chain."""
        links = self._chains.get(step.chain, [])
        if not links or (whole := joined([*(link.term for link in links), step.term])) is None:
            return None
        found = self.judge.proved(replace(step, readings=[Reading(whole, step.implied)]))
        if found is None or found.status != "holds":
            return None
        step.readings, links[:] = [Reading(whole, step.implied)], []
        return found

    def _is_reached_before(self, step: Step) -> bool:
        work = [x for x in self.ledger.within(()) if x.kind == "work"]
        earlier = [x for x in work if x.step and x.step.chain != step.chain]
        lines = self.ledger.view(self.target.claim, earlier).own
        written = {side for line in lines for side in line.args}
        return written >= {*self.target.claim.args} and self.target.follows_from(lines)

    def _record(self, step: Step, finding: StepState) -> None:
        self.findings[step] = finding
        if finding.status == "defined":
            return
        self.judge.note(step, finding)
        if finding.status != "holds" and finding.mended is None:
            self._chains.pop(step.chain, None)
            return
        term = step.term if finding.mended is None else finding.mended
        echoes = any(x.step is step and x.kind == "echo" for x in self.ledger.facts)
        links = self._chains.setdefault(step.chain, [])
        links.append(Held(term, finding.under, step=step))
        signs = {link.term.op for link in links}
        if signs & {ops.LE, ops.LT} and signs & {ops.GE, ops.GT}:
            self.zigzag = self.zigzag or step
        shown = [guarded(term, step.implied), *self._ends_of(links)]
        conditional = any(link.under for link in links)
        self.cases.join(shown if conditional and not echoes else [])
        self.inductions.advance()

    def _ends_of(self, links: list[Held]) -> list[Term]:
        """Note what the ends of a chain say: they may be free of a letter that its links have."""
        ends = joined([link.term for link in links]) if links[1:] else None
        if ends is None:
            return []
        lost = {v for link in links for v in link.term.free - ends.free if v.sort.is_index}
        if not (lost or counters_in(ends) or self.ledger.open):
            return []
        guards = [*dict.fromkeys(x for link in links if link.step for x in link.step.implied)]
        whole = self.inductions.widened(ends, guards)
        under = frozenset[Supposition]().union(*(link.under for link in links))
        self.ledger.add(whole, under, "summary", links[-1].step)
        return [whole]

    def _close_in_words(self) -> None:
        """ "As T is a contraction, the claim follows" is a last step like any other."""
        last, claim = self.argument.steps[-1], self.target.claim
        if NAMED_IDEAS.search(self.argument.closing) and not (
            self.judge.unsupported or self.target.is_routine
        ):
            step = Step(last.place, "", "claim", -1, -1, [Reading(claim, ())], explained=True)
            if (found := self.judge.proved(step)) is not None and found.status == "holds":
                self.ledger.add(claim, found.under, "summary")

    def _finish(self) -> None:
        self.cases.refute()
        self.cases.join([])
        backward = bool(self.goals) or "reversal" in self.argument.forms
        stack = list(self.ledger.open)
        again = [x for x in self.argument.steps if self.findings[x].status in _UNFINISHED]
        scopes = dict(self.goals)
        waiting = [x for x in self.argument.steps if x in scopes or (x in again and backward)]
        for step in [*reversed(waiting), *(x for x in waiting if x not in scopes)]:
            if self.findings[step].status == "holds" or self.findings[step].mended is not None:
                continue
            self.ledger.open = [
                x for x in scopes.get(step, []) if not x.settled or x.kind != "induction"
            ]
            if step in scopes:
                if self.target.is_routine or not self.target.is_stated_by(step.term):
                    self._record(step, self.judge.asserted(step))
            elif step.role != "supposition":
                found = self.judge.proved(step)
                if found is not None and found.status == "holds":
                    self._record(step, found)
        self.ledger.open = stack
        self._close_in_words()
        for supposition in [x for x in stack if x.kind == "condition" and not x.impossible]:
            for_real = all(x.op is not ops.EQ or x.args[1].free for x in supposition.terms)
            facts = self.ledger.within(())
            views = [(x, self.ledger.view(x, facts)) for x in supposition.terms] if for_real else []
            if views and all(self.target.given_by(view.own, x) for x, view in views):
                self.ledger.settle(supposition, frozenset())
