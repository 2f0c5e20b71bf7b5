"""What letters and numerals stand for, and how a new letter is declared by its use."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from ..terms import (
    INTEGER,
    REAL,
    Num,
    Sort,
    Term,
    Var,
    analysis,
    lam,
    linear,
    mdp,
    open_with,
    ops,
    sampling,
)
from ..terms.build import fill
from ..terms.model import Quantity
from ..terms.sorts import function, sequence, vector
from ..terms.standard import STANDARD, for_every, k, r_hat
from .choices import Fork
from .environment import FinalError, Reader, final, reads
from .faults import MAX_DIGITS, ReadError, as_refusal, fault, refusal
from .names import Name
from .printing import latex
from .read_derivatives import parametrised
from .read_entries import entry, index_set
from .read_scripts import sampled, under_policy, with_scripts
from .read_times import in_time
from .table import LETTERS
from .tree import Node, joined, listed, unwrapped
from .unsized import Unsized, Value
from .written import Symbol, scripts_of, symbol_of

CIRCLE = Var("pi")  # known only by bounds, so an instance is no counterexample


@reads("NAME", "accent", "factor")
def _factor(r: Reader, node: Node) -> Value:
    symbol = symbol_of(node)
    if symbol is not None and _is_circle(r, symbol):
        r.implied += [Num(Fraction("3.14159")) < CIRCLE, Num(Fraction("3.1416")) > CIRCLE]
        return with_scripts(r, CIRCLE, symbol.raised, node)
    if symbol is not None:
        value, raised = _symbol(r, symbol, node)
        return with_scripts(r, sampled(value), raised, node)
    if node.kind == "accent":
        raise fault(node, "an accent goes on one letter")
    base, scripts = scripts_of(node)
    if base.matches("CONSTANT", "ones", "zeros") and scripts and scripts[0].kind == "sub":
        sort = REAL
        for part in reversed(listed(unwrapped(scripts[0].parts[0]))):
            sort = function(index_set(r, part), sort)
        return with_scripts(r, fill(int(base.value == "ones"), sort), scripts[1:], node)
    while base.matches("group", "brace") and base.parts[0].kind == "group":
        base = base.parts[0]
    if base.kind == "root" and not base.command and base.parts[0].kind != "group":
        raise refusal(scripts[0], "is this under the root? Use brackets")
    if base.matches("group", "abs", "norm"):
        order = next((script for script in scripts if script.kind == "sub"), None)
        value = r.value(joined("bars", [base, *([order] if order else [])]))
        return with_scripts(r, value, [s for s in scripts if s is not order], node)
    return with_scripts(r, r.value(base), scripts, node)


def _is_circle(r: Reader, symbol: Symbol) -> bool:
    """Among numbers alone, π may be the number."""
    if symbol.labelled != "pi" or "pi" in r.symbols.variables or r.bound("pi") is not None:
        return False
    for name in {part.value for part in r.tree.walk() if part.kind == "NAME"} - {"pi"}:
        variable = r.symbols.variables.get(name) or r.model.letters.get(name)
        if name in ("T", "Pi") or (variable is not None and not variable.sort.is_scalar):
            return False
    return r.choices.other(Fork.CIRCLE)


def _meaning(r: Reader, variable: Term) -> Term:
    """The variable, or its definition if that is random: Pr has to see the sample in it."""
    random = ops.RANDOM_VARIABLE in (variable.sort, *variable.sort.parts)
    return r.symbols.definitions.get(variable, variable) if random else variable


def attempt(r: Reader, node: Node) -> Value | None:
    """The node's value if it has one as things stand, with nothing new declared."""
    before, r.may_declare = r.may_declare, False
    try:
        return r.value(node)
    except FinalError:
        raise
    except ReadError:
        return None
    finally:
        r.may_declare = before


def _is_iterate(symbol: Symbol) -> bool:
    """Whether it is written x^{(k)}."""
    above = symbol.raised[0].parts[0] if symbol.raised and symbol.sub is None else symbol.letter
    return above.matches("group", "brace") and above.parts[0].matches("group", "round")


def known(r: Reader, symbol: Symbol, place: Node) -> tuple[Value, tuple[Node, ...]] | None:
    """What the letter stands for, and the scripts that remain to be applied to that."""
    parametrised(r, symbol)
    if (timed := in_time(r, symbol, place)) is not None:
        return timed
    variables = r.sequence(str(symbol.name), place)
    if variables is not None and _is_iterate(symbol):
        symbol = symbol._replace(sub=unwrapped(symbol.raised[0].parts[0]), raised=symbol.raised[1:])
    _, name, sub, raised = symbol
    counted = sub is not None and variables is not None and r.bound(sub.value) is not None
    # Q^π is its own symbol, whatever vector Q may be.
    if raised and (quantity := _quantity(r, symbol, place)):
        return quantity
    if symbol.labelled is not None and not counted and symbol.letter.note != "set":
        variable = r.variable(symbol.labelled, place)
        if variable is not None:
            return _meaning(r, variable), raised
    if not raised and (quantity := _quantity(r, symbol, place)):
        return quantity
    if variables is not None:
        if sub is not None and sub.matches("CONSTANT", "blank"):
            return variables, raised
        # In π_Q the subscript is a label, even where there is also a sequence π_k.
        label = attempt(r, sub) if sub is not None and sub.kind == "NAME" else None
        if sub is not None and not (label is not None and label.sort.is_vector):
            return open_with(_meaning(r, variables), r.natural(r.term(sub), sub)), raised
    if sub is not None and (array := r.variable(str(name), place)) and array.sort.is_array:
        first = attempt(r, listed(sub)[0])
        if first is not None and first.sort.is_index:
            return entry(r, array, sub), raised
        if isinstance(first, Term) and (followed := under_policy(r, array, first)) is not None:
            return followed, raised
    arms = r.symbols.sequences.get("a")
    if name == Name("n") and sub is not None and arms is not None:  # the pulls of each arm
        played, time = lam(k, sampled(arms(k))), r.natural(r.term(sub), sub)
        played = arms if arms.sort.codomain == mdp.A else played
        return lam(mdp.a, sampling.PULLS(played, time, mdp.a)), raised
    if name.base in ("e", "I") and r.variable(name.base, place) is None:
        if name == Name("e") and sub is None:
            return analysis.EULER(), raised
        if name == Name("I"):
            return linear.identity(index_set(r, sub)) if sub else Unsized(linear.identity), raised
    return None


def _policy(r: Reader, node: Node) -> Term | None:
    written = symbol_of(unwrapped(node))
    if written is not None and written.name.base == "pi":
        found: Value | None = r.value(node)
    else:
        found = attempt(r, node)
    return found if isinstance(found, Term) and found.sort == mdp.pi.sort else None


def _hatted(r: Reader, quantity: Quantity) -> tuple[Var, ...]:
    """In a statement that has r̂, values with a hat may be those of r̂."""
    written = (symbol_of(part) for part in r.tree.walk() if part.kind in ("accent", "factor"))
    letters = r.fixed_letters | {str(symbol.name) for symbol in written if symbol}
    if mdp.r in quantity.hatted and letters & {r_hat.name, "T_hat"}:  # T̂ holds r̂
        r.choices.other(Fork.HAT)
    estimated = (Fork.HAT, "") in r.choices.taken
    return tuple(r_hat if estimated and x == mdp.r else x for x in quantity.hatted)


def _quantity(r: Reader, symbol: Symbol, place: Node) -> tuple[Value, tuple[Node, ...]] | None:
    """Q^π, V*, T, Π and their like."""
    _, name, sub, raised = symbol
    letter = name.base
    rows = [quantity for quantity in r.model.quantities if quantity.letter == letter]
    if not (rows or name.base == "Pi") or name.accent not in ("", "hat"):
        return None
    own = r.bound(name.base) or r.symbols.variables.get(name.base)
    if own is not None and own.sort != getattr(r.model.letters.get(letter), "sort", None):
        return None
    if (
        name.accent
        and not name.star
        and (own := r.symbols.variables.get(str(name)))
        and own.sort.is_scalar
    ):
        return None
    below, policy = list(listed(sub)) if sub else [], None
    if raised and len(raised[0].parts) == 1 and (policy := _policy(r, raised[0].parts[0])):
        raised = raised[1:]
    elif len(below) == 1 and (policy := _policy(r, below[0])):
        below = []
    if name.base == "Pi":
        if policy is None:
            policy = r.variable(str(name._replace(base="pi")), place)
        elif name != Name("Pi"):
            return None
        fits = policy is not None and policy.sort == mdp.pi.sort and not below
        return (mdp.POLICY_MATRIX(policy), raised) if fits else None
    kind = "policy" if policy else "star" if name.star and letter != "T" else ""
    quantity = next((row for row in rows if row.superscript == kind), None)
    if quantity is None or name.primes or (policy and name.star):
        return None
    count = len(quantity.parameters)
    if len(below) >= count and not name.accent:
        model, below = [r.term(part) for part in below[:count]], below[count:]
    else:
        model = r.parameters(_hatted(r, quantity) if name.accent else quantity.parameters, place)
    arguments = [*model, policy] if policy else model
    if quantity.on_states is None:
        value = quantity.op(*arguments)
        indexed = below and (first := attempt(r, below[0])) and first.sort.is_index
        if below and not indexed:
            return None
        return entry(r, value, joined("list", below)) if below else value, raised
    on_states = quantity.on_states
    operator = Unsized(lambda over: (on_states if over == mdp.S else quantity.op)(*arguments))
    with suppress(ReadError):
        if len(below) == 1:
            return operator.over(index_set(r, below[0])), raised
    return None if below else (operator, raised)


def _symbol(r: Reader, symbol: Symbol, place: Node) -> tuple[Value, tuple[Node, ...]]:
    found = known(r, symbol, place)
    if found is None:
        declare_new(r, symbol, place)
        found = known(r, symbol, place)
    if found is None:
        raise fault(place, f"{r.quote(place)} has no meaning here")
    return found


def is_indexed(r: Reader, symbol: Symbol) -> bool:
    """Whether the subscript counts, as in x_{k+1}, and is no label, as in c_2."""
    if symbol.sub is None or (symbol.labelled and symbol.sub.kind != "NAME"):
        return False
    index = attempt(r, symbol.sub)
    return isinstance(index, Term) and index.sort == INTEGER


def declare_new(r: Reader, symbol: Symbol, place: Node, sort: Sort | None = None) -> Var:
    """Declare a symbol by its use in a hypothesis. Unless something shows a sort, it is real."""
    if _is_iterate(symbol):
        symbol = symbol._replace(sub=unwrapped(symbol.raised[0].parts[0]))
    indexed, name = is_indexed(r, symbol), symbol.name
    full = str(name) if indexed else symbol.labelled
    if full is None:
        if symbol.sub is not None:
            r.value(symbol.sub)
        raise fault(place, f"the subscript of {r.quote(place)} is neither an index nor a label")
    spelled = len(name.base) > 1 and name.base not in LETTERS
    usual = None if indexed and name.base == "s" else _usual_sort(full)
    if not r.may_declare or spelled or symbol.letter.note or full in r.symbols.sets:
        raise _undeclared(r, symbol, Var(full, usual or REAL), indexed)
    if full in r.symbols.sequences and not indexed and usual is None:
        raise fault(place, f"{r.quote(place)} is a sequence, so it needs an index")
    earlier = [
        v for v in r.symbols.variables.values() if indexed and term_number(v, full) is not None
    ]
    shown = (
        sort
        or r.sequence_sorts.get(full)
        or usual
        or next((v.sort for v in earlier if v.sort.is_array), None)
    )
    variable = Var(full, sequence(shown or REAL) if indexed else shown or REAL)
    r.symbols.declare(variable)
    if shown is None:
        r.assumed_real.append(variable)
    if shown == mdp.pi.sort and name.base == "pi":
        policies = for_every(k, linear.STOCHASTIC(variable(k))) if indexed else None
        r.implied.append(linear.STOCHASTIC(variable) if policies is None else policies)
    return variable


def term_number(variable: Var, of_sequence: str) -> int | None:
    """2, if the variable is x_2 and the sequence is x."""
    name = Name.of(variable.name)
    fits = name.label.isdecimal() and str(name._replace(label="")) == of_sequence
    return int(name.label) if fits else None


def _usual_sort(full: str) -> Sort | None:
    name = Name.of(full)
    if name.base in ("Q", "V", "pi", "s") and name.label not in ("max", "min"):
        return STANDARD[name.base].sort
    return None


def _undeclared(r: Reader, symbol: Symbol, variable: Var, indexed: bool) -> ReadError:
    letter = symbol.letter
    if letter.note == "in a word":
        start, end = letter.start, letter.end
        while start and r.source[start - 1].isalpha():
            start -= 1
        while r.source[end : end + 1].isalpha():
            end += 1
        return ReadError(f"the word '{r.source[start:end]}' is not known", "", start, end)
    if variable.name in r.symbols.sets:
        return fault(letter, f"{variable.name} is a set: its size is |{variable.name}|")
    place = joined("", [letter, symbol.sub] if symbol.sub else [letter])
    name = latex(variable) + "_k" * indexed
    sets = {mdp.Q.sort: r"\mathbb{R}^{|S||A|}", mdp.V.sort: r"\mathbb{R}^{|S|}", mdp.S: "S"}
    sets[mdp.pi.sort] = r"\operatorname{greedy}(Q)"
    meant = _place_in_entry(r, letter) or sets.get(variable.sort, r"\mathbb{R}")
    given = r"\forall k: " * indexed + rf"{name} \in {meant}"
    return fault(place, f"{name} is not declared: add a given such as {given}")


def _place_in_entry(r: Reader, letter: Node) -> str:
    """The set from which it comes, if it is written as the x of V(x) or the u of Q(s, u) is."""
    for node in r.tree.walk():
        for head, group in pairwise(node.parts) if node.kind == "product" else ():
            symbol = symbol_of(head)
            if symbol and symbol.name.base in (*"VvQqrP", "pi") and group.kind == "group":
                inside = group.parts[0]
                sides = inside.parts[::-1] if inside.kind == "conditional" else (inside,)
                for at, index in enumerate(x for side in sides for x in listed(side)):
                    if letter in (index, *index.parts[:1]) and index.kind in ("NAME", "factor"):
                        return "SA"[at % 2]
    return ""


@reads("NUMBER")
def _number(r: Reader, node: Node) -> Value:
    digits, _, exponent = node.value.lower().partition("e")
    if len(node.value) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise as_refusal(
            final(node, f"a numeral may have at most {MAX_DIGITS} digits, written out in full")
        )
    return Num(Fraction(Decimal(node.value)))


@reads("CONSTANT")
def _constant(r: Reader, node: Node) -> Value:
    if node.value in ("ones", "zeros"):
        return Unsized(lambda index: fill(int(node.value == "ones"), vector(index)))
    if node.value in ("true", "false"):
        return ops.TRUE() if node.value == "true" else ops.FALSE()
    reasons = {
        "infinity": "∞ is not a number: it stands only as a limit, or names a norm",
        "dots": r"an ellipsis leaves the terms to be guessed: write a \sum",
    }
    raise fault(node, reasons.get(node.value, f"{r.quote(node)} cannot stand here"))
