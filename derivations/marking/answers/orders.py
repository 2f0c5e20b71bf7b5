"""Comparing orders of growth, by the growth of their ratio far out along rays."""

from ...judge.inquiry import Inquiry
from ...syntax import text
from ...tactics.automatic import QUICK
from ...tactics.rewriting import replaced
from ...terms import Term, Var, mdp, ops
from ...terms.build import all_of, conjuncts
from .answer_forms import AnswerForm, Key
from .exact_answers import Match
from .rays import SMALL, GrowthPath, Region, growth, has_limit

_CONSTANT = 1000  # within which the kernel is asked to bound each side by the other


def _spelled_out(terms: list[Term], key: Key) -> tuple[list[Term], list[Term]]:
    """The terms and the other givens, with the definitions put in."""
    givens = [part for given in key.scope.given for part in conjuncts(given)]
    for at in reversed(range(len(givens))):
        name, value = givens[at].args if givens[at].op is ops.EQ else (None, None)
        if name is None or value is None or not (isinstance(name, Var) or name.op is ops.SIZE):
            continue
        if name not in value.subterms():
            del givens[at]
            terms, givens = ([replaced(t, name, value) for t in each] for each in (terms, givens))
    return terms, givens


def _is_proved(inquiry: Inquiry, key: Key, wanted: Term, value: Term) -> bool:
    free = wanted.free | value.free
    near = [ops.LE(2 * small, 1) for small in SMALL if small in free]
    near += [ops.GE(2 * mdp.gamma, 1)] * (mdp.gamma in free)
    claim = all_of(value <= _CONSTANT * wanted, wanted <= _CONSTANT * value)
    return inquiry.proof(key.state(claim, *near), QUICK) is not None


def compare_orders(
    inquiry: Inquiry, key: Key, wanted: Term, answer: AnswerForm
) -> tuple[Match, str]:
    """The result, and feedback on it."""
    (value, wanted), givens = _spelled_out([answer.term, wanted], key)
    ratio = value / wanted if value.sort.is_scalar and wanted.sort.is_scalar else None
    if ratio is None or not all(variable.sort.is_scalar for variable in ratio.free):
        return Match("undecided", None, "only orders of numbers are compared"), ""
    region = Region(ratio, givens)
    rays = region.rays(inquiry.seed)
    moved = {quantity for ray in rays for quantity in ray.moving}
    stuck = [q for q in region.quantities if has_limit(q) and q not in moved]
    doubt = ""
    untold = f"the givens keep {text(stuck[0])} from its limit" if stuck else ""
    if region.is_tangled:
        return Match("undecided", None, "the givens tie too many quantities together"), ""
    for ray in rays:
        kind, logarithm = growth(ratio, ray)
        if kind == "power" or (kind == "logarithmic" and not (key.form.soft or answer.soft)):
            detail = (
                f"as {ray}, the answer over the key has no bound "
                f"{'above' if logarithm > 0 else 'away from 0'}"
            )
            extent = "too large" if logarithm > 0 else "too small"
            by = ", by a logarithmic factor" * (kind == "logarithmic")
            return Match("different", "tested", detail), f"As {ray}, it is {extent}{by}."
        if kind == "unclear":
            untold = f"the growth as {ray} could not be told"
        elif kind == "logarithmic" and not key.form.soft:
            doubt = "the answer hides logarithmic factors that the key shows"
    for other in region.quantities:
        constant = isinstance(other, Var) and other.name[0] in "cC"
        if not has_limit(other) and not constant:
            kind = growth(ratio, GrowthPath({other: 1}, {}))[0]
            if kind != "none" and not (kind == "logarithmic" and key.form.soft):
                doubt = f"they are of one order only if {text(other)} counts as a constant"
    if not key.form.order:
        doubt = doubt or "the answer has the right order, but the key is an exact formula"
    elif (key.form.order == "Ω") != (answer.order == "Ω") and answer.order:
        doubt = doubt or "one is a lower bound and the other is not"
    if doubt:
        return Match("undecided", None, doubt), ""
    proved = _is_proved(inquiry, key, wanted, value)
    if untold and not proved:
        return Match("undecided", None, untold), ""
    return Match("equivalent", "proved" if proved else "tested"), ""
