"""Vectors and matrices as combinations of words: products of letters such as P, Π and r."""

from functools import reduce

from ..kernel import normal_form
from ..kernel.forms import Form
from ..terms import Definition, Term, linear, mdp, ops, unfold
from ..terms.build import fill
from ..theories.horizon import STAGE_Q, STAGE_Q_STAR, TOTAL
from .views import offset_of, typical, unfolded_application, value_of

Word = tuple[Term, ...]
Combination = dict[Word, float]  # the numbers serve only to see what cancels
LONGEST_POWER = 4
MOST_WORDS = 200
_COMPOUND = (ops.ADD, ops.SUB, ops.MUL, linear.MAT_VEC)


def product_of(word: Word) -> Term:
    return reduce(lambda rest, letter: letter @ rest, reversed(word))


def split_first(vector: Term) -> tuple[Term, Term] | None:
    """M and v, if the vector is Mv as written or by definition."""
    if vector.op is linear.MAT_VEC:
        return vector.args[0], vector.args[1]
    return split_first(unfold(vector)) if vector.op is mdp.V_VALUE else None


def is_ones(letter: Term) -> bool:
    return letter.op is ops.FILL


def weight(word: Word) -> int:
    """Equations are used freely from heavier words to lighter ones: M^{k+1} outweighs M M^k."""
    return sum(map(_weight, word))


def _weight(letter: Term) -> int:
    if letter.op is mdp.Q_VALUE:
        return 12 if letter.args[1].op in _COMPOUND else 3
    if letter.op in (STAGE_Q, STAGE_Q_STAR, TOTAL):  # so that an earlier stage is unfolded freely
        return 20 * max(1, 10 - int(offset_of(letter.args[-1])))
    power = letter.args[0] if letter.op is ops.APPLY else letter
    if power.op not in (ops.MATRIX_POWER, ops.ITERATE):
        return 1
    base, count = power.args
    return 20 * max(1, 10 + int(offset_of(count))) + base.depth


def _combined(*weighted: tuple[float, Combination]) -> Combination:
    total: Combination = {}
    for weight, combination in weighted:
        for word, number in combination.items():
            total[word] = total.get(word, 0.0) + weight * number
    return {word: number for word, number in total.items() if abs(number) > 1e-12}


def _joined(left: Combination, right: Combination) -> Combination:
    pairs = [(x, {u + v: y for v, y in right.items()}) for u, x in left.items()]
    return _combined(*pairs[: max(1, MOST_WORDS // max(1, len(right)))])


class Speller:
    """Letters that are equal by algebra are spelt alike."""

    def __init__(self) -> None:
        self._letters: dict[Form, Term] = {}
        self._spelt: dict[Term, Combination] = {}

    def difference(self, relation: Term) -> list[Word]:
        left, right = map(self.words, relation.args)
        return list(_combined((1, left), (-1, right)))

    def words(self, array: Term) -> Combination:
        if array not in self._spelt:
            self._spelt[array] = self._spell(array)
        return self._spelt[array]

    def _letter(self, array: Term) -> Combination:
        return {(self._letters.setdefault(normal_form(array), array),): 1.0}

    def _spell(self, array: Term) -> Combination:
        match array.op, array.args:
            case ((ops.ADD | ops.SUB), (x, y)):
                sign = 1 if array.op is ops.ADD else -1
                return _combined((1, self.words(x)), (sign, self.words(y)))
            case ops.NEG, (x,):
                return _combined((-1, self.words(x)))
            case ops.MUL, (x, y):
                scalar, rest = (x, y) if x.sort.is_scalar else (y, x)
                return _combined((typical(scalar), self.words(rest)))
            case ops.DIV, (x, y):
                return _combined((typical(ops.DIV(1, y)), self.words(x)))
            case ops.FILL, (x,):
                return _combined((typical(x), self._letter(fill(1, array.sort))))
            case ((linear.MAT_VEC | linear.MAT_MAT), (x, y)):
                return _joined(self.words(x), self.words(y))
            case linear.IDENTITY, _:
                return {(): 1.0}
            case ops.MATRIX_POWER, (x, count) if value_of(count) in range(LONGEST_POWER + 1):
                return reduce(_joined, [self.words(x)] * int(value_of(count) or 0), {(): 1.0})
            case ops.APPLY, (operator, x) if operator.op is ops.ITERATE:
                step, count = operator.args
                if (times := value_of(count)) in range(LONGEST_POWER + 1):
                    return self.words(reduce(lambda v, _: step(v), range(int(times or 0)), x))
            case ops.APPLY, (rows, x) if rows.op in (ops.ADD, ops.SUB):
                return self.words(rows.op(*(part(x) for part in rows.args)))
            case ops.APPLY, (_, x) if x.sort.is_vector and (body := unfolded_application(array)):
                return self.words(body)
        if isinstance(array.op, Definition) and array.op not in (mdp.STATE_MAX, mdp.Q_VALUE):
            body = unfold(array)
            if body.op not in (None, ops.CHOOSE):
                return self.words(body)
        return self._letter(array)
