"""A letter with its hats, stars and scripts, as it is written."""

from __future__ import annotations

from typing import NamedTuple

from .faults import fault
from .names import Name
from .table import ACCENTS
from .tree import Node, joined, listed, unwrapped


class Symbol(NamedTuple):
    """A letter as written: its name, its subscript, and its other scripts in order."""

    letter: Node
    name: Name
    sub: Node | None
    raised: tuple[Node, ...]

    @property
    def labelled(self) -> str | None:
        """Its name if the subscript is a label, as in c_2 and R_max."""
        if self.sub is None:
            return str(self.name)
        parts = self.sub.parts if self.sub.kind == "product" else (self.sub,)
        if any(part.kind not in ("NAME", "NUMBER") or "." in part.value for part in parts):
            return None
        if len(parts) > 1 and any(part.kind != "NAME" or len(part.value) > 1 for part in parts):
            return None
        return str(self.name._replace(label="".join(part.value for part in parts)))


def scripts_of(node: Node) -> tuple[Node, list[Node]]:
    """The base and its scripts. In `Q^pi*` the star belongs to the policy."""
    if node.kind not in ("factor", "operator"):
        return node, []
    base, *rest = (node, *node.parts) if node.kind == "operator" else node.parts
    scripts: list[Node] = []
    for script in rest:
        last = scripts[-1] if scripts else None
        if last is not None and _belongs_to(script, last, node.kind == "operator"):
            *sign, inner = last.parts
            inner = joined(
                "factor", [*(inner.parts if inner.kind == "factor" else [inner]), script]
            )
            scripts[-1] = joined(last.kind, [*sign, inner])
        else:
            scripts.append(script)
    return base, scripts


def _belongs_to(script: Node, last: Node, of_operator: bool) -> bool:
    if last.kind not in ("sub", "sup"):
        return False
    inner = last.parts[-1]
    while inner.kind in ("factor", "accent"):
        inner = inner.parts[0] if inner.kind == "factor" else unwrapped(inner.parts[0])
    if inner.kind != "NAME":
        return False
    if script.kind == "MARK":
        return last.kind == "sup" or of_operator or inner.value in ("pi", "s", "a")
    single = script.kind == "sub" and unwrapped(script.parts[0]).kind != "list"
    return single and last.kind == "sup" and inner.value == "pi"


def apart(script: Node) -> list[Node]:
    """`^π_h` as two scripts, where the subscript cannot be the policy's."""
    inner = script.parts[-1]
    if script.kind != "sup" or inner.kind != "factor" or inner.parts[-1].kind != "sub":
        return [script]
    *policy, below = inner.parts
    return [joined("sup", [joined("factor", policy) if policy[1:] else policy[0]]), below]


def script_items(operator: Node) -> list[Node]:
    """What stands below and above it, parted at the commas."""
    scripts = (x for script in scripts_of(operator)[1] if script.parts for x in apart(script))
    return [item for script in scripts for item in listed(unwrapped(script.parts[-1]))]


def policy_in(item: Node) -> Node | None:
    """The π of `π` or of `τ ∼ π`."""
    if item.kind == "chain" and item.parts[0].matches("NAME", "tau") and not item.parts[3:]:
        item = item.parts[2] if item.parts[1].value == "sim" else item
    symbol = symbol_of(item)
    return item if symbol is not None and symbol.name.base == "pi" else None


def names_policy(operator: Node) -> bool:
    averages = operator.value in ("expectation", "probability", "variance")
    return averages and any(map(policy_in, script_items(operator)))


def symbol_of(node: Node) -> Symbol | None:
    """The node as a decorated letter, if it is one."""
    base, scripts = scripts_of(node)
    if base.kind == "NAME":
        found = Symbol(base, Name(base.value), None, ())
    elif base.kind == "accent" or base.matches("group", "brace"):
        inner = symbol_of(unwrapped(base.parts[0]) if base.kind == "accent" else base.parts[0])
        if inner is None or (inner.raised and base.kind == "group" and scripts):
            return None
        found = inner
        scripts = [base.retyped("MARK", base.value)] * (base.kind == "accent") + scripts
    else:
        return None
    letter, name, sub, raised = found
    for script in scripts:
        if script.matches("MARK", "prime"):
            name = name._replace(primes=name.primes + 1)
        elif script.matches("MARK", "star") and not name.star:
            name = name._replace(star=True)
        elif script.matches("MARK", *ACCENTS) and not name.accent:
            name = name._replace(accent=script.value)
        elif script.kind == "sub" and sub is None:
            sub = unwrapped(script.parts[0])
        elif script.kind in ("sup", "power"):
            raised += (script,)
        else:
            raise fault(script, "the letter has such a mark or subscript already")
    return Symbol(letter, name, sub, raised)
