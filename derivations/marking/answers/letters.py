"""An answer that is written in other letters than the key."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import permutations

from ...tactics.rewriting import replaced
from ...terms import Num, SortError, Term, Var, mdp, ops, standard
from ...terms.analysis import EULER
from .answer_forms import AnswerForm, Key, mentions

COUNTERS = (standard.n, standard.N, *(standard.STANDARD[name] for name in "kti"))
# To write one of these for another is a mistake, and no choice of notation.
_MEANINGFUL = (mdp.gamma, standard.epsilon, standard.delta, standard.R_max)
_MOST_LETTERS = 2


def _unmatched(form: AnswerForm, key: Key) -> tuple[list[Var], list[Var]]:
    """The letters that only the answer has, and those of the key that it lacks."""
    known = key.form.term.free.union(*(given.free for given in key.scope.given))
    foreign, missing = form.term.free - known, key.form.term.free - form.term.free

    def single(letters: frozenset[Var]) -> list[Var]:
        return sorted((v for v in letters if v.sort.is_scalar or v.sort.is_index), key=str)

    return single(foreign), single(missing)


def _renamed(form: AnswerForm, letters: Mapping[Var, Term]) -> AnswerForm:
    """Whether a letter is whole comes from its name, so a real number may take its place."""

    def renamed(term: Term) -> Term:
        for own, wanted in letters.items():
            term = replaced(term, own, wanted)
        return term

    return form.changed(renamed)


def with_the_keys_count(form: AnswerForm, key: Key) -> AnswerForm:
    """N is n, and n is N, where neither the problem nor the answer has both."""
    foreign, missing = _unmatched(form, key)
    for own, wanted in permutations((standard.n, standard.N)):
        if own in foreign and wanted in missing:
            return _renamed(form, {own: wanted})
    return form


def _with_epsilon_for_e(term: Term) -> Term:
    """The e of e^{-n} stays."""
    if term.op is ops.POW and term.args[0].op is EULER and term.args[1].free:
        return term.with_args((term.args[0], _with_epsilon_for_e(term.args[1])))
    if term.op is EULER:
        return standard.epsilon
    return term.with_args(tuple(map(_with_epsilon_for_e, term.args))) if term.args else term


def renamings(form: AnswerForm, key: Key) -> Iterator[AnswerForm]:
    """What it would say if its own letters stood for those of the key."""
    foreign, missing = _unmatched(form, key)
    for old in (standard.n, standard.N):  # 4n may be "4 times as many"
        if old in foreign and key.subject is None:
            yield _renamed(form, {old: Num(1)})
    if standard.epsilon in missing and mentions(form.term, EULER()):
        yield form.changed(_with_epsilon_for_e)
    for count in range(1, _MOST_LETTERS + 1):
        for own in permutations(foreign, count):
            for wanted in permutations(missing, count):
                letters = dict(zip(own, wanted, strict=True))
                free = all(a not in _MEANINGFUL or b not in _MEANINGFUL for a, b in letters.items())
                if free and list(own) == sorted(own, key=str):
                    with suppress(SortError):
                        yield _renamed(form, letters)
