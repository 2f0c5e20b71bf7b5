"""How terms look."""

import pytest

from derivations import symbols as sym
from derivations.symbols import P, Q, V, a, delta, gamma, k, n, norm, pi, r, s
from derivations.syntax import latex, text
from derivations.terms import Lam, Var, lam, mdp, ops
from derivations.terms.nodes import _operations

pair = Var("x", sym.SA)


@pytest.mark.parametrize(
    ("term", "tex", "unicode"),
    [
        (gamma * norm(Q - sym.Q_prime), r"\gamma \|Q - Q'\|_\infty", "γ‖Q − Q'‖∞"),
        (gamma / (1 - gamma) ** 2, r"\frac{\gamma}{(1 - \gamma)^2}", "γ/(1 − γ)²"),
        (-2 * n * delta**2, r"-2n \delta^2", "−2nδ²"),
        (gamma * sym.P_pi() @ Q, r"\gamma P^{\pi} Q", "γP^π Q"),
        ((1 + 1 / n) ** n, r"\left( 1 + \frac{1}{n} \right)^n", "(1 + 1/n)^n"),
        (sym.log(2 / delta) * n, r"\log(2/\delta) n", "log(2/δ) n"),
        (sym.log(gamma) * n + sym.log(n), r"\log(\gamma) n + \log n", "log(γ) n + log(n)"),
        (P(s, a, sym.s_prime), r"P(s' \mid s,a)", "P(s' | s,a)"),
        ((0 * n <= k) & (k < n), r"0n \le k < n", "0n ≤ k < n"),
        (sym.for_every(k, gamma**k <= 1), r"\forall k: \gamma^k \le 1", "∀k: γ^k ≤ 1"),
        (
            sym.forall(k, gamma**k <= 1),
            r"\forall k \in \mathbb{Z}: \gamma^k \le 1",
            "∀k ∈ ℤ: γ^k ≤ 1",
        ),
        (sym.sum_over(pair, Q(pair)), r"\sum_{s,a} Q(s,a)", "∑_{s,a} Q(s,a)"),
        (sym.max_over(s, V(s)) * V(s), r"(\max_{s'} V(s')) V(s)", "(max_{s'} V(s')) V(s)"),
        (lam(s, V(s) + 1), r"s \mapsto V(s) + 1", "s ↦ V(s) + 1"),
        (mdp.BELLMAN(sym.P_hat, sym.r_hat, gamma)(Q), r"\hat T Q", "T̂Q"),
        (mdp.BELLMAN(sym.P_hat, r, gamma)(Q), r"T_{\hat P,r,\gamma} Q", "T_{P̂,r,γ} Q"),
        (mdp.Q_VALUE(P, sym.r_hat, gamma, pi), r"Q_{P,\hat r,\gamma}^{\pi}", "Q_{P,r̂,γ}^π"),
        (norm(sym.ones(sym.S), 1), r"\|\mathbf{1}_S\|_1", "‖𝟏_S‖₁"),
        (Var(r"\input{x}") + 1, r"\text{\textbackslash{}input\{x\}} + 1", r"\input{x} + 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_form(term, tex, unicode):
    assert (latex(term), text(term)) == (tex, unicode)


def test_terms_display_themselves():
    assert repr(sym.Q_star) == "Q*"
    assert sym.Q_star._repr_latex_() == r"$\displaystyle Q^\star$"


def test_a_bound_name_takes_no_standard_meaning_of_another_sort():
    function = lam(s, V(s))
    assert text(ops.SUM_OVER(Lam("gamma", sym.S, function.body))) == "∑_s V(s)"


def test_every_definition_prints_with_its_parameters():
    defined = [op for op in _operations.values() if hasattr(op, "body") and not op.binds]
    assert mdp.Q_VALUE in defined
    for op in defined:
        for term in (op(*op.parameters, over=op.over), op.body):
            assert latex(term).isascii()
            assert "#" not in text(term)
