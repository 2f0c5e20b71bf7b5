"""Reasons in the shape of a relation to think that it is not claimed for every value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..syntax import Name, text
from ..terms import INTEGER, Num, Term, Var, linear, mdp, ops
from ..terms.standard import STANDARD, N, P_hat, Q_hat, R_max, delta, n, r_hat
from ..theories.horizon import STAGE_Q_STAR, STAGE_V_STAR, STAGED, VALUES
from .lines import DETERMINED, OPTIMAL, Doubt, Line, counters, uses
from .mentions import Mentions

_FAMILIAR = {*"VQvqfguwUWJ"}  # vectors that are arbitrary unless something is said of them
_BEST = (STAGE_Q_STAR, STAGE_V_STAR, ops.MAX_OVER, mdp.STATE_MAX)
_WELL_KNOWN = re.compile(r"(?:elementary|standard|known|basic|handy|familiar) inequality,?$")


def _shown(variable: Var) -> str:
    return text(variable).replace("•", "k")


def settled_by(line: Line, filters: Sequence[Line]) -> frozenset[Var]:
    """The symbols whose meaning a given or a definition states. A first term is not enough."""
    defined = [
        other.defines
        for other in filters
        if other.defines is not None
        and (counters(other.term) or not other.defines.sort.is_sequence)
    ]
    if line.stages is not None:
        defined += [v for v in line.term.free if v.sort == INTEGER or v in STAGED.values()]
    return line.givens.declared.union(defined, *(fact.free for fact in line.givens.facts))


def symbol_doubts(line: Line, filters: Sequence[Line], mentions: Mentions) -> Iterator[Doubt]:
    unknown = sorted(line.term.free - DETERMINED, key=str)
    constrained = settled_by(line, filters).union(
        *(o.fact.free for o in filters if o.fact is not None)
    )
    term = line.term
    if term.op not in ops.RELATIONS:
        yield Doubt("it may be a hypothesis", True)
    smaller, larger = (side.free for side in term.args[:: -1 if term.op in (ops.GE, ops.GT) else 1])
    for variable in unknown:
        name, parts = _shown(variable), Name.of(variable.name)
        free = variable not in constrained
        one_sided = (variable in smaller) != (variable in larger)
        inner = line.chain != line.number and variable in term.args[0].free
        dropped = inner if term.op is ops.EQ else variable in smaller or not smaller
        if variable.sort.is_index:
            if (
                parts.label
                or parts.star
                or parts.accent
                or not (len(parts.base) == 1 and parts.base.islower())
                or (free and one_sided and parts.base not in "sa")
            ):
                yield Doubt(f"{name} may be a particular state or action", True)
            elif free and one_sided and (parts.primes or not dropped):
                yield Doubt(f"{name} is on one side only: it may be chosen, or averaged over", True)
        elif free and one_sided and variable not in counters(term):
            arbitrary = variable.sort == mdp.pi.sort and (
                mentions.is_arbitrary(variable, line)
                or (dropped and term.op is not ops.EQ and (inner or not uses(term, OPTIMAL)))
            )
            counts = variable.name in ("k", "t", "m") and variable.sort == INTEGER
            if not (arbitrary or (counts and not line.alone)):
                yield Doubt(f"{name} is on one side only, and no formula says what it is", True)
        elif (
            free and variable not in STANDARD.values() and not mentions.is_arbitrary(variable, line)
        ):
            plain = not (parts.accent or parts.star or variable.sort.is_sequence)
            vector = variable.sort.is_vector and parts.base in _FAMILIAR
            numbered = variable.sort == mdp.pi.sort and parts.label.isdigit()
            if not (plain and (numbered or (vector and parts.label in ("", "1", "2")))):
                yield Doubt(f"no formula says what {name} is", slight=True)
    for variable in unknown:
        entries = {part for part in term.subterms() if variable in part.args[:1]}
        if variable.sort.is_sequence and len(entries) > 1 and variable not in constrained:
            yield Doubt(f"no formula relates the terms of {_shown(variable)}", True)
    sampled = not term.free.isdisjoint({P_hat, r_hat, Q_hat})
    if sampled and not term.free.isdisjoint({n, N, delta}):
        yield Doubt(
            "it is about estimates from samples, so it may hold with some probability", True
        )
    if term.op is ops.EQ and R_max in smaller ^ larger and mdp.r in term.free:
        yield Doubt("it may be about an MDP that pays the largest reward", True)
    if term.op is ops.EQ and any(map(_is_figure, term.args)) and mdp.r in term.free:
        yield Doubt("it may give a value in an example", True)
    opens = line.chain == line.number and term.op is ops.EQ
    # No equation between values and a side that has no array in it holds of every MDP.
    figures = any(all(v.sort.is_scalar for v in side) for side in (smaller, larger))
    if (
        opens
        and {mdp.r, mdp.P} <= smaller ^ larger
        and (figures or constrained.isdisjoint(unknown))
    ):
        yield Doubt("it may be about one particular MDP", True)


def _is_figure(term: Term) -> bool:
    """A number in numerals, and not the 0 or 1 that general facts have too."""
    return not term.free and any(isinstance(x, Num) and x.value > 1 for x in term.subterms())


def is_quoted(line: Line) -> bool:
    """As "the elementary inequality" in γ is, whose range goes without saying."""
    return line.term.free == {mdp.gamma} and bool(_WELL_KNOWN.search(line.setting.before))


def lone_doubts(
    line: Line, filters: Sequence[Line], recent: Sequence[Line], mentions: Mentions
) -> Iterator[Doubt]:
    """A relation that is no link of a displayed chain may well be a hypothesis."""
    assert line.relation is not None
    if not (line.alone or line.inline) or is_quoted(line):
        return
    asserted = line.setting.cue in ("concluded", "goal") or line.role == "goal"
    asserted |= line.relation.arrow in ("implies", "iff")
    asserted |= is_typical_claim(line.term)
    numbers = all(v.sort.is_scalar for v in line.term.free)
    wanted = any(
        other.setting.cue == "wanted" or (other.alone and not other.assumed) for other in filters
    )
    if (
        numbers
        and line.term.free
        and line.term.op is not ops.EQ
        and (wanted or line.inline or not asserted)
    ):
        yield Doubt("it may be a condition that is being solved", True)
    if numbers and line.term.op is ops.EQ and any(isinstance(s, Var) for s in line.term.args):
        yield Doubt("it may give a symbol its value", True)
    if numbers and line.term.op is not ops.EQ and all(not side.args for side in line.term.args):
        yield Doubt("it may be a range, or the absurd end of an argument", True)
    chosen = [
        v
        for v in sorted(line.term.free - DETERMINED, key=str)
        if not (v.sort.is_index or v.sort == INTEGER)
    ]
    chosen = [v for v in chosen if v not in {other.defines for other in filters}]
    # A calculation on numerals is no hypothesis, as the absurd 0 = 1 may be.
    calculates = line.term.op is ops.EQ and not line.term.free and line.term.depth > 3
    if (chosen or numbers) and not (asserted or calculates or line.introduces):
        yield Doubt("it may be a hypothesis", line.inline, slight=not numbers)
    worked = [
        other for other in recent if other.readings and other.spot.section == line.spot.section
    ]
    for variable in chosen if not (line.introduces or is_typical_claim(line.term)) else ():
        known = any(variable in other.term.free for other in [*filters, *worked])
        free = variable.sort.is_scalar or variable in line.givens.declared | {P_hat, r_hat}
        if not (free or known or line.givens.facts or mentions.is_arbitrary(variable, line)):
            yield Doubt(f"nothing says that it is meant for every {_shown(variable)}", slight=True)


def is_typical_claim(term: Term) -> bool:
    """Nobody supposes a bound on a norm that has no tolerance in it, or an equation for the values
    of one policy that has no maximum in it."""
    unknown = {v for v in term.free - DETERMINED if not (v.sort.is_index or v.sort == INTEGER)}
    if any(part.op in VALUES.values() for part in term.subterms()):
        return unknown <= {STAGED["pi"]} and not (unknown and uses(term, _BEST))
    if term.op is ops.EQ:
        own = len(unknown) == 1 and all(v.sort == mdp.pi.sort for v in unknown)
        both = all(unknown <= side.free for side in term.args)
        return (
            own
            and both
            and not uses(term, (*OPTIMAL, ops.MAX_OVER, mdp.STATE_MAX, linear.MIN_OVER))
        )
    measured = term.op is ops.LE and term.args[0].op in (linear.NORM_INF, linear.NORM_1)
    return measured and mdp.gamma in term.free and not any(v.sort.is_scalar for v in unknown)
