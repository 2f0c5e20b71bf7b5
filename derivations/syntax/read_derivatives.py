"""Derivatives in a real or a vector, and gradients in a parameter."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from ..terms import REAL, Num, SortError, Term, Var, conditions, lam, linear, mdp, ops
from ..terms.binding import fresh
from ..terms.build import eq, fill, forall, implies
from ..terms.declaration import about
from ..theories import gradients
from ..theories.gradients import Derivative, Slope
from .choices import Fork
from .dependence import depends, meanings, rests_on, tied_symbol
from .environment import Reader
from .faults import fault, refusal
from .names import Name, letter_of
from .printing import latex
from .tree import Node, joined, unwrapped
from .written import Symbol, scripts_of

_PARAMETER = re.compile(
    r"\s*\$?(\\?[^\W\d_]+)\$?\s*(?:\\(?:text|mbox)[a-z]*\s*\{\s*|\s)"
    r"(?:is |be )?an? parameter\s*\}?\.?\s*"
)
OPERATORS = ("nabla", "derivative")
_USUAL = {"pi": mdp.pi.sort, "P": mdp.P.sort, "Q": mdp.Q.sort, "V": mdp.V.sort, "r": mdp.r.sort}
_WEIGHTS = (linear.DISTRIBUTION, linear.STOCHASTIC)


def parameter_in(given: object) -> str | None:
    r"""The letter of `\theta \text{ is a parameter}`."""
    found = _PARAMETER.fullmatch(given) if isinstance(given, str) else None
    try:
        return found and letter_of(found[1])
    except ValueError as error:
        raise SortError(str(error)) from None


def has_derivative(node: Node) -> bool:
    return any(part.matches("operator", *OPERATORS) for part in node.walk())


def parametrised(r: Reader, symbol: Symbol) -> None:
    """Declare a symbol such as π_θ at its first use, and note that a distribution is positive."""
    name = symbol.labelled
    if name is None or Name.of(name).label not in r.symbols.parameters or name in r.awaited:
        return
    variable = r.symbols.variables.get(name)
    if variable is None:
        variable = Var(name, _USUAL.get(symbol.name.base, REAL))
    if name not in r.symbols.variables and variable.sort.is_matrix:
        r.implied.append(linear.STOCHASTIC(variable))
    r.symbols.declare(variable)
    if _is_weights(r, variable):
        r.implied.append(variable > 0)


def _is_weights(r: Reader, variable: Var) -> bool:
    stated = r.symbols.ranges.get(variable)
    if stated is None:
        usual = Name.of(variable.name).base in ("pi", "P") and variable.sort.is_matrix
        return usual and variable not in r.symbols.definitions
    return any(fact.op in _WEIGHTS for fact in stated)


def reach_of_derivative(r: Reader, node: Node, factors: Sequence[Node]) -> int:
    """It covers the product after it, though `∇log π(a|s) Q(s,a)` may mean the logarithm alone."""
    end = 0
    while end < len(factors) - 1 and factors[end].matches("operator", "log", "exp"):
        end += 1
    first = scripts_of(factors[end])[0]
    if first.kind == "operator":
        return len(factors)
    end += 1
    called = end < len(factors) and scripts_of(factors[end])[0].matches("group", "round")
    end += called and first.kind in ("NAME", "accent")
    return end if end < len(factors) and r.choices.other(Fork.BODY, r.quote(node)) else len(factors)


def differentiated(r: Reader, node: Node, body: Node) -> Term:
    scripts = scripts_of(node)[1]
    if [script.kind for script in scripts] not in ([], ["sub"]):
        raise fault(node, f"{r.quote(node)} takes no such script: write each derivative in turn")
    below = unwrapped(scripts[0].parts[0]) if scripts else None
    names = [below.value] if below else sorted(r.symbols.parameters)
    if len(names) == 1 and names[0] in r.symbols.parameters:
        found = _in_parameter(r, names[0], r.term(body), body)
    elif below is None:
        raise refusal(node, r"in what is this a gradient? Give \theta \text{ is a parameter}")
    else:
        found = _in_variable(r, r.term(below), r.term(body), joined("", [below, body]))
    # Where the rules divide by 0 they give no derivative, and nothing is claimed.
    bound = {binding.variable for binding in r.bindings}
    extra = [x for x in conditions(found.args[2]) if x not in conditions(found.args[1])]
    extra = [x for x in extra if all(part.op is not linear.INVERTIBLE for part in x.subterms())]
    r.implied += [x for x in extra if x.free and x.free.isdisjoint(bound)]
    return found


def _require_policy_parameter(r: Reader, value: Term, roots: set[Var], place: Node) -> None:
    """Texts leave the parameter off π. Its derivative would be 0, and any identity 0 = 0."""
    if mdp.pi in rests_on(r, value) and not depends(r, value, roots):
        message = r"does \pi vary here? Write \pi_\theta, and give \theta \text{ is a parameter}"
        raise refusal(place, message)


def _no_rule(place: Node, term: Term) -> Slope:
    raise fault(place, f"{about(term.op).words or latex(term)} may have no derivative")


def _in_variable(r: Reader, by: Term, value: Term, place: Node) -> Term:
    variable, entry = (by.args[0], by.args[1]) if by.op is ops.APPLY else (by, None)
    if not isinstance(variable, Var) or not (variable.sort == REAL or variable.sort.is_vector):
        raise fault(place, "a derivative is in a declared real, a vector or an entry of one")
    index = fresh("x", by.sort.domain, [by, value]) if by.sort.is_vector else None
    entry = index or entry
    unit = Num(1) if entry is None else linear.identity(entry.sort)(entry)
    opened: list[Term] = []

    def slope_of(term: Term) -> Slope:
        if term == variable:
            return unit
        if not isinstance(term, Var) or term in opened:
            return _no_rule(place, term)
        opened.append(term)
        found = derivative.of(meanings(r)[term])
        opened.pop()
        return found

    _require_policy_parameter(r, value, {variable}, place)
    _require_untied(r, variable, value, place)
    derivative = Derivative(lambda term: depends(r, term, {variable}), slope_of)
    derivative.around = [variable, unit]
    slope = derivative.of(value)
    if index is None:
        return gradients.written(gradients.DERIVATIVES, by, value, slope)
    if not value.sort.is_scalar:
        raise fault(place, "a gradient in a vector is that of a number")
    return gradients.VECTOR_GRADIENT(by, value, lam(index, slope) if slope else fill(0, by.sort))


def _require_untied(r: Reader, variable: Var, value: Term, place: Node) -> None:
    """Every symbol that is held fixed is one that nothing shows to vary."""
    total = not any(sign in r.source for sign in (r"\partial", "∂", "nabla", "∇"))

    def may_follow(symbol: Var) -> bool:
        return total and symbol != variable and not symbol.sort.is_index and symbol not in meant

    meant = meanings(r)
    named = (x for x in rests_on(r, value) if Name.of(x.name).label == variable.name)
    undefined = (
        x for x in named if x not in r.symbols.definitions and not depends(r, x, {variable})
    )
    tied = min(undefined, key=str, default=None) or tied_symbol(r, value, {variable}, may_follow)
    if tied is not None:
        partial = tied_symbol(r, value, {variable}, lambda _: False) is None and total
        advice = "Write it out, or define the whole symbol with :="
        advice += r"; to hold it fixed, write \partial" * partial
        raise refusal(place, f"does {latex(tied)} vary with {latex(variable)}? {advice}")


def _in_parameter(r: Reader, parameter: str, value: Term, place: Node) -> Term:
    meant = meanings(r)
    behind = [value, *(meant[x] for x in rests_on(r, value) if x in meant)]
    if any(part.op in gradients.GRADIENTS for term in behind for part in term.subterms()):
        raise fault(place, "a second derivative in a parameter cannot be stated")
    own = {v for v in r.symbols.variables.values() if parameter in (v.name, Name.of(v.name).label)}
    _require_policy_parameter(r, value, own, place)
    if tied := tied_symbol(r, value, own, lambda x: x in own and x.name != parameter):
        name = latex(Var(parameter))
        message = (
            f"does the equation on {latex(tied)} hold for every {name}? Then define it with :="
        )
        raise refusal(place, message)
    opened: list[Term] = []

    def is_defined(variable: Term) -> bool:
        """`π_θ = π'` says what it is at this θ, and `π_θ := …` what it is at every θ."""
        through = variable in meant and depends(r, meant[variable], own - {variable})
        return variable in r.symbols.definitions or through

    def companion(kind: str, variable: Var) -> Var:
        name = Name.of(variable.name)
        which = "" if parameter == next(iter(r.symbols.parameters)) else parameter
        return Var(str(name._replace(base=kind, label=name.base + which)), variable.sort)

    def score_of(term: Term) -> Slope:
        if term.op is ops.APPLY and not derivative.varies(term.args[1]):
            score = score_of(term.args[0])
            return score and score(term.args[1])
        if not (isinstance(term, Var) and term in own and _is_weights(r, term)) or is_defined(term):
            return None
        score = companion("score", term)
        centred = gradients.CENTRED_ROWS if term.sort.is_matrix else gradients.CENTRED
        r.implied += [term > 0, centred(score, term)]
        return score

    def slope_of(term: Term) -> Slope:
        if not isinstance(term, Var) or term in opened:
            return _no_rule(place, term)
        if not is_defined(term):
            slope = companion("slope", term)
            r.implied += _at_rest(r.symbols.ranges.get(term, ()), term, slope, derivative.varies)
            return slope
        opened.append(term)
        found = derivative.of(meant[term])
        opened.pop()
        return found

    derivative = Derivative(lambda term: depends(r, term, own), slope_of, score_of)
    by = r.symbols.variables.get(parameter)
    by = by if by is not None and by.sort == REAL else Var(parameter)
    if by in rests_on(r, value):  # a real parameter has one coordinate
        derivative.slope_of = lambda term: Num(1) if term == by else slope_of(term)
    return gradients.written(gradients.GRADIENTS, by, value, derivative.of(value))


def _at_rest(
    within: Sequence[Term], variable: Var, slope: Var, varies: Callable[[Term], bool]
) -> Iterator[Term]:
    """What stays within a closed range does not move where it touches a fixed end."""
    indices = [Var(f"x_{at}", sort) for at, sort in enumerate(variable.sort.shape or ())]
    for fact in within:
        if fact.op in (ops.LE, ops.GE) and fact.args[0] == variable and not varies(fact.args[1]):
            end = fact.args[1].args[0] if fact.args[1].op is ops.FILL else fact.args[1]
            rests = implies(eq(variable(*indices), end), eq(slope(*indices), 0))
            for index in reversed(indices):
                rests = forall(index, rests)
            yield rests
