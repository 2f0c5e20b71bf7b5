"""The translation of a mean over trajectories, against a sum over all of them."""

import random
from fractions import Fraction

import numpy as np
import pytest

from derivations.evidence.exact import Evaluation, Sequence
from derivations.syntax import ReadError, read
from numeric_check import StagedMDP, all_trajectories

GAMMA = Fraction(1, 64)  # so that the stages beyond the last hardly count
DISCOUNTED, STAGED = [], [r"\text{finite horizon } H \text{ from } 0 \text{, discounted}"]


class Case:
    """A random MDP, and random formulas with their value on each trajectory."""

    def __init__(self, seed, staged):
        self.rng, self.staged, self.length = random.Random(seed), staged, 4 if staged else 7
        numbers = np.random.default_rng(seed)

        def table(*shape, rows=False):
            drawn = numbers.integers(1, 9, (self.length + 1 if staged else 1, *shape))
            exact = drawn * Fraction(1) / (drawn.sum(-1, keepdims=True) if rows else 8)
            return np.broadcast_to(exact, (self.length + 1, *shape))

        self.tables = {"P": table(2, 2, 2, rows=True), "pi": table(2, 2, rows=True)}
        self.tables |= {"r": table(2, 2), "Q": table(2, 2), "V": table(2)}
        self.start, self.n = self.rng.choice([0, 1]), self.rng.choice([1, 2, 3])
        self.law = [Fraction(1, 3), Fraction(2, 3)]
        P, r, pi = (self.tables[x][None, :-1].astype(float) for x in ("P", "r", "pi"))
        self.paths = all_trajectories(StagedMDP(P, r), pi, np.array(self.law, dtype=float))

    def entry(self, letter, written, time):
        place = (self.paths.states[time], self.paths.actions[time])[: 1 + (letter == "Q")]
        name = f"{letter}_{{{written}}}" if self.staged else letter
        step = f"S_{{{written}}}" + f", A_{{{written}}}" * (letter == "Q")
        return f"{name}({step})", self.tables[letter][time].astype(float)[place]

    def factor(self):
        paths, time = self.paths, self.start + self.rng.choice([0, 0, 1, 1, 2])
        paid = paths.rewards[:, 0]
        summed = sum(self.entry("Q", "k", k)[1] for k in range(time, self.n + 1))
        later = sum(float(GAMMA) ** (k - time) * paid[k] for k in range(time, self.length))
        return self.rng.choice(
            [
                self.entry("V", time, time),
                self.entry("Q", time, time),
                self.entry("Q", "n", self.n),
                (rf"\mathbf{{1}}\{{S_{time} = s'\}}", paths.states[time] == 1),
                (rf"\mathbf{{1}}\{{A_{time} = a\}}", paths.actions[time] == 1),
                (f"R_{time + 1}", paid[time]),
                (f"G_{time}", later),
                (rf"(\sum_{{k={time}}}^n {self.entry('Q', 'k', 0)[0]})", summed),
            ]
        )

    def product(self):
        (first, x), (second, y) = self.factor(), self.factor()
        return self.rng.choice([(first, x * 1.0), (rf"{first} \cdot {second}", x * 1.0 * y)])

    def conditions(self):
        s, a, at = self.paths.states, self.paths.actions, self.start
        first = [(f"S_{at} = s", s[at] == 0), *[(r"S_0 \sim \mu", s[0] >= 0)] * (at == 0)]
        others = [(f"A_{at} = a", a[at] == 1), (f"S_{at + 1} = s'", s[at + 1] == 1)]
        chosen = [self.rng.choice(first), *(x for x in others if self.rng.random() < 0.3)]
        return ", ".join(text for text, _ in chosen), np.all([holds for _, holds in chosen], 0)

    def values(self):
        found = {"s": 0, "s_prime": 1, "a": 1, "n": self.n, "H": self.length}
        for name, table in self.tables.items():
            terms = (table.reshape(-1, 4, *table.shape[3:]) if name in "PrQ" else table).tolist()
            found |= {name: terms[0], f"{name}_staged": Sequence(tuple(terms), (terms[0],))}
        return found | {"gamma": GAMMA, "mu": self.law}


@pytest.mark.parametrize("given", [DISCOUNTED, STAGED], ids=["discounted", "staged"])
@pytest.mark.parametrize("batch", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_the_translation_agrees_with_enumeration(given, batch):
    compared = 0
    for seed in range(40 * batch, 40 * batch + 40):
        case = Case(seed, staged=bool(given))
        (first, x), (second, y), (said, holds) = case.product(), case.factor(), case.conditions()
        written = rf"\mathbb{{E}}_\pi[{first} - 2 {second} \mid {said}] = 0"
        try:
            term = read(written, [*given, r"\mu \in \Delta(S)"]).claim.args[0]
        except ReadError:
            continue
        found = Evaluation(case.values(), {"S": 2, "A": 2}, 10**7)(term)
        expected = case.paths.mean(x - 2.0 * y, holds)[0]
        assert float(found) == pytest.approx(expected, abs=1e-5), written
        compared += 1
    assert compared >= 16
