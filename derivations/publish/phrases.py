"""Statements in words: "$M$ is row-stochastic", where the printer has stochastic(M)."""

from collections.abc import Callable, Iterable, Sequence

from ..library.wordings import WORDINGS
from ..syntax import latex_declaration, text_declaration
from ..syntax.names import STANDARD_NOTATION
from ..syntax.print_sampling import IN_WORDS, wording_of
from ..syntax.sets import set_of
from ..syntax.styles import Latex
from ..terms import (
    BOOL,
    REAL,
    SAMPLE,
    Op,
    Sort,
    Term,
    Var,
    analysis,
    linear,
    mdp,
    open_with,
    ops,
    unbind,
)
from ..terms.build import all_of, conjuncts
from ..terms.declaration import about
from ..terms.standard import RANGES, for_every, k, omega
from ..theories.horizon import EPISODIC, FINITE_HORIZON
from ..verdicts.verdict import Printed
from .document import Words, formula, joined, words


def _values(term: Term) -> Term:
    """What a supremum or a maximum is taken of."""
    return unbind(term.args[1], [term])[1]


def _as_declared(statement: Term) -> Words:
    said = about(statement.op).words
    return words(statement.args[0], f" {said}") if said else words(statement)


def _stochastic(term: Term) -> Words:
    (matrix,) = term.args
    return words(matrix, " is a policy" if matrix.sort == mdp.pi.sort else " is row-stochastic")


def _horizon(term: Term) -> Words:
    usual = term.args[1:] == EPISODIC.given.args[1:]
    return words("there are ", term.args[0], " stages") if usual else words(term)


def _member(term: Term) -> Words:
    """A predicate is declared as a set."""
    within, point = map(formula, term.args)
    return (Printed(f"{point.text} ∈ {within.text}", rf"{point.latex} \in {within.latex}"),)


def _converges(term: Term) -> Words:
    variable, entry = unbind(term.args[0], [term])
    return words(entry, " converges as ", variable, " grows")


def _conditional(term: Term) -> Words:
    return words(phrase(term.args[1]), " whenever ", phrase(term.args[0]))


def _is_unrestricted(universal: Term) -> bool:
    return unbind(universal.args[0], [universal])[1].op is not ops.IMPLIES


def _law(term: Term) -> Words:
    return words(*(_interval(*x) if isinstance(x, tuple) else x for x in wording_of(term)))


def _interval(*ends: Term) -> Printed:
    low, high = map(formula, ends)
    return Printed(f"[{low.text}, {high.text}]", f"[{low.latex}, {high.latex}]")


def _universal(term: Term) -> Words:
    if term in WORDINGS:
        return words(WORDINGS[term])
    variable, body = unbind(term.args[0], [term])
    if variable.sort == SAMPLE:
        return phrase(body)
    conditions, body = (
        (conjuncts(body.args[0]), body.args[1]) if body.op is ops.IMPLIES else ([], body)
    )
    if body.op is ops.FORALL and not conditions and _is_unrestricted(body):
        return words(_universal(body), " and ", variable)
    return words(phrase(body), " for every ", chosen([variable], conditions))


def _existential(term: Term) -> Words:
    variable, body = unbind(term.args[0], [term])
    return words("there is some ", variable, " for which ", phrase(body))


_PHRASES: dict[Op | None, Callable[[Term], Words]] = {
    linear.STOCHASTIC: _stochastic,
    FINITE_HORIZON: _horizon,
    analysis.HAS_SUPREMUM: lambda term: words(_values(term), " has a supremum"),
    analysis.HAS_MAXIMUM: lambda term: words(_values(term), " has a maximum"),
    analysis.BOUNDED_VARIABLE: lambda term: words(open_with(term.args[0], omega), " is bounded"),
    **dict.fromkeys(IN_WORDS, _law),
    ops.APPLY: _member,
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
    return all(
        part.op not in _PHRASES and not about(part.op).words for part in conjuncts(statement)
    )


def _under_one_quantifier(parts: Sequence[Term]) -> Term | None:
    """∀k (A and B), if the parts are ∀k A and ∀k B over the standard range of k."""
    if any(part.op is not ops.FORALL for part in parts):
        return None
    variable, _ = unbind(parts[0].args[0], parts)
    if any(part.args[0].sort.domain != variable.sort for part in parts):
        return None
    bodies = [open_with(part.args[0], variable) for part in parts]
    usual = all_of(*RANGES.get(variable, ()))
    if any(body.op is not ops.IMPLIES or body.args[0] != usual for body in bodies):
        return None
    return for_every(variable, all_of(*(body.args[1] for body in bodies)))


def phrase(statement: Term) -> Words:
    parts = clauses(statement)
    if len(parts) > 1 and all(part.op is analysis.HAS_SUPREMUM for part in parts):
        return words(joined(words(_values(part)) for part in parts), " have suprema")
    if (
        len(parts) > 1
        and WORDINGS.keys().isdisjoint(parts)
        and (merged := _under_one_quantifier(parts)) is not None
    ):
        return _universal(merged)
    parts.sort(key=lambda part: part.op is ops.FORALL)  # lest "for every" seem to cover more
    return joined(_PHRASES.get(part.op, _as_declared)(part) for part in parts)


def chosen(variables: Sequence[Var], conditions: Sequence[Term]) -> Words:
    """What follows "for every": "$k \\ge 0$", or "$w$ with $Mw = 0$"."""
    usual = {part for variable in variables for part in RANGES.get(variable, ())}
    conditions = [part for part in conditions if part not in usual]
    names = joined(words("pair " * (each.sort == mdp.SA), each) for each in variables)
    if not conditions:
        return names
    first = conditions[0]
    if (
        len(variables) == len(conditions) == 1
        and variables[0] in first.args[: 1 + (first.op is ops.APPLY)]
    ):
        return phrase(first)
    link = " with " if all(map(is_formula, conditions)) else " such that "
    return words(names, link, phrase(all_of(*conditions)))


_SEQUENCES = {REAL: "real sequence", mdp.A: "sequence of actions"}


def _declared(variable: Var) -> tuple[Printed, Printed | str]:
    """The variable, and the set that it lies in or the noun for it."""
    sort = variable.sort
    if sort.is_sequence:
        entry = formula(variable[k])
        name = Printed(f"({entry.text})", f"({entry.latex})")
        if sort.codomain.is_vector:
            return name, f"sequence of vectors over {_over(sort.codomain.domain)}"
        return name, _SEQUENCES.get(sort.codomain, "sequence")
    if sort.is_function and not sort.is_array:
        return formula(variable), "set" if sort.codomain == BOOL else "function"
    text, latex = text_declaration(variable), latex_declaration(variable)
    return formula(variable), Printed(text.partition(" ∈ ")[2], latex.partition(r" \in ")[2])


def _over(index: Sort) -> str:
    return f"${set_of(index, Latex(STANDARD_NOTATION))}$"


def declarations(variables: Iterable[Var]) -> list[Words]:
    """What follows "Let": variables of one kind are declared together."""
    kinds: dict[Printed | str, list[Printed]] = {}
    for variable in sorted(variables, key=lambda v: (v.sort.is_scalar, v.name)):
        name, kind = _declared(variable)
        kinds.setdefault(kind, []).append(name)
    found = []
    for kind, names in kinds.items():
        if isinstance(kind, Printed):
            text, latex = ", ".join(n.text for n in names), ", ".join(n.latex for n in names)
            found.append(words(Printed(f"{text} ∈ {kind.text}", rf"{latex} \in {kind.latex}")))
        else:
            noun, of, rest = kind.partition(" of ")
            described = f"{noun}s{of}{rest}" if names[1:] else f"a {kind}"
            found.append(words(joined(map(words, names)), f" be {described}"))
    return found
