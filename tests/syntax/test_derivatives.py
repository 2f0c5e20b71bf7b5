"""The rules of differentiation, against finite differences of functions written in NumPy."""

import random
from fractions import Fraction

import numpy as np
import pytest

from derivations.evidence.exact import Evaluation
from derivations.syntax import read

STEP = 1e-5
WEIGHTS = np.array([0.25, -0.5])


def slope(function, at):
    return (function(at + STEP) - function(at - STEP)) / (2 * STEP)


def value(written, given, values):
    term = read(f"{written} = 0", given).claim.args[0]
    exact = {name: np.vectorize(Fraction, "O")(x).tolist() for name, x in values.items()}
    return float(Evaluation(exact | {"s": 0, "a": 1}, {"S": 2, "A": 2}, 10**7)(term))


def formula(rng, depth):
    """A positive function of x, as text and as code."""
    if not depth:
        return rng.choice([("x", lambda x: x), ("(1 + x)", lambda x: 1 + x), ("c", lambda x: 1.5)])
    (u, f), (v, g) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"({u} + {v})", lambda x: f(x) + g(x)),
            (rf"({u} \cdot {v})", lambda x: f(x) * g(x)),
            (rf"(\frac{{{u}}}{{{v}}})", lambda x: f(x) / g(x)),
            (f"({u}^3)", lambda x: f(x) ** 3),
            (f"({u}^{{-2}})", lambda x: f(x) ** -2),
            (f"({u}^{{1/(1 + {v})}})", lambda x: f(x) ** (1 / (1 + g(x)))),
            (rf"(\sqrt{{{u}}})", lambda x: np.sqrt(f(x))),
            (rf"(\log(1 + {u}))", lambda x: np.log(1 + f(x))),
            (f"(e^{{-{u}}})", lambda x: np.exp(-f(x))),
            (rf"(\lvert -{u} - {v} \rvert)", lambda x: f(x) + g(x)),
            (rf"(\sum_{{t=0}}^3 {u}^t)", lambda x: sum(f(x) ** t for t in range(4))),
            (rf"(\sum_s \exp(V(s) / (1 + {u})))", lambda x: np.exp(WEIGHTS / (1 + f(x))).sum()),
        ]
    )


@pytest.mark.parametrize("seed", range(30))
def test_a_derivative_in_a_real(seed):
    rng = random.Random(seed)
    (written, function), at = formula(rng, 2), rng.choice([0.5, 0.75, 1.25])
    given, values = [r"x, c \in \mathbb{R}"], {"x": at, "c": 1.5, "V": WEIGHTS}
    found = value(rf"\frac{{d}}{{dx}} {written}", given, values)
    assert found == pytest.approx(slope(function, at), rel=1e-5, abs=1e-7), written


class Softmax:
    """An MDP whose policy has logits that move along a line."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        first = rng.integers(1, 8, (5, 1)) / 8
        *self.P, self.mu = np.hstack([first, 1 - first])
        self.r, self.direction = rng.integers(0, 8, 4) / 8, rng.integers(-4, 5, (2, 2)) / 2
        first = rng.integers(1, 8, (2, 1)) / 8
        self.start = np.hstack([first, 1 - first])

    def pi(self, theta):
        weights = self.start * np.exp(theta * self.direction)
        return weights / weights.sum(1, keepdims=True)

    def system(self, theta, gamma=0.5):
        moves = np.einsum("sa,sat->st", self.pi(theta), np.reshape(self.P, (2, 2, 2)))
        return np.linalg.inv(np.eye(2) - gamma * moves)

    def V(self, theta, gamma=0.5):
        return self.system(theta, gamma) @ (self.pi(theta) * self.r.reshape(2, 2)).sum(1)

    def Q(self, theta):
        return (self.r + 0.5 * (self.P @ self.V(theta))).reshape(2, 2)

    def values(self):
        score = self.direction - (self.start * self.direction).sum(1, keepdims=True)
        model = {"P": self.P, "r": self.r, "gamma": 0.5, "mu": self.mu, "theta": 0}
        return model | dict.fromkeys(["pi", "pi_theta"], self.start) | {"score_pi": score}


QUANTITIES = {
    r"V^{\pi_\theta}(s)": lambda m, x: m.V(x)[0],
    r"Q^{\pi_\theta}(s,a)": lambda m, x: m.Q(x)[0, 1],
    r"A^{\pi_\theta}(s,a)": lambda m, x: m.Q(x)[0, 1] - m.V(x)[0],
    r"d^{\pi_\theta}_\mu(s)": lambda m, x: 0.5 * (m.mu @ m.system(x))[0],
    r"\log \pi_\theta(a \mid s)": lambda m, x: np.log(m.pi(x)[0, 1]),
    r"\mathcal{H}(\pi_\theta(\cdot \mid s))": lambda m, x: -m.pi(x)[0] @ np.log(m.pi(x)[0]),
    r"\mathrm{KL}(\pi(\cdot \mid s) \| \pi_\theta(\cdot \mid s))": lambda m, x: (
        m.start[0] @ np.log(m.start[0] / m.pi(x)[0])
    ),
    r"\sum_a \pi_\theta(a \mid s) Q^{\pi_\theta}(s,a)^2": lambda m, x: m.pi(x)[0] @ m.Q(x)[0] ** 2,
    r"\mathbb{E}_{\pi_\theta}[G_0 \mid S_0 \sim \mu]": lambda m, x: m.mu @ m.V(x),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("written", QUANTITIES)
def test_a_gradient_in_a_parameter(written, seed):
    model, given = Softmax(seed), [r"\theta \text{ is a parameter}", r"\mu \in \Delta(S)"]
    found = value(rf"\nabla_\theta ({written})", given, model.values())
    assert found == pytest.approx(slope(lambda x: QUANTITIES[written](model, x), 0), abs=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_a_derivative_in_the_discount(seed):
    model = Softmax(seed)
    found = value(r"\frac{d}{d\gamma} V^\pi(s)", [], model.values())
    assert found == pytest.approx(slope(lambda gamma: model.V(0, gamma)[0], 0.5), abs=1e-7)
