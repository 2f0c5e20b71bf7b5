"""Statements in words: "$M$ is row-stochastic", where the printer has stochastic(M)."""

from collections.abc import Callable, Iterable, Sequence

from ..syntax import latex_declaration, text_declaration
from ..terms import BOOL, REAL, Op, Term, Var, analysis, linear, mdp, ops, unbind
from ..terms.build import all_of, conjuncts
from ..terms.sorts import sequence
from ..terms.standard import RANGES, k
from ..verdict import Formula
from .document import Words, joined, words


def _values(term: Term) -> Term:
    """What a supremum or a maximum is taken of."""
    return unbind(term.args[1], [term])[1]


def _stochastic(term: Term) -> Words:
    (matrix,) = term.args
    return words(matrix, " is a policy" if matrix.sort == mdp.pi.sort else " is row-stochastic")


def _converges(term: Term) -> Words:
    variable, entry = unbind(term.args[0], [term])
    return words(entry, " converges as ", variable, " grows")


def _conditional(term: Term) -> Words:
    return words(phrase(term.args[1]), " whenever ", phrase(term.args[0]))


def _universal(term: Term) -> Words:
    variable, body = unbind(term.args[0], [term])
    conditions, body = (
        (conjuncts(body.args[0]), body.args[1]) if body.op is ops.IMPLIES else ([], body)
    )
    if body.op is ops.FORALL and not conditions:
        return words(_universal(body), " and ", variable)
    return words(phrase(body), " for every ", chosen([variable], conditions))


def _existential(term: Term) -> Words:
    variable, body = unbind(term.args[0], [term])
    return words("there is some ", variable, " for which ", phrase(body))


_PHRASES: dict[Op | None, Callable[[Term], Words]] = {
    linear.STOCHASTIC: _stochastic,
    linear.DISTRIBUTION: lambda term: words(term.args[0], " is a distribution"),
    linear.INVERTIBLE: lambda term: words(term.args[0], " is invertible"),
    analysis.HAS_SUPREMUM: lambda term: words(_values(term), " has a supremum"),
    analysis.HAS_MAXIMUM: lambda term: words(_values(term), " has a maximum"),
    ops.TENDS: _converges,
    ops.IMPLIES: _conditional,
    ops.FORALL: _universal,
    ops.EXISTS: _existential,
}


def clauses(statement: Term) -> list[Term]:
    """The statement's conjuncts, those that make a chain such as a ≤ b ≤ c kept together."""
    chains: list[list[Term]] = []
    for part in conjuncts(statement):
        last = chains[-1][-1] if chains else part
        related = last.op in ops.RELATIONS and part.op in ops.RELATIONS
        if chains and related and last.args[1] == part.args[0]:
            chains[-1].append(part)
        else:
            chains.append([part])
    return [all_of(*chain) for chain in chains]


def is_formula(statement: Term) -> bool:
    """Whether symbols say it better than words."""
    return all(part.op not in _PHRASES for part in conjuncts(statement))


def phrase(statement: Term) -> Words:
    parts = clauses(statement)
    if len(parts) > 1 and all(part.op is analysis.HAS_SUPREMUM for part in parts):
        return words(joined(words(_values(part)) for part in parts), " have suprema")
    parts.sort(key=lambda part: part.op is ops.FORALL)  # lest "for every" seem to cover more
    return joined(_PHRASES.get(part.op, words)(part) for part in parts)


def chosen(variables: Sequence[Var], conditions: Sequence[Term]) -> Words:
    """What follows "for every": "$k \\ge 0$", or "$w$ with $Mw = 0$"."""
    usual = {part for variable in variables for part in RANGES.get(variable, ())}
    conditions = [part for part in conditions if part not in usual]
    names = joined(map(words, variables))
    if not conditions:
        return names
    first = conditions[0]
    if len(variables) == len(conditions) == 1 and first.args[:1] == (variables[0],):
        return phrase(first)
    link = " with " if all(map(is_formula, conditions)) else " such that "
    return words(names, link, phrase(all_of(*conditions)))


def declarations(variables: Iterable[Var]) -> list[Words]:
    """What follows "Let": variables of one sort are declared together."""
    by_set: dict[tuple[str, str], list[tuple[str, str]]] = {}
    functions, sets, sequences = list[Words](), list[Words](), list[Words]()
    for variable in sorted(variables, key=lambda v: (v.sort == REAL, v.name)):
        sort = variable.sort
        if sort == sequence(REAL):
            sequences.append(words("(", variable[k], ")"))
            continue
        if sort.is_function and not sort.is_array and not sort.is_sequence:
            (sets if sort.codomain == BOOL else functions).append(words(variable))
            continue
        name, within = text_declaration(variable).split(" ∈ ", 1)
        latex_name, latex_within = latex_declaration(variable).split(r" \in ", 1)
        by_set.setdefault((within, latex_within), []).append((name, latex_name))
    found = [
        words(
            Formula(
                f"{', '.join(name for name, _ in names)} ∈ {within}",
                rf"{', '.join(name for _, name in names)} \in {latex_within}",
            )
        )
        for (within, latex_within), names in by_set.items()
    ]
    for named, noun in ((sequences, "real sequence"), (sets, "set"), (functions, "real function")):
        if named:
            found.append(words(joined(named), f" be {noun}s" if named[1:] else f" be a {noun}"))
    return found
