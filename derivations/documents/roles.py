"""Whether a relation is supposed or claimed, and for which values of its letters."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ..syntax import Name
from ..terms import INTEGER, Num, Term, Var, mdp, ops
from .cues import words
from .lines import MODEL, Line, Role, closed, counters, indices
from .source.pieces import Relation

_PARTICULAR = words(
    r"some|an? (?:state|action|pair)|attain\w*|achiev\w*|maximi[sz]\w+|exists?|worst"
)
_EVERY_STATE = words("(?:every|all|each) states?")
_LASTING = words(
    "throughout|from now on|henceforth|in what follows|standing|in the rest|assumption"
)
_PASSING = words("if|iff|when|whenever|unless|until|called|we say|for example|for instance")
_ASSERTED = words(r"with (?:high )?probability[^§]*§?,? *$")
_LEADS_IN = words(
    r"(?:where|with|when|given|choos\w+|pick\w*|fix|take|consider|for|at|from)(?: \S+){0,2}:? *$"
)
_NOUNS = {"pi": "polic", "V": "(?:vector|function)", "Q": "(?:vector|function|table)"}


def role_of(line: Line, new: Sequence[Var], next_link: Mapping[int, Relation]) -> Role:
    """`new` are the symbols that it is the first to use."""
    cue, relation = line.setting.cue, line.relation
    assert relation is not None
    opens, last = relation.previous is None, relation
    while id(last) in next_link:
        last = next_link[id(last)]
    one_row = line.inline or relation.chain[0].place.line == last.place.line
    single = line.alone or line.inline
    if relation.sign in (":=", "=:") or (line.setting.by_chance and opens):
        return "hypothesis"
    if relation.arrow:
        return "claim"
    if (cue == "supposed" and one_row) or (cue == "wanted" and single):
        return "hypothesis"
    # Far before a display, "with" or "take" seldom has to do with it.
    remote = not line.inline and not new and not _LEADS_IN.search(line.setting.before)
    if (
        cue in ("named", "mentioned")
        and single
        and not line.introduces
        and not (remote and cue == "mentioned")
    ):
        return "hypothesis"
    fixes = (
        line.term.op is ops.EQ
        and isinstance(line.term.args[0], Var)
        and isinstance(line.term.args[1], Num)
    )
    if line.inline and line.alone and fixes and not cue:
        return "hypothesis"
    if line.inline and any(v.sort.is_scalar for v in new):
        return "hypothesis"
    return "goal" if (line.spot.stating and single) or (cue == "goal" and line.alone) else "claim"


def is_by_chance(line: Line) -> bool:
    """Whether it is asserted with some probability. Steps may rest on it as on a hypothesis."""
    supposed = line.setting.cue in ("supposed", "wanted", "named", "mentioned")
    return (
        line.setting.by_chance
        and not (supposed and not _ASSERTED.search(line.setting.before))
        and line.term.op is not ops.EQ
    )


def generalise(line: Line, recent: Sequence[Line]) -> None:
    """Say what the line states. A free letter in it may stand for every value, or for one."""
    reading, words_around = line.readings[0], line.setting.whole
    term, supposed = reading.term, line.role == "hypothesis"
    fixed = {v for fact in line.givens.facts for v in fact.free} | line.givens.declared
    for other in recent:
        assert other.fact is not None
        fixed |= indices(other.fact) if other.assumed and other.spot == line.spot else set()
        fixed |= {v for v in other.fact.free if v == other.defines and not v.sort.is_scalar}
    every = {v for v in term.free - MODEL - fixed if _is_quantified(v, line)}
    states = indices(term)
    every |= _compared(term) - fixed if supposed and not line.inline else set()
    on_model = (term.free - states <= MODEL and term.op is not ops.EQ) or _bounds_the_model(line)
    displayed = not (line.inline or _PARTICULAR.search(words_around))
    if displayed or on_model or _EVERY_STATE.search(words_around):
        every |= states - fixed
    if not supposed:  # in an equation, an index on one side only may be a slip
        every &= states.intersection(*(side.free for side in term.args if term.op is ops.EQ))
    elif re.search("(?i)induct|for some", words_around):
        every -= counters(term)
    every = {v for v in every if Name.of(v.name).base not in reading.frozen}
    line.fact = closed(reading, every)
    line.strongest = closed(reading, every | counters(term) | (states if supposed else set()))
    if supposed:
        pins = term.op is ops.EQ and term.args[0].sort.is_scalar and not term.args[1].free
        counts = all(v.sort == INTEGER or v.sort.is_index for v in term.free)
        passing = line.inline and _PASSING.search(line.setting.whole)
        line.brief = bool(pins or counts or passing) and not line.spot.stating
        # What is supposed of every term says what a sequence is.
        of_sequence = every & counters(term) and not (passing or line.spot.stating)
        standing = of_sequence or (on_model and not line.spot.block)
        line.lasting = bool(standing or _LASTING.search(words_around))


def _is_quantified(variable: Var, line: Line) -> bool:
    name = Name.of(variable.name)
    letter = name.base
    if name.label or name.star or name.accent or variable.sort.is_sequence:
        return False
    if letter in line.quantified:
        return True
    if variable.sort != INTEGER and letter not in (*_NOUNS, "s", "a"):
        return False
    return line.setting.quantifies(letter, _NOUNS.get(letter, "(?!)"))


def _bounds_the_model(line: Line) -> bool:
    """As |r(s,a)| ≤ M does."""
    others = line.term.free - indices(line.term) - MODEL
    return (
        line.term.op is not ops.EQ
        and mdp.r(mdp.s, mdp.a) in line.term.subterms()
        and all(v.sort.is_scalar for v in others)
    )


def _compared(term: Term) -> set[Var]:
    """The x and y of ‖f(x) − f(y)‖ ≤ L‖x − y‖, which says what kind of function f is."""
    for part in term.args[0].subterms() if term.op is ops.LE else ():
        if part.op is ops.SUB and all(
            x.op is ops.APPLY and x.args[1].sort.is_vector for x in part.args
        ):
            (first, x), (second, y) = (side.args for side in part.args)
            plain = all(isinstance(v, Var) and v.name.isalpha() for v in (x, y)) and isinstance(
                first, Var
            )
            if first == second and plain and x - y in term.args[1].subterms():
                return {*x.free, *y.free}
    return set()
