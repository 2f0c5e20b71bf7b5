"""Putting a free quantity for what a key speaks of. Without it, any two true statements would be
equivalent."""

from collections.abc import Iterator
from typing import NamedTuple

from ...judge.inquiry import Inquiry
from ...kernel import normal_form
from ...tactics.automatic import QUICK
from ...tactics.matrix_form import in_matrix_form
from ...tactics.rewriting import replaced
from ...terms import BOOL, Term, Var, fresh, ops
from ...terms.build import all_of, conjuncts, false, forall
from ...terms.declaration import Trait, has
from .answer_forms import FLIPPED, SUMS, Key, is_compound
from .exact_answers import bound_on, compare_values, is_seen_to_fail


class Counterparts(NamedTuple):
    """The key and the answer, with `name` for the key's subject if it has been freed."""

    wanted: Term
    answer: Term
    name: Var | None = None
    ranges: tuple[Term, ...] = ()


def is_opaque(term: Term) -> bool:
    """Whether a bound on it says something, even if the bound is always true."""
    return is_compound(term) or term.op in SUMS


def for_all_entries(answer: Term, key: Key) -> Term:
    """An answer about a state that the problem does not name is about every state."""
    fixed = key.form.term.free.union(*(given.free for given in key.scope.given))
    general = answer
    if not any(variable.sort.is_index for variable in key.form.term.free):
        for index in sorted(answer.free - fixed, key=lambda v: v.name):
            general = forall(index, general) if index.sort.is_index else general
    return answer if general == answer else in_matrix_form(general)


def is_another_identity(key: Key, answer: Term) -> bool:
    """Whether it gives a value function in other terms than the key does. Equal values do not
    make the Bellman equation of Q^π = A^π + V^π, nor its solution of the equation."""

    def used(term: Term) -> set[object]:
        return {part.op for part in term.subterms() if has(part, Trait.VALUE_FUNCTION)}

    if key.subject is None:
        return has(answer, Trait.VALUE_FUNCTION) and not used(key.wanted)
    if key.form.term.op is not ops.EQ or not used(key.subject):
        return False
    solves = answer.sort != BOOL and bool(used(answer)) != bool(used(key.wanted))
    return solves or not used(answer) <= used(key.form.term)


def _same_quantity(inquiry: Inquiry, key: Key, subject: Term, answer: Term) -> Iterator[Term]:
    """The parts of the answer that are the bounded quantity, however it is written."""
    if key.form.term.op is ops.EQ:  # in an identity, the other side is the same quantity too
        yield subject
        return
    parts = [p for p in answer.subterms() if not p.loose and p.sort == subject.sort]
    parts = [part for part in parts if part.op is not ops.FILL and is_opaque(part)]
    written = [part for part in parts if normal_form(part) is normal_form(subject)]
    yield from written
    for part in [] if written else parts:
        likely = part.op is subject.op or part in answer.args
        if likely and compare_values(inquiry, key, subject, part, ()).verdict == "equivalent":
            yield part


def _new_name(key: Key, subject: Term, answer: Term) -> Var:
    return fresh("x", subject.sort, [key.form.term, answer, *key.scope.given])


def _compound_freed(inquiry: Inquiry, key: Key, subject: Term, answer: Term) -> Counterparts | None:
    name, own = _new_name(key, subject, answer), answer
    for part in _same_quantity(inquiry, key, subject, answer):
        own = replaced(own, part, name)
    if own == answer and subject.op is ops.SUB:  # its terms may have been moved across the sign
        own = replaced(answer, subject.args[0], name + subject.args[1])
    if own == answer:
        return None
    signless = has(subject, Trait.NORM) or (
        key.whole.op in (ops.LE, ops.LT)  # a range would hide a wrong lower bound
        and not is_seen_to_fail(inquiry, key.state(subject >= 0))
        and inquiry.proof(key.state(subject >= 0), QUICK) is not None
    )
    return Counterparts(
        replaced(key.whole, subject, name), own, name, (name >= 0,) if signless else ()
    )


def _side_freed(key: Key, subject: Term, answer: Term) -> Counterparts | None:
    """With no range at all. Only whole sides are replaced, so both must have the same shape."""
    name, wanted = _new_name(key, subject, answer), key.whole

    def freed(part: Term) -> Term:
        sides = [normal_form(side) is normal_form(subject) for side in part.args]
        if part.op not in FLIPPED or not any(sides):
            return part
        if wanted.op is ops.EQ:  # both sides of an identity have one normal form
            return replaced(part, subject, name)
        at = part.args.index(subject) if subject in part.args else sides.index(True)
        return part.with_args(tuple(name if n == at else side for n, side in enumerate(part.args)))

    key_parts, parts = ([*map(freed, conjuncts(each))] for each in (wanted, answer))
    if len(parts) > len(key_parts) or not all(name in part.free for part in parts):
        return None
    return Counterparts(all_of(*key_parts), all_of(*parts), name)


def _is_a_condition(inquiry: Inquiry, key: Key, pair: Counterparts) -> bool:
    """Whether the key is seen to fail somewhere, and (if it is a bound) to hold somewhere."""
    wanted, threshold = pair.wanted, None
    questions = [key.state(wanted, *pair.ranges)]
    if wanted.op in ops.ORDERS:
        threshold = bound_on(wanted.args[0], wanted)
        questions.append(key.state(false, *pair.ranges, wanted))
    if threshold is not None and threshold.args[0] == pair.name and not pair.ranges:
        return True
    return all(is_seen_to_fail(inquiry, each, threshold) for each in questions)


def _is_the_key(key: Key, answer: Term) -> bool:
    """Whether it is the key with its terms moved about, which takes no fact to see."""
    form = normal_form(answer)
    empty = any(form is normal_form(truth) for truth in (ops.TRUE(), ops.FALSE()))
    return answer == key.form.term or (form is normal_form(key.form.term) and not empty)


def comparable(inquiry: Inquiry, key: Key, answer: Term) -> Counterparts | None:
    """Statements whose implications mean something. None if the answer is about something else."""
    subject, plain = key.subject, Counterparts(key.whole, answer)
    pair: Counterparts | None = plain
    if subject is not None and is_opaque(subject):
        pair = _compound_freed(inquiry, key, subject, answer)
    if _is_the_key(key, answer):
        same = pair is not None and normal_form(pair.wanted) is normal_form(pair.answer)
        return pair if same else plain
    if pair is None or _is_a_condition(inquiry, key, pair):
        return pair
    return None if subject is None else _side_freed(key, subject, answer)
