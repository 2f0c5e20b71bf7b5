"""Powers, transposes and subscripts."""

from __future__ import annotations

from ..terms import SAMPLE, Num, Term, Var, linear, mdp, open_with, ops
from ..terms.build import larger
from ..terms.standard import omega
from .environment import Reader
from .faults import fault
from .read_entries import entry
from .tree import Node, joined, unwrapped
from .unsized import Value, described


def sampled(value: Value) -> Value:
    """A random variable stands for its value at the sample."""
    if isinstance(value, Term) and value.sort.is_function and value.sort.domain == SAMPLE:
        return open_with(value, omega)
    return value


def with_scripts(
    r: Reader, value: Value, scripts: list[Node] | tuple[Node, ...], place: Node
) -> Value:
    rest = list(scripts)
    while rest:
        script = rest.pop(0)
        if script.kind == "MARK":
            raise fault(script, "a star, prime or hat goes on a letter")
        if unwrapped(script.parts[0]).matches("CONSTANT", "plus"):
            value = r.build(place, "take the positive part of", lambda x: larger(x, 0), value)
            continue
        if script.kind == "sub":
            value = _subscripted(r, value, unwrapped(script.parts[0]))
            continue
        *sign, exponent = script.parts
        if value.sort.is_scalar and rest and rest[0].kind in ("sup", "power"):
            exponent, rest = joined("factor", [exponent, *rest]), []  # 2^3^4 is 2^(3^4)
        value = _raised(r, value, joined("sum", [*sign, exponent]) if sign else exponent, place)
    return value


def _subscripted(r: Reader, value: Value, sub: Node) -> Value:
    if isinstance(value, Term) and value.sort.is_sequence:
        return sampled(ops.APPLY(value, r.natural(r.term(sub), sub)))
    return entry(r, value, sub)


def is_transposition(node: Node) -> bool:
    return unwrapped(node).matches("CONSTANT", "top") or unwrapped(node).matches("NAME", "T")


def under_policy(r: Reader, array: Term, policy: Term) -> Term | None:
    """P^π, and r^π, which is the expected reward in each state."""
    if policy.sort != mdp.pi.sort:
        return None
    if array.sort == mdp.P.sort:
        return mdp.TRANSITION(array, policy)
    reward = isinstance(array, Var) and array.name in ("r", "r_hat") and array.sort == mdp.r.sort
    return mdp.POLICY_MATRIX(policy) @ array if reward else None


def _raised(r: Reader, base: Value, node: Node, place: Node) -> Value:
    if base.sort.is_vector and is_transposition(node):
        return base
    counts = unwrapped(node).matches("NAME", "T") and r.variable("T", node) is not None
    if base.sort.is_matrix and is_transposition(node) and not counts:
        return r.build(place, "transpose", linear.TRANSPOSE, base)
    exponent = r.term(node)
    if base.sort.is_scalar:
        return r.build(place, "take a power with", ops.POW, base, exponent)
    if isinstance(base, Term) and (followed := under_policy(r, base, exponent)) is not None:
        return followed
    if base.sort.is_operator:
        return r.build(place, "iterate", ops.ITERATE, base, r.natural(exponent, node))
    if not base.sort.is_matrix or base.sort.domain != base.sort.codomain.domain:
        message = f"only a number or a square matrix has powers, and this is {described(base)}"
        raise fault(place, message)
    if exponent.op is ops.NEG:
        base, exponent = r.build(place, "invert", linear.INVERSE, base), exponent.args[0]
        if exponent == Num(1):
            return base
    return r.build(place, "take a power with", ops.MATRIX_POWER, base, r.natural(exponent, node))
