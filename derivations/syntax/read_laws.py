"""Givens that declare random variables, and say how they are drawn."""

from __future__ import annotations

from ..terms import INTEGER, REAL, Num, SortError, Statement, Term, Var, lam, ops
from ..terms.build import all_of
from ..terms.sorts import sequence
from ..terms.standard import RANGES, P, omega, r_hat
from ..theories import laws
from .environment import Reader, reads
from .faults import fault, refusal
from .read_sets import domain
from .read_statements import is_new
from .read_symbols import declare_new, is_indexed
from .tree import Node, unwrapped
from .unsized import Value
from .written import Symbol, symbol_of

_IN_AN_INTERVAL = {
    "iid": (ops.IID, "iid"),
    "independent": (laws.INDEPENDENT_IN, "independent"),
    "martingale": (laws.MARTINGALE_IN, "martingale differences"),
}
_SUBGAUSSIAN = r"write X \text{ is } \sigma\text{-subgaussian}"


@reads("law")
def _law(r: Reader, node: Node) -> Value:
    if node.value in _IN_AN_INTERVAL:
        return _in_an_interval(r, node)
    if node.value == "generative":
        return _generative_model(r, node)
    if node.value not in ("subgaussian", "independent subgaussian", "iid subgaussian"):
        raise fault(node, "these laws cannot be combined: state one in each given")
    if len(node.parts) != 2:
        raise fault(node, _SUBGAUSSIAN)
    return _subgaussian(r, node)


def _listed(node: Node) -> tuple[list[Node], Node]:
    *others, last = node.parts if node.kind == "list" else (node,)
    return others, last


def _counts(r: Reader, symbol: Symbol, others: list[Node]) -> bool:
    return symbol.sub is not None and bool(
        others or is_indexed(r, symbol) or symbol.sub.value == "j"
    )


def _family(r: Reader, node: Node, others: list[Node], last: Node, form: str) -> Var:
    """Declare the X of X_i, or of X_1, …, X_n."""
    symbol = symbol_of(last)
    if symbol is None or symbol.raised:
        raise fault(last, form)
    written = [symbol_of(other) for other in others if not other.matches("CONSTANT", "dots")]
    if any(other is None or other.name != symbol.name for other in written):
        raise fault(node, "declare one family of random variables in each given")
    if symbol.sub is None or not _counts(r, symbol, others):
        raise fault(last, form)
    name = str(symbol.name)
    variables = r.symbols.sequences.get(name) or Var(name, sequence(ops.RANDOM_VARIABLE))
    if name not in r.symbols.sequences and not r.may_declare:
        raise fault(node, "random variables are declared in a given")
    if written and written[0] and written[0].sub:
        r.symbols.draws[name] = r.term(written[0].sub, INTEGER), r.term(symbol.sub, INTEGER)
    r.symbols.declare(variables)
    return variables


def _require_steady(place: Node, what: str, others: list[Node], last: Node, *terms: Term) -> None:
    free = {variable for term in terms for variable in term.free}
    if omega in free:
        raise fault(place, f"{what} cannot be random")
    symbol = symbol_of(last)
    index = symbol.sub.value if symbol and symbol.sub and not others else None
    if index in {variable.name for variable in free}:
        raise fault(place, f"{what} cannot change with {index}: weight the variables instead")


def _in_an_interval(r: Reader, node: Node) -> Term:
    (others, chain), (law, words) = _listed(node.parts[0]), _IN_AN_INTERVAL[node.value]
    form = rf"write X_i \in [0, 1] \text{{ {words}}}, with a closed interval"
    if chain.kind != "chain" or len(chain.parts) != 3 or chain.parts[1].value != "in":
        raise fault(chain, form)
    within = domain(r, chain.parts[2])
    if symbol_of(chain.parts[0]) is None or within.limits is None or within.sort != REAL:
        raise fault(chain, form)
    variables = _family(r, node, others, chain.parts[0], form)
    ends = "the ends of the interval"
    _require_steady(chain.parts[2], ends, others, chain.parts[0], *within.limits)
    return law(variables, *within.limits)


def _subgaussian(r: Reader, node: Node) -> Term:
    (others, last), written = _listed(node.parts[0]), node.parts[1]
    scale, symbol = r.term(written, REAL), symbol_of(last)
    if scale.op is ops.POW and scale.args[1] == Num(2):
        raise refusal(
            written, r"is this a variance? Write its root, as in \sigma\text{-subgaussian}"
        )
    _require_steady(written, "the parameter", others, last, scale)
    if r.may_declare and scale.free:
        r.implied.append(scale > 0)
    if node.value == "subgaussian" and not (
        symbol and r.may_declare and _counts(r, symbol, others)
    ):
        if others:
            raise fault(node, "declare one random variable in each given")
        if symbol is not None and is_new(r, last):
            declare_new(r, symbol, last, ops.RANDOM_VARIABLE)
        variable = r.term(last, REAL)
        if omega not in variable.free:
            raise fault(last, f"{r.quote(last)} is not random")
        plain = variable.op is ops.APPLY and omega not in variable.args[0].free
        return laws.SUBGAUSSIAN(variable.args[0] if plain else lam(omega, variable), scale)
    variables = _family(
        r, node, others, last, r"write X_i \text{ are independent and } \sigma\text{-subgaussian}"
    )
    if node.value == "subgaussian":
        return laws.EACH_SUBGAUSSIAN(variables, scale)
    same = [laws.ONE_LAW(variables)] * node.value.startswith("iid")
    return all_of(laws.INDEPENDENT_SUBGAUSSIAN(variables, scale), *same)


def _generative_model(r: Reader, node: Node) -> Term:
    written = unwrapped(node.parts[0])
    if not r.may_declare or r.model.letters.get("P") != P:
        raise fault(node, "a generative model is a given, and is of a discounted MDP")
    for variable in (laws.SAMPLED_MODEL, laws.SAMPLED_OPTIMUM):
        if r.symbols.variables.get(variable.name, variable) != variable:
            raise fault(node, "the estimated model has been given another meaning")
        r.symbols.declare(variable)
    if (symbol := symbol_of(written)) is not None and is_new(r, written):
        declare_new(r, symbol, written, INTEGER)
    count = r.term(written, INTEGER)
    if (count >= 1) not in RANGES.get(count, ()) and not (isinstance(count, Num) and count.value):
        r.implied.append(count >= 1)
    (model,) = r.parameters((P,), node)
    return all_of(laws.sampled_from(model, count), laws.INDEPENDENT_ROWS(laws.SAMPLED_MODEL))


def require_known_rewards(statement: Statement) -> None:
    """Left alone, r̂ would be any vector at all, which nobody who samples a model means."""
    unknown = all(r_hat not in fact.free for fact in statement.given)
    if unknown and {laws.SAMPLED_MODEL, r_hat} <= statement.free:
        raise SortError(r"the generative model draws only next states: add the given \hat r := r")
