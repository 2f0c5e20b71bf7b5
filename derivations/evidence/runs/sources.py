"""Finding, in a statement's hypotheses, how each random variable is to be produced."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...terms import (
    BOOL,
    INTEGER,
    SAMPLE,
    Lam,
    Statement,
    Term,
    Var,
    lam,
    linear,
    mdp,
    open_with,
    ops,
    substitute,
    unbind,
)
from ...terms.build import conjuncts, forall
from ...terms.sampling import ESTIMATES, PULLS, SAMPLE_MEAN, is_random
from ...terms.sorts import function, sequence, vector
from ...theories.laws import INDEPENDENT_ROWS
from ..floats import Unsupported
from .by_run import applied, drawn_in

RUN = Var("(run)", SAMPLE)
_TWO_POINT_SORTS = (ops.RANDOM_VARIABLE, sequence(ops.RANDOM_VARIABLE))


@dataclass
class Draws:
    """A hypothesis that gives a law, at every value of the `indices`."""

    indices: tuple[Var, ...]
    estimate: Var | None = None  # the empirical law of draws from `law`
    law: Term | None = None
    payoff: Var | None = None  # the average of `count` draws, or without a count, all of them
    count: Term | None = None
    mean: Term | None = None
    ends: tuple[Term, ...] = ()

    def needs(self) -> Iterator[Term]:
        facts = [] if self.count is None else [self.count >= 1]
        facts += [] if self.law is None else [linear.DISTRIBUTION(self.law)]
        if self.ends:
            low, high = self.ends
            facts += [low <= high] if self.mean is None else [self.mean >= low, self.mean <= high]
        for fact in facts:
            for index in self.indices:
                fact = forall(index, fact) if index in fact.free else fact
            yield fact


@dataclass(frozen=True)
class Iteration:
    """Fitted Q-iteration. The operator's parts are terms in `step` and `RUN`."""

    iterates: Var
    step: Var
    operator: tuple[Term, ...]  # P, r and γ
    fit_error: Term


@dataclass(frozen=True)
class Play:
    """UCB. `rewards` is an iid sequence for each arm, or else a vector of their means."""

    arms: Var
    estimates: Var
    logarithm: Term
    rewards: Var


@dataclass
class Sources:
    claim: Term  # any free sample is `RUN`, here and below
    setting: list[Term] = field(default_factory=list)  # hypotheses about nothing random
    surely: list[Term] = field(default_factory=list)  # to hold in every run
    supposed: list[Term] = field(default_factory=list)  # the other hypotheses, but for the laws
    draws: list[Draws] = field(default_factory=list)
    iterations: list[Iteration] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)
    events: list[Var] = field(default_factory=list)  # of which no law is given
    fixed: list[Var] = field(default_factory=list)


def needs_runs(statement: Statement) -> bool:
    """Whether it is beyond exact sums over two-point laws."""
    parts = (part for term in (statement.claim, *statement.given) for part in term.subterms())
    return any(
        is_random(variable) and variable.sort not in _TWO_POINT_SORTS for variable in statement.free
    ) or any(part.op in (*ESTIMATES, PULLS) for part in parts)


def sources_of(statement: Statement) -> Sources:
    claim, *hypotheses = _in_one_run(statement)
    if is_sure(claim) and RUN not in claim.free:
        claim = open_with(claim.args[0], RUN)
    found, means = Sources(claim), []
    for hypothesis in dict.fromkeys(part for whole in hypotheses for part in conjuncts(whole)):
        atoms = list(atoms_of(hypothesis))
        if hypothesis.op is INDEPENDENT_ROWS:  # runs draw each row by itself
            continue
        if not is_random(hypothesis):
            found.setting.append(hypothesis)
        elif all(atom.op in (*ESTIMATES, ops.IID) or _mean(atom) for _, atom in atoms):
            found.draws += [draws_of(*pair) for pair in atoms if not _mean(pair[1])]
            means += [(indices, mean) for indices, atom in atoms if (mean := _mean(atom))]
        elif is_sure(hypothesis):
            found.surely.append(open_with(hypothesis.args[0], RUN))
        else:
            found.supposed.append(hypothesis)
    for indices, (source, arguments, mean) in means:
        owners = [d for d in found.draws if d.payoff == source and d.mean is None]
        if not owners or arguments != list(indices):
            raise Unsupported(f"the mean of {source} cannot be set")
        owners[0].mean = substitute(mean, dict(zip(indices, owners[0].indices, strict=True)))
    free = claim.free.union(*(hypothesis.free for hypothesis in hypotheses)) - {RUN}
    variables = sorted(free, key=lambda variable: (variable.name, str(variable.sort)))
    found.fixed = [variable for variable in variables if not is_random(variable)]
    _add_algorithms(found, [variable for variable in variables if is_random(variable)])
    found.setting += [fact for draws in found.draws for fact in draws.needs()]
    found.setting += [iteration.fit_error >= 0 for iteration in found.iterations]
    return found


def is_sure(term: Term) -> bool:
    return term.op is ops.FORALL and term.args[0].sort.domain == SAMPLE


def _in_one_run(statement: Statement) -> list[Term]:
    """A statement about any play of a bandit is tried on the play of one run."""
    parts = [statement.claim, *statement.hypotheses]
    samples = [variable for variable in statement.free if variable.sort == SAMPLE]
    if len(samples) > 1:
        raise Unsupported("two samples cannot be compared")
    changes: dict[Var, Term] = dict.fromkeys(samples, RUN)
    played = {x.args[0] for part in parts for x in part.subterms() if x.op is PULLS}
    for arms in played & statement.free:
        t, history = Var("t", INTEGER), (arms.sort, sequence(vector(arms.sort.codomain)))
        for x in statement.free:
            if x.sort in history:
                random = Var(x.name, sequence(function(SAMPLE, x.sort.codomain)))
                changes[x] = lam(t, random[t](RUN))
    return [substitute(part, changes) for part in parts]


def atoms_of(term: Term, indices: tuple[Var, ...] = ()) -> Iterator[tuple[tuple[Var, ...], Term]]:
    """The parts of a hypothesis, without their guards: to meet them all is to meet it."""
    if term.op is ops.AND:
        for part in term.args:
            yield from atoms_of(part, indices)
    elif term.op is ops.IMPLIES:
        yield from atoms_of(term.args[1], indices)
    elif term.op is ops.FORALL and term.args[0].sort.domain != SAMPLE:
        index, body = unbind(term.args[0], indices)
        yield from atoms_of(body, (*indices, index))
    else:
        yield indices, term


def _mean(atom: Term) -> tuple[Term, list[Term], Term] | None:
    for side, other in (atom.args, atom.args[::-1]) if atom.op is ops.EQ else ():
        if (drawn := drawn_in(side)) and not is_random(other):
            return *drawn, other
    return None


def draws_of(indices: tuple[Var, ...], atom: Term) -> Draws:
    def variable(term: Term) -> Var:
        source, arguments = applied(open_with(term, RUN) if isinstance(term, Lam) else term)
        countable = all(x.sort.is_index or x.sort == INTEGER for x in indices)
        if isinstance(source, Var) and countable and [*indices] == [*filter(RUN.__ne__, arguments)]:
            return source
        raise Unsupported(f"{term} cannot be drawn")

    first, *rest = atom.args
    if atom.op is ops.IID:
        if isinstance(first, Lam):
            raise Unsupported(f"{first} cannot be drawn")
        return Draws(indices, payoff=variable(first), ends=tuple(rest))
    if atom.op is SAMPLE_MEAN:
        return Draws(indices, None, None, variable(first), rest[1], rest[0], tuple(rest[2:]))
    draws = Draws(indices, variable(first), rest[0], count=rest[1])
    if atom.op is ops.EMPIRICAL_WITH:
        draws.payoff, draws.mean, draws.ends = variable(rest[2]), rest[3], tuple(rest[4:])
    return draws


def _add_algorithms(found: Sources, waiting: list[Var]) -> None:
    def take(*variables: Term | None) -> None:
        for variable in variables:
            if variable is not None:
                if variable not in waiting:
                    raise Unsupported(f"{variable} is given two laws")
                waiting.remove(variable)

    for draws in found.draws:
        take(draws.estimate, draws.payoff)
    for hypothesis in found.surely:
        for indices, atom in atoms_of(hypothesis):
            if (iteration := iteration_in(indices, atom)) and iteration.iterates in waiting:
                take(iteration.iterates)
                found.iterations.append(iteration)
    if play := _play(found, waiting):
        take(play.arms, play.estimates)
        found.plays.append(play)
    for variable in waiting:
        sort = variable.sort
        while sort.domain.is_index or sort.domain == INTEGER:
            sort = sort.codomain
        if sort != function(SAMPLE, BOOL) or found.draws or found.plays:
            raise Unsupported(f"nothing says how {variable} is drawn")
        found.events.append(variable)


def iteration_in(indices: tuple[Var, ...], atom: Term) -> Iteration | None:
    """‖Q_{k+1} − T Q_k‖ ≤ η, for the Bellman operator of any model."""
    if len(indices) != 1 or atom.op is not ops.LE or is_random(atom.args[1]):
        return None
    (step,), (distance, fit_error) = indices, atom.args
    if distance.op is not linear.NORM_INF or distance.args[0].op is not ops.SUB:
        return None
    for following, backup in (distance.args[0].args, distance.args[0].args[::-1]):
        iterates, arguments = applied(following)
        operator, operands = applied(backup)
        if (
            isinstance(iterates, Var)
            and arguments == [step + 1, RUN]
            and operator.op is mdp.BELLMAN
            and operands == [iterates[step](RUN)]
            and step not in fit_error.free
        ):
            return Iteration(iterates, step, operator.args, fit_error)
    return None


def _play(found: Sources, waiting: list[Var]) -> Play | None:
    """Arms chosen with the bonus √(L/(2n)), where n counts their pulls."""
    for hypothesis in found.surely + found.supposed:
        for part in hypothesis.subterms():
            if part.op is not ops.DIV or part.args[1].op is not ops.MUL:
                continue
            logarithm, pulls = part.args[0], part.args[1].args[1]
            if pulls.op is PULLS and not logarithm.loose and not is_random(logarithm):
                arm = pulls.args[2].sort
                sorts = [sequence(function(SAMPLE, each)) for each in (arm, vector(arm))]
                history = [[x for x in waiting if x.sort == sort] for sort in sorts]
                rewards = [
                    d.payoff
                    for d in found.draws
                    if d.payoff is not None and d.payoff.sort == function(arm, _TWO_POINT_SORTS[1])
                ] or [x for x in found.fixed if x.sort == vector(arm)]
                if all(len(options) == 1 for options in (*history, rewards)):
                    return Play(history[0][0], history[1][0], logarithm, rewards[0])
    return None
