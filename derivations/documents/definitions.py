"""Relations that give a symbol its meaning: definitions, declarations and greedy policies."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from ..syntax import Name, ReadError, Reading
from ..syntax.rereading import indices
from ..terms import REAL, Sort, Term, Var, lam, mdp, open_with, ops, substitute
from ..terms.build import all_of, eq
from ..terms.sorts import function, sequence, vector
from ..terms.standard import STANDARD
from .lines import closed, counters
from .spelling import BRACKETED, LETTER, SCRIPT, Head, head_of
from .vocabulary import Read, Vocabulary, entry_sort

_ARGMAX = re.compile(r"\\argm(ax|in) ?_(?:a|\{a(?: ?\\in ?A)?\}) ?(.*)")
_APPLIED = re.compile(
    rf"[(\[]?(?P<symbol>(?:\\hat )?(?P<letter>[A-Z])(?:[_^]{SCRIPT})?) ?[(\[]?{LETTER}[)\]]*"
    rf"(?:\({BRACKETED}\))?"
)


class Defined(NamedTuple):
    variable: Var
    read: Read
    new: bool
    position: Term | None  # of the term of a sequence that is defined


def quantity_on_left(vocabulary: Vocabulary, left: str) -> str:
    r"""`V^\pi` for `V^\pi(s)`, `B` for `(BV)(s)`, and "" for what is no standard quantity."""
    letters = {"T": "T", "V": "V", "Q": "Q", "A": "A"} | vocabulary.habits.quantities
    applied, head = _APPLIED.fullmatch(left), head_of(left)
    if applied and letters.get(applied["letter"]) == "T":
        return applied["symbol"]
    valued = (
        head and head.letter in (*letters, "P", "r") and re.search(r"\*|\\pi|\\mu", head.scripts)
    )
    return head.symbol if head and valued else ""


def _index_sorts(head: Head) -> list[Sort] | None:
    sorts = {"s": mdp.S, "a": mdp.A}
    found = [sorts.get(argument.rstrip("'")) for argument in head.arguments]
    return None if None in found else [sort for sort in found if sort]


def _array(over: list[Sort]) -> Sort | None:
    arrays = {
        (mdp.S,): mdp.V.sort,
        (mdp.A,): vector(mdp.A),
        (mdp.S, mdp.A): mdp.Q.sort,
        (mdp.S, mdp.S): function(mdp.S, mdp.V.sort),
        (mdp.S, mdp.S, mdp.A): mdp.P.sort,
        (mdp.A, mdp.S): mdp.pi.sort,
    }
    return arrays.get(tuple(over))


def _starts_sequence(vocabulary: Vocabulary, head: Head) -> bool:
    numbered = re.fullmatch(r"'*_[01]", head.scripts)
    return bool(numbered) and head.letter in vocabulary.habits.sequences


def _named(vocabulary: Vocabulary, head: Head) -> tuple[Var, bool] | None:
    """The variable that the symbol is or is a term of, and whether it is new."""
    start = _starts_sequence(vocabulary, head)
    try:
        term = vocabulary.scope.read(head.symbol[:-1] + "k" if start else head.symbol)
    except ReadError as error:
        name, indexed = error.undeclared or ("", False)
        if Name.of(name).base != head.letter or "^" in head.scripts.replace("^*", ""):
            return None
        return Var(name, sequence(REAL) if indexed else REAL), True
    whole = term.args[0] if term.op is ops.APPLY and term.args[0].sort.is_sequence else term
    if head.symbol == "e":
        return Var("e"), True
    return (whole, False) if isinstance(whole, Var) else None


def defined_by(vocabulary: Vocabulary, left: str, right: str) -> Defined | None:
    """The symbol that `left = right` would define, if its left side is one."""
    head = head_of(left)
    over = _index_sorts(head) if head else None
    named = _named(vocabulary, head) if head and over is not None else None
    if named is None or over is None or (over and _array(over) is None):
        return None
    (variable, new), sort = named, _array(over)
    if sort is None:
        with suppress(ReadError):
            sort = vocabulary.read(right).readings[0].term.sort
    if sort is None or sort.is_scalar:
        likely = vocabulary.sorts(variable.name, left)
        usual = likely[0] if len(likely) == 1 or variable.name[0] in "vq" else REAL
        sort = usual if new else entry_sort(variable)
    if sort != entry_sort(variable) and not new and not entry_sort(variable).is_scalar:
        return None
    new = new or sort != entry_sort(variable)
    variable = Var(variable.name, sequence(sort) if variable.sort.is_sequence else sort)
    read = vocabulary.read(f"{left} = {right}", *[variable] * new)
    entries = [p for p in read.readings[0].term.args[0].subterms() if variable in p.args[:1]]
    if not variable.sort.is_sequence:
        return Defined(variable, read, new, None)
    # There is no entry if a given has made V_0 a symbol of its own.
    return Defined(variable, read, new, entries[0].args[1]) if entries else None


def definition_fact(defined: Defined) -> Term:
    reading = defined.read.readings[0]
    left = reading.term.args[0]
    running = {counter for counter in counters(left) if counter.name.islower()}
    return closed(reading, indices(left) | running, from_zero=True)


def written_out(defined: Defined) -> Term | None:
    """What can stand for the symbol everywhere, unless it is defined from itself or in part."""
    reading = defined.read.readings[0]
    left, body = reading.term.args
    if defined.variable in body.free or defined.variable in STANDARD.values() or reading.implied:
        return None
    while left != defined.variable:
        if left.op is not ops.APPLY:
            return None
        left, argument = left.args
        if argument.op is ops.PAIR and argument.args == (mdp.s, mdp.a):
            body = _over_pairs(body)
        elif isinstance(argument, Var) and argument.name.islower() and argument not in left.free:
            body = lam(argument, body)
        else:
            return None
    return body if defined.variable.sort == body.sort else None


def _over_pairs(body: Term) -> Term:
    if body.op is ops.APPLY and body.args[1] == ops.PAIR(mdp.s, mdp.a):
        whole = body.args[0]
        if whole.free.isdisjoint({mdp.s, mdp.a}):
            return whole
    pair = Var("x", mdp.SA)
    return lam(
        pair, open_with(open_with(lam(mdp.s, lam(mdp.a, body)), ops.FIRST(pair)), ops.SECOND(pair))
    )


def declaration(vocabulary: Vocabulary, left: str, right: str) -> Read | None:
    """`x, y ∈ X`, if it brings in a symbol or gives one another sort."""
    heads = [head_of(part) for part in left.split(",")]
    named = [_named(vocabulary, head) if head and not head.arguments else None for head in heads]
    scope = vocabulary.scope.copy()
    if not all(named):
        return None
    old = [variable for variable, new in filter(None, named) if not new]
    for variable in old:
        scope.forget(variable)
    before = set(scope.variables)
    try:
        facts = scope.add(rf"{left} \in {right}")
    except ReadError:
        return None
    new = tuple(v for v in scope.variables if v not in before and v not in old)
    widened = {(v.name, v.sort) for v in new} & {(v.name, REAL) for v in old}  # as in k ∈ [0, 5]
    if not new or widened:
        return None
    fact = all_of(*facts)
    if all(head and _starts_sequence(vocabulary, head) for head in heads):
        wholes = {v: Var(v.name[:-2], sequence(v.sort)) for v in new}
        fact = substitute(fact, {v: whole(int(v.name[-1])) for v, whole in wholes.items()})
        new = tuple(wholes.values())
    return Read([Reading(fact, ())], new)


def greedy_for(vocabulary: Vocabulary, policy: str, values: str) -> Read | None:
    """That the policy is greedy for a vector over states or over pairs."""
    try:
        first = vocabulary.read(policy)
        second = vocabulary.read(values, *first.new)
    except ReadError:
        return None
    chosen, vector = first.readings[0].term, second.readings[0].term
    if vector.sort.is_scalar and {mdp.s, mdp.a} <= vector.free:
        vector = _over_pairs(vector)
    if chosen.sort != mdp.pi.sort or vector.sort not in (mdp.Q.sort, mdp.V.sort):
        return None
    model = mdp.P, mdp.r, mdp.gamma
    if vector.sort == mdp.V.sort:
        agree = eq(mdp.BELLMAN_POLICY_V(*model, chosen)(vector), mdp.BELLMAN_V(*model)(vector))
        fact = mdp.GREEDY(chosen, mdp.r + mdp.gamma * (mdp.P @ vector)) & agree
    else:
        fact = mdp.GREEDY(chosen, vector)
    implied = (*first.readings[0].implied, *second.readings[0].implied)
    return Read([Reading(fact, implied)], (*first.new, *second.new))


def attains(vocabulary: Vocabulary, left: str, right: str) -> Read | None:
    r"""`T^\pi V = TV`, where it is supposed."""
    letters = "T" + "".join(k for k, meant in vocabulary.habits.quantities.items() if meant == "T")
    own = re.fullmatch(rf"([{letters}])[_^]({SCRIPT}) ?(.+)", left)
    if not own or right.replace("^*", "", right[1:3] == "^*").replace(" ", "") != (
        own[1] + own[3]
    ).replace(" ", ""):
        return None
    read = greedy_for(vocabulary, re.sub(r"^\{(.*)\}$", r"\1", own[2]), own[3])
    on_states = read and read.readings[0].term.op is ops.AND
    return read if on_states else None


def argmax(vocabulary: Vocabulary, left: str, right: str) -> Read | None:
    r"""`\pi(s) = \argmax_a Q(s,a)`."""
    head, found = head_of(left), _ARGMAX.fullmatch(right)
    if not (head and found and head.arguments == ("s",)):
        return None
    if (found[1] == "in") != vocabulary.habits.costs:
        return None
    body = found[2]
    backup = re.fullmatch(
        rf"(?:[(\[]|\\\{{)? ?r\(s,a\)\+\\gamma \\sum_\{{s'(?: ?\\in S)?\}} ?"
        rf"P\(s' ?(?:\||\\mid) ?s,a\) ?"
        rf"({LETTER}(?:[_^]{SCRIPT})*)\(s'\) ?(?:[)\]]|\\\}})?",
        body,
    )
    return greedy_for(vocabulary, head.symbol, backup[1] if backup else body)
