"""The simplest models of sampled data, in which a statement about them can be searched and summed.

In the sure model nothing is left to chance: each row of a sampled matrix has one outcome. In the
coin model one row has two, and a payoff follows the same tosses. In the last, all rows have the
same two outcomes, and each is drawn once. Rows are independent in all three.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, reduce

from ..syntax import text
from ..terms import (
    INTEGER,
    SAMPLE,
    Num,
    Sort,
    Statement,
    Term,
    Var,
    as_term,
    lam,
    linear,
    mdp,
    open_with,
    ops,
    substitute,
)
from ..terms.build import (
    conjuncts,
    eq,
    expectation,
    fill,
    floor,
    forall,
    max_over,
    size,
    smaller,
    sum_over,
    sum_range,
)
from ..terms.sampling import ESTIMATES, is_random
from ..terms.sorts import function, sequence, vector
from ..terms.standard import k, omega
from ..theories.indicators import HEAVISIDE
from ..theories.laws import INDEPENDENT_ROWS, SAMPLED_OPTIMUM, SAMPLED_VALUES
from .construction.recipes import greedy_among
from .counterexample import Counterexample, describe, shown_number
from .exact import Evaluation
from .exact.probability import written_out
from .floats import Unsupported
from .instances import ExactInstance
from .runs.by_run import applied
from .runs.sources import (
    RUN,
    Draws,
    Iteration,
    atoms_of,
    draws_of,
    is_sure,
    iteration_in,
)

_LAWS = (*ESTIMATES, ops.IID)
_COIN, _TOSS = Var("(coin)", sequence(ops.RANDOM_VARIABLE)), Var("(toss)", INTEGER)
_CHANCE, _SHARE = Var("(chance of heads)"), Var("(share of heads)")


def _heads(toss: object) -> Term:
    return floor(_COIN[toss](RUN) + Fraction(1, 2))


@dataclass
class SimpleModel:
    """`values` gives each random variable of the `original` as a term in fixed ones."""

    original: Statement
    values: dict[Var, Term] = field(default_factory=dict)
    given: list[Term] = field(default_factory=list)
    # What is shown of each: a fixed variable, a formula in k, or a value at a share of heads.
    plain: dict[Var, Term] = field(default_factory=dict)
    tosses: Term | None = None
    everywhere: bool = False  # whether every row has a coin of its own

    @property
    def statement(self) -> Statement:
        """What to search: the laws hold by construction, and the rest is written out."""
        others = (rest for part in self.original.given for rest in _besides_laws(part))
        given = [*self.given, *(written_out(part, self.values) for part in others)]
        claim = written_out(self.original.claim, self.values)
        ranges = tuple(fact for fact in self.original.ranges if not is_random(fact))
        return Statement(claim, tuple(given), ranges)

    def lifted(self, found: Counterexample, steps: int, deadline: float) -> Counterexample | None:
        """The same instance for the original, if it is confirmed there, laws and all."""
        values = found.values | self.values
        needed = self.original.free.union(*(term.free for term in self.values.values()))
        evaluation = Evaluation(values, found.sizes, steps, deadline)
        if not needed <= values.keys() or not evaluation.breaks(self.original):
            return None
        told = describe(self.original, ExactInstance(values, found.sizes), [*self.values], steps)
        random = sorted(self.values, key=lambda variable: variable.name)
        shown = {text(v): self._shown(v, found, evaluation) for v in random}
        return replace(told, shown=told.shown | {k: v for k, v in shown.items() if v})

    def _shown(self, variable: Var, found: Counterexample, evaluation: Evaluation) -> str:
        if variable == SAMPLED_OPTIMUM:
            return "uniform over the actions that are best in the estimate"
        plain = self.plain[variable]
        if isinstance(plain, Var):
            return found.shown.get(text(plain), "")
        if plain.sort.is_sequence:
            inside = sorted(plain.free - self.original.free - {RUN}, key=lambda v: v.name)
            numbers = {x: as_term(found.values[x]) for x in inside}
            return text(open_with(substitute(plain, numbers | {RUN: omega}), k))
        tails, heads = (evaluation(substitute(plain, {_SHARE: Num(end)})) for end in (0, 1))
        if tails == heads or self.tosses is None:
            return shown_number(tails)
        if self.everywhere:
            return (
                f"in each row, independently, that of {shown_number(heads)} with probability "
                f"{evaluation(_CHANCE)} and otherwise that of {shown_number(tails)}"
            )
        return (
            f"the average over {text(self.tosses)} tosses of {shown_number(heads)} for heads "
            f"(probability {evaluation(_CHANCE)}) and {shown_number(tails)} for tails"
        )


@lru_cache(maxsize=64)
def models(statement: Statement) -> list[SimpleModel]:
    try:
        draws = [each for part in statement.given for each in _laws(part)]
        tossed = [each for each in draws if each.count is not None][:1]
        tossed = [each for each in tossed if all(x.sort.is_index for x in each.indices)]
        found = [_model(statement, draws, each) for each in (None, *tossed)]
        facts = (part for fact in statement.given for part in conjuncts(fact))
        if len(draws) == len(tossed) == 1 and any(fact.op is INDEPENDENT_ROWS for fact in facts):
            found.append(_model(statement, draws, tossed[0], everywhere=True))
        return found
    except Unsupported:
        return []


def _laws(hypothesis: Term) -> list[Draws]:
    return [draws_of(*pair) for pair in atoms_of(hypothesis) if pair[1].op in _LAWS]


def _besides_laws(hypothesis: Term) -> Iterator[Term]:
    if not _laws(hypothesis) and hypothesis.op is not INDEPENDENT_ROWS:
        yield hypothesis
        return
    for indices, atom in atoms_of(hypothesis):
        if atom.op not in (*_LAWS, INDEPENDENT_ROWS):
            for index in reversed(indices):
                atom = forall(index, atom)
            yield atom


def _iterations(statement: Statement) -> Iterator[Iteration]:
    for hypothesis in filter(is_sure, statement.given):
        for indices, atom in atoms_of(open_with(hypothesis.args[0], RUN)):
            if (iteration := iteration_in(indices, atom)) is not None:
                yield iteration


def _model(
    statement: Statement, draws: list[Draws], tossed: Draws | None, everywhere: bool = False
) -> SimpleModel:
    model = SimpleModel(statement, everywhere=everywhere)
    if tossed is not None:
        model.tosses = tossed.count
        model.given += [ops.IID(_COIN, 0, 1), eq(_CHANCE, expectation(RUN, _heads(1)))]
    for each in draws:
        here = _is_chosen(() if everywhere else each.indices) if each is tossed else None
        if each.estimate is not None:
            _add_estimate(model, each, here)
        if each.payoff is not None:
            _add_payoff(model, each, here)
        model.given += [written_out(fact, model.values) for fact in each.needs()]
    for iteration in _iterations(statement) if tossed is not None else ():
        _add_iterates(model, iteration)
    if SAMPLED_OPTIMUM in statement.free:
        values = written_out(substitute(SAMPLED_VALUES, {omega: RUN}), model.values)
        model.values[SAMPLED_OPTIMUM] = lam(
            RUN, greedy_among(values, fill(1 / size(mdp.A), mdp.pi.sort))
        )
    for variable in sorted(statement.free - model.values.keys(), key=lambda v: v.name):
        if (is_random(variable) and variable.sort != SAMPLE) or _is_choices(variable.sort):
            _add_constant(model, variable, steady=False)
    return model


def _chosen(index: Var) -> Var:
    return Var(f"(chosen {index.name})", index.sort)


def _is_chosen(indices: tuple[Var, ...]) -> Term:
    """1 at the one row that has two outcomes, and 0 elsewhere."""
    return reduce(lambda rest, x: rest * ops.DELTA(x, _chosen(x)), indices, as_term(1))


def _over(indices: Iterable[Var], body: Term) -> Term:
    return reduce(lambda inner, index: lam(index, inner), reversed([*indices]), body)


def _add_estimate(model: SimpleModel, draws: Draws, here: Term | None) -> None:
    assert draws.law is not None and draws.estimate is not None
    source, rows = applied(draws.law)
    if not isinstance(source, Var) or not source.sort.is_array or not set(rows) <= {*draws.indices}:
        raise Unsupported(f"{draws.law} cannot be made a coin")
    weights = Var(f"(weights for {source.name})", source.sort)
    point = Var("(point)", draws.law.sort.domain)
    row = weights(*rows)
    tails = lam(point, floor(row(point) / max_over(point, row(point))))
    on_rows = linear.STOCHASTIC if source.sort.is_matrix else linear.DISTRIBUTION
    if len(rows) > 1:
        raise Unsupported(f"{draws.law} has too many indices")
    if model.everywhere:  # rows with the same two outcomes all go wrong alike
        tails = lam(point, ops.DELTA(point, Var("(usual point)", point.sort)))
    else:
        model.given.append(on_rows(weights))
    if here is None:
        model.given.append(eq(source, _over(rows, tails)))
        _add_average(model, draws.estimate, draws.indices, draws.law, None)
        return
    swing = here * (lam(point, ops.DELTA(point, _chosen(point))) - tails)
    model.given.append(eq(source, _over(rows, tails + _CHANCE * swing)))
    _add_average(model, draws.estimate, draws.indices, draws.law, swing)


def _add_payoff(model: SimpleModel, draws: Draws, here: Term | None) -> None:
    assert draws.payoff is not None
    low, high = draws.ends
    if draws.mean is None:
        value = _add_constant(model, draws.payoff, steady=True)(*draws.indices)
        within = (low <= value) & (value <= high)
        model.given.append(reduce(lambda fact, x: forall(x, fact), draws.indices, within))
    elif here is None:
        _add_average(model, draws.payoff, draws.indices, draws.mean, None)
    else:
        # As wide as the mean allows, but for a part that is given up.
        unused = Var("(unused part of the range)")
        widest = smaller((draws.mean - low) / _CHANCE, (high - draws.mean) / (1 - _CHANCE))
        model.given += [unused >= 0, unused <= 1]
        _add_average(model, draws.payoff, draws.indices, draws.mean, here * (1 - unused) * widest)


def _add_average(
    model: SimpleModel, variable: Var, indices: tuple[Var, ...], mean: Term, swing: Term | None
) -> None:
    """The mean, moved by `swing` for each unit by which the share of heads exceeds its chance."""
    body = mean
    if swing is not None:
        # A variable of its own is worked out once, and not for each outcome.
        table = _over(indices, swing)
        named = Var(f"(swing of {variable.name})", table.sort)
        model.given.append(eq(named, table))
        body = mean + (_SHARE - _CHANCE) * named(*indices)
    model.plain[variable] = _over((x for x in indices if x.sort.is_index or x in body.free), body)
    if swing is not None:
        share = sum_range(_TOSS, 1, model.tosses, _heads(_TOSS)) / model.tosses
        if model.everywhere:
            share = _own_toss(model, *indices)
        body = substitute(body, {_SHARE: share})
    remaining, arguments = [*indices], []
    for sort in _domains(variable.sort):
        if sort == SAMPLE or remaining:
            arguments.append(RUN if sort == SAMPLE else remaining.pop(0))
    model.values[variable] = _over(arguments, body)


def _own_toss(model: SimpleModel, row: Var) -> Term:
    """The rows take the tosses in the order of some distinct numbers."""
    other, count = Var("(other row)", row.sort), size(row.sort)
    order, places = (Var(f"({name})", vector(row.sort)) for name in ("order", "places"))
    model.given += [
        eq(model.tosses, 1),
        eq(places, lam(row, sum_over(other, HEAVISIDE(order(row) - order(other))))),
        sum_over(row, places(row)) >= count * (count - 1) / 2,
    ]
    return _heads(floor(places(row)))


def _domains(sort: Sort) -> list[Sort]:
    return [sort.domain, *_domains(sort.codomain)] if sort.is_function else []


def _add_iterates(model: SimpleModel, iteration: Iteration) -> None:
    """The same error at each step, from a start that is the same distance off in every entry."""
    gamma, name = iteration.operator[2], iteration.iterates.name
    error, start = Var(f"(error of {name})"), Var(f"(start of {name})")
    model.given += [error >= -iteration.fit_error, error <= iteration.fit_error]
    shift = error / (1 - gamma) + start * gamma**iteration.step
    iterates = _over([iteration.step, RUN], mdp.Q_STAR(*iteration.operator) + shift)
    model.values[iteration.iterates] = written_out(iterates, model.values)
    model.plain[iteration.iterates] = lam(iteration.step, mdp.Q_STAR(*iteration.operator) + shift)


def _is_choices(sort: Sort) -> bool:
    return sort.is_sequence and sort.codomain.is_index


def _add_constant(model: SimpleModel, variable: Var, steady: bool) -> Var:
    """The same at every sample. Only a plain sequence, unless `steady`, may change with time."""
    domains = _domains(variable.sort)
    if SAMPLE in domains:
        domains = domains[: domains.index(SAMPLE) + 1]
    elif not _is_choices(variable.sort):
        raise Unsupported(f"{variable} cannot be drawn")
    arguments = [Var(f"(argument {at})", sort) for at, sort in enumerate(domains)]
    sort = variable(*arguments).sort
    timed = [] if steady or sort.is_index else arguments[:1]
    kept = [x for x in arguments[:-1] if x.sort != INTEGER or x in timed]
    for x in reversed(kept):
        sort = function(x.sort, sort)
    fixed = model.plain[variable] = Var(variable.name, sort)
    model.values[variable] = _over(arguments, fixed(*kept))
    return fixed
