"""What is read, supposed and doubted. Nothing is proved here."""

import pytest

from derivations.documents import split
from derivations.documents.context import Context
from derivations.documents.doubts import Doubts
from derivations.documents.reading import read_document
from derivations.syntax import Notation
from derivations.terms.ops import EQ


def read(text, markup="latex"):
    return read_document(split(text, markup), Notation(), ())


def last(document):
    return max(document.lines, key=lambda line: (line.place.line, line.place.column))


def in_force(text, markup="latex"):
    document = read(text, markup)
    return [str(line.fact) for line in Context(document).hypotheses(last(document))]


def doubt(text):
    document = read(text)
    line = last(document)
    if line.role not in ("claim", "goal"):
        return line.role
    found = Doubts(document).gravest(line, Context(document).filters(line, set()))
    return found and found.reason


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (r"The Bellman operator $\mathcal{B}$: \[\mathcal{B}V^* = V^*\]", "TV* = V*"),
        (r"\[v_\pi = T_\pi v_\pi\]", "V^π = T^π V^π"),
        (r"\[q_*(s,a) \le v_*(s)\]", "Q*(s,a) ≤ V*(s)"),
        (r"\[v^\pi = r_\pi + \gamma P_\pi v^\pi\]", "V^π = Π r + γΠ P V^π"),
        (r"\[Q^\pi = (1 - \gamma P^\pi)^{-1} r\]", "Q^π = (I − γP^π)⁻¹ r"),
        (r"\[V^\pi(s) = Q^\pi(s, \pi(s))\]", "V^π(s) = (Π Q^π)(s)"),
        (r"\[R(s,a) \ge \sum_{s'} p(s'|s,a)\]", "r(s,a) ≥ ∑_{s'} P(s' | s,a)"),
        (r"\[r_a(s) \le \langle P_a(s), V \rangle\]", "r(s,a) ≤ ⟨P(· | s,a), V⟩"),
        (r"\[R_s^a \le P_{ss'}^a\]", "r(s,a) ≤ P(s' | s,a)"),
        (r"\[\|v^{(k+1)} - v^{(k)}\| \le 1\]", "‖v_{k+1} − v_k‖∞ ≤ 1"),
        (r"\[V^{\pi^{t+1}} \ge V^{\pi^t}\]", "V^{π_{t+1}} ≥ V^{π_t}"),
        (r"A discount factor $\beta$. \[\|V^*\| \le 1/(1-\beta)\]", "‖V*‖∞ ≤ 1/(1 − γ)"),
        (r"Let $e$ have components that are all 1. \[TV \le V + \gamma e\]", "TV ≤ V + γ 𝟏"),
        (r"\[\underline{c} = \min_s V(s)\]", "c_{low} = min_s V(s)"),
        (r"\[V^+ = TV\]", "V_{plus} = TV"),
        (r"\[Bv = r^\pi + \gamma P^\pi v\] \[B^2 v = B(Bv)\]", "(T^π)² v = T^π (T^π v)"),
        (r"\[\|V_T - V^*\| \le \gamma^T \|TV_0\|\]", "‖V_T − V*‖∞ ≤ γ^T ‖TV₀‖∞"),
        (r"Rewards lie in $[0, R]$. \[\|V^*\| \le R/(1-\gamma)\]", "‖V*‖∞ ≤ R_max/(1 − γ)"),
        (r"\[Tv = \max_d \{r_d + \gamma P_d v\}\]", "T v = max_π (Π r + γΠ P v)"),
        (r"\[V_Q(s) = \max_a Q(s,a)\] \[V_Q \le V_{Q'}\]", "V(Q) ≤ V(Q')"),
        (r"\[(T^\pi)^m V \le T^m V\]", "(T^π)^m V ≤ T^m V"),
        (
            r"\[\mathcal{J}^\pi v = r^\pi + \gamma P^\pi v\] \[J^\pi v \le \mathcal{J} v\]",
            "T^π v ≤ T v",
        ),
        (r"\[V^*(x) \ge r(x,a)\]", "V*(x) ≥ r(x,a)"),
        (r"\[\|Tf - Tg\| \le |f(s,a) - g(s,a)|\]", "‖T f − T g‖∞ ≤ |f(s,a) − g(s,a)|"),
        (r"\[V^\pi_M \le V^\pi_{\widehat M}\]", "V^π ≤ V̂^π"),
        (r"\[v^*(s) \ge \lambda \sum_j p(j|s,a) + \lambda P(s|s,a)\]",
         "V*(s) ≥ γ ∑_{s'} P(s' | s,a) + γP(s | s,a)"),
        (r"\[V(s) \le \max_a r(s,a) + \gamma \langle P(s,a), V \rangle + 1\]",
         "V(s) ≤ max_a (r(s,a) + γ ⟨P(· | s,a), V⟩) + 1"),
        (r"\[q_\pi(s,a) = \sum_{s',r} p(s',r|s,a) [r + \gamma v_\pi(s')]\]",
         "Q^π(s,a) = ∑_{s'} P(s' | s,a)(r(s,a) + γV^π(s'))"),
        (r"\[q_\pi(s,a) = \mathbb{E}[R_{t+1} + \gamma v_\pi(S_{t+1}) \mid S_t = s, A_t = a]\]",
         "Q^π(s,a) = r(s,a) + γ ∑_{s'} P(s' | s,a) V^π(s')"),
        (r"\[1 + \gamma + \dots + \gamma^{k-1} \le \gamma + \gamma^2 + \cdots\]",
         "∑_{t=0}^{k−1} γ^t ≤ ∑_{t=0}^∞ γ^{t+1}"),
        (r"\[\sum_{t=H}^\infty \gamma^t \le \gamma^H\]", "∑_{t=H}^∞ γ^t ≤ γ^H"),
        (r"\[J_{\mu^{k+1}} \le T_\mu J_{\mu^k}\]", "V^{μ_{k+1}} ≤ T^μ V^{μ_k}"),
        (r"\[V = (I - \gamma P)^{-1} r\]", "V = (I − γΠ P)⁻¹ Π r"),
        (r"\[\gamma \mathbf{1} \le \mathbf{1}\]", "γ 𝟏_{S × A} ≤ 𝟏_{S × A}"),
        (r"\[f(b) \le \max_a f(a)\]", "f(b) ≤ max_a f(a)"),
        (r"\[g_\pi = V^* - V^\pi\] \[g_{\pi'} \ge g_{\pi^*}\]", "g(π') ≥ g(π*)"),
    ],
)  # fmt: skip
def test_variants_of_notation(text, reading):
    assert str(last(read(text)).term) == reading


def test_an_action_that_is_named_for_a_policy_is_that_policy():
    text = r"Let $a = \pi(s)$. So \[Q(s,a) = \mathbb{E}_{s' \sim P(s,a)} V(s')\]"
    assert "a" not in {variable.name for variable in last(read(text)).term.free}


def test_a_small_letter_is_not_its_capital():
    assert len(last(read(r"$v_\pi$ \[\|v - V\| = 0\]")).term.free) == 2


STEP = r"\[\|V - V^*\| \le \epsilon\]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rf"Suppose $TV \le V$. Then {STEP}", ["TV ≤ V"]),
        (rf"\begin{{lemma}}Suppose $TV \le V$.\end{{lemma}}\begin{{proof}}{STEP}", ["TV ≤ V"]),
        (rf"\begin{{lemma}}Suppose $TV \le V$.\end{{lemma}}\begin{{lemma}}{STEP}", []),
        (f"\\textbf{{Lemma 1.}} Suppose $TV \\le V$.\n\n\\textbf{{Lemma 2.}} {STEP}", []),
        (rf"Suppose $TV \le V$. \section{{Next}} {STEP}", []),
        (rf"Suppose $TV \le V$. Assume instead $TV \ge V$. Then {STEP}", ["TV ≥ V"]),
        (f"A vector is high if $TV \\le V$.\n\nNow. {STEP}", []),
        ("For $k = 0$ it is clear.\n\nSo \\[\\gamma^k \\le 1\\]", []),
        (r"Let $V_{k+1} = TV_k$. \section{B} Let $V_{k+1} = T^\pi V_k$. So \[V_k \le V^*\]",
         ["∀k: V_{k+1} = T^π V_k"]),
        (r"Let $c = 2$. \section{B} So \[c \le 3\]", []),
        (r"Let $\pi$ be greedy for $Q$. Then \[T^\pi Q = TQ\]", ["π ∈ greedy(Q)"]),
        (r"Put $\pi(s) = \arg\max_a Q(s,a)$. Then \[T^\pi Q = TQ\]", ["π ∈ greedy(Q)"]),
        (r"Fix $V_0 \in \mathbb{R}^S$, let $V_{k+1} = TV_k$ and set $V_0 = 0$. \[V_k \le V^*\]",
         ["∀k: V_{k+1} = TV_k", "V₀ = 0"]),
        (rf"Suppose $TV \le V$. One more step helps. {STEP}", ["TV ≤ V"]),
        (rf"Suppose $TV \le V$. Now drop that assumption. {STEP}", []),
        (rf"Suppose $\|V - TV\| \le \epsilon$. \section{{Next}} {STEP}", ["‖V − TV‖∞ ≤ ε"]),
        (rf"We want $\|V - TV\| \le \epsilon$. \section{{Next}} {STEP}", []),
        (rf"Suppose $\|V - TV\| \le \epsilon$. \section{{B}} Suppose $\|V\| \le \epsilon$. {STEP}",
         ["‖V‖∞ ≤ ε"]),
        (r"Let $\pi_{k+1}$ be greedy for $Q^{\pi_k}$. If $\pi_{k+1} = \pi_k$, \[V^{\pi_k} = V^*\]",
         ["∀k: π_{k+1} ∈ greedy(Q^{π_k})", "π_{k+1} = π_k"]),
        (r"Assume that for every $k \ge 0$, \[V_k \le V^*\] \section{B} So \[TV_k \le V^*\]",
         ["∀k: V_k ≤ V*"]),
        (r"Suppose that \[V^\pi = V^{\pi'}\] Then \[TV^\pi = TV^{\pi'}\]", ["V^π = V^{π'}"]),
        (r"Let $V_{k+1} = TV_k$. \section{A toy} There, \[V_k = \gamma^k\] So \[V_k \le V^*\]",
         ["∀k: V_{k+1} = TV_k"]),
        (r"Let $k = 0$. Then \[\gamma^k \le 1\]", ["k = 0"]),
        (r"For $k = 0$ it is clear. We go on. So \[\gamma^k \le 1\]", []),
        (r"Define \[g = V^\pi - V^*\] \section{B} So \[g \le 0\]", ["g = V^π − V*"]),
    ],
)  # fmt: skip
def test_hypotheses_in_force(text, expected):
    assert in_force(text) == expected


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (r"Take the maximum over $s$ to get \[\|V\| \le \|V'\|\]", "claim"),
        (r"Run enough sweeps to get \[\|V\| \le \|V'\|\]", "hypothesis"),
        (r"Then \[V = V'\] so that \[\|V\| \le \|V'\|\]", "claim"),
        (r"Choose $V$ so that \[\|V\| \le \|V'\|\]", "hypothesis"),
        (r"Moreover, with $P$ the kernel, \[\|PV\| \le \|V\|\]", "claim"),
        (r"We may take norms: \[\|V\| \le \|V'\|\]", "claim"),
        (r"This holds once \[n \ge 1/\epsilon\]", "hypothesis"),
        (r"\[w \equiv Q - Q^*\]", "definition"),
        (r"\[\pi_\alpha(a|s) = (1-\alpha) \pi(a|s) + \alpha \pi'(a|s)\]", "definition"),
        (r"\[TV \le V + \epsilon e\]", "hypothesis"),
        (r"They tell you that it is good: \[\|Q - Q^*\| \le \epsilon\]", "hypothesis"),
        (r"Let $k \ge 1/\epsilon$. Then \[\|Q_k - Q^*\| \le \epsilon\]", "claim"),
        (r"The iterates increase, and \[\|V_k\| \le \|V^*\|\]", "claim"),
        (r"Let $V_0 = 0$ and $V_{k+1} = TV_k$. So \[V_1(s) = \max_a r(s,a)\]", "claim"),
        (r"Let $V_{k+1} = TV_k$ and \[V_1(s) = \max_a r(s,a)\]", "definition"),
        (r"Let $\mu \in \Delta(S)$, \[(d^\pi)^\top = \mu^\top (I - \gamma P_\pi)^{-1}\]",
         "definition"),
    ],
)  # fmt: skip
def test_what_a_relation_is_for(text, role):
    assert last(read(text)).role == role


def test_a_fault_of_the_reader_costs_one_relation(monkeypatch):
    monkeypatch.setattr(
        "derivations.documents.interpreting.defined_by", lambda x: x.op is EQ and 1 / 0
    )
    broken, sound = read(r"\[w = Q\] \[Q \le TQ\]").lines
    assert (broken.role, sound.role) == ("unreadable", "claim")
    assert "internal error (ZeroDivisionError" in broken.message


def test_a_definition_may_follow_its_use():
    document = read(r"\[\|w\| \le 1\] where $w = Q - Q^*$.")
    assert [str(line.fact) for line in Context(document).hypotheses(document.lines[-1])] == [
        "w = Q − Q*"
    ]


@pytest.mark.parametrize(
    ("markup", "text", "counts"),
    [
        (
            "latex",
            "\\begin{lemma}\n% derive: given c > 1\n$c>0$\\end{lemma} $n>0$ \\begin{proof} $c>0$"
            "\\end{proof} $n>0$\n% derive: given n > 2\n$n>0$\n% derive: reset\n$n>0$",
            [1, 0, 1, 0, 1, 0],
        ),
        (
            "markdown",
            "::: {#lem-a}\n<!-- derive: given c > 1 -->\n$c>0$\n:::\n\n"
            "::: proof\n$c>0$\n:::\n$n>0$",
            [1, 1, 0],
        ),
    ],
)
def test_how_long_a_given_holds(markup, text, counts):
    assert [len(line.givens.facts) for line in read(text, markup).lines] == counts


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose that \[\|Q - Q'\| \le \epsilon\]",
        r"\[w = Q - Q^*\]",
        r"We want \[3\gamma^k \le \epsilon\]",
        r"Hence \[3\gamma^k \le \epsilon\]",
        r"With probability $1-\delta$, \[\|\hat r - r\| \le \sqrt{\log(4/\delta)/n}\]",
        r"So \[\|\hat r - r\| \le \sqrt{\log(4/\delta)/n}\]",
        r"In the corridor, \[V^*(s_3) = 4\gamma\]",
        r"Thus \[V^*(s) = 1/(1-\gamma)\]",
        r"Thus \[V^\pi(s) = r(s,a) + \gamma V^\pi(s')\]",
        r"Were both fixed points, \[\|Q - Q'\| \le \gamma \|Q - Q'\|\]",
        r"Act greedily. Then \[T^\pi Q = TQ\]",
        r"We minimise the expected cost. Then \[V^* \le V^\pi\]",
        r"It is tempting to conclude \[\|V^*\| \le R_{\max}\]",
        r"Hence \[\|V^*\| \le R_{\max}\] is false.",
        r"Sei $\pi$ gierig, wie wir es oben so oft schon gesehen haben. \[0 \le TQ \le T^\pi Q\]",
        r"The discount is one half. \[0 \le \gamma^n/(1-\gamma) = 2\gamma^n\]",
        r"True or false? For every policy we have \[\|V^\pi\| \ge \|Q^\pi\|\]",
        "Let $a = \\pi(s)$.\n\nSo \\[0 \\le Q^\\pi(s,a) = \\sum_{a'} \\pi(a'|s) Q^\\pi(s,a')\\]",
        r"So \[1/3 = 0.33\]",
        r"Let $\pi$ be soft. So \[0 \le V^\pi(s) \le \gamma Q^\pi(s,a) + V^\pi(s)/2\]",
        r"Nothing is discounted: \[Q^\pi = r + P V^\pi\]",
        r"So \[V^*(1) = 2 V^*(2)\]",
        r"For large enough values we get \[\log n + 2 \le n/2 \le n/\log n\]",
        r"Let $V \in \mathcal{F}$. Then \[0 \le \|V\| \le \|TV\|\]",
        r"Assume that the rewards are all equal. So \[V^\pi = V^* = TV^\pi\]",
        r"Then \[0 \le \|V^{\pi_k} - V^*\| \le \gamma^k \|V^{\pi_0} - V^*\|\]",
        r"Let $V_{k+1} = TV_k$. The loop halts. Thus \[TV_k = V_k = V^*\]",
        r"Put $w = 2\gamma \mathbf{1}_S$. So \[\sum_s w(s) V^*(s) = 27/2 + 9\]",
        r"Dividing, we must accept \[\gamma \ge 1\]",
        r"Let $V_0 = 0$, $V_{k+1} = \unknown V_k$. So \[0 \le \|V_k\| \le \|V^*\|\]",
        r"By iterating, \[0 \le \|V_{k+1} - V^*\| \le \gamma \|V_k - V^*\|\]",
    ],
)
def test_correct_text_that_is_false_out_of_context_is_never_condemned(text):
    assert doubt(text)


@pytest.mark.parametrize(
    "text",
    [
        r"For any $V$ and $V'$, \[\|TV - TV'\| \le \gamma^2 \|V - V'\|\]",
        r"With $\gamma < 1$, we have \[Q^\pi = r + P V^\pi\]",
        r"\begin{align}\|Q\| &\le \|Q - Q'\| + \|Q'\| \\ &= \|Q\| + 2\|Q'\|\end{align}",
        r"So \[4 + 0.9 \cdot 7.6 = 11.6\]",
        r"We use the elementary inequality $\log(1/\gamma) \le 1 - \gamma$.",
        r"It promises an error of \[\frac{9}{10 - 9} \cdot 2 = 8\]",
        r"The rewards are the same in both maxima, so \[\|TV - TV'\| \le \gamma^2 \|V - V'\|\]",
        r"Let $Q_{k+1} = TQ_k$. Then \[\|Q_k - Q^*\| \le \gamma^{k+1} \|Q_0 - Q^*\|\]",
    ],
)
def test_plain_mistakes_raise_no_doubt(text):
    assert doubt(text) is None
