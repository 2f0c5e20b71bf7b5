"""What is not understood becomes an unknown, and nothing false is proved of it."""

import json

import pytest

import derivations
from derivations.documents.definitions import is_identity
from derivations.documents.slips import neighbours
from derivations.symbols import eq, s, s_prime
from derivations.terms import INTEGER, REAL, Var
from derivations.terms.sorts import sequence


@pytest.fixture
def findings(tmp_path):
    def check(text, **options):
        (tmp_path / "notes.tex").write_text(
            text if "$" in text or r"\[" in text else rf"So \[{text}\]"
        )
        return list(derivations.check(tmp_path / "notes.tex", timeout=120, **options))

    return check


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]",
        r"\mathbb{E}[X] = X",
        r"\mathbb{E}[\mathbb{E}[X \mid Y]^2] = \mathbb{E}[X]^2",
        r"\Pr(N_t = 0)^2 + \mathbb{E}_{x \sim \mu \mid N_t = 0}[x]"
        r" = \Pr(N_t = 0) + \mathbb{E}_{x \sim \mu \mid N_t = 0}[x]",
        r"\mathbb{E}_\pi[V^\pi(S_2) \mid S_0 = s, \dots, S_3 = s']"
        r" = \mathbb{E}_\pi[V^\pi(S_2) \mid S_0 = s, S_3 = s']",
        r"2 \nabla J = 0",
        r"\nabla_\gamma V^*(s) = 0",
        r"\nabla_a Q^\pi(s,a) = 0",
        r"\nabla^2 (f g) = f \nabla^2 g + g \nabla^2 f",
        r"\nabla (f g) = \nabla f \nabla g",
        r"\frac{\partial f}{\partial x} + 1 = \frac{f}{x} + 1",
        r"AB - BA = 0",
        r"\|M (u + v)\| = \|M u + M v\|",
        r"O(1/n) - O(1/n) = 0",
        r"(x \pm 1) - (x \pm 1) = 0",
        r"(x + \dots) - (x + \dots) = 0",
        r"\int f(x)^2 dx \le \left(\int |f(x)| dx\right)^2",
        r"p(x \mid y) \le 1",
        r"\sum_{s \in B} \pi(a \mid s) + 0 = \sum_{s} \pi(a \mid s)",
        r"\sum_{s' \in B} P(s' \mid s,a) = 1",
        r"(x \foo y) + 1 = (y \foo x) + 1",
        r"|V(s)| \le \|V\|_\mu",
        r"1 + \gamma + \dots + \gamma^k = \frac{1 - \gamma^k}{1 - \gamma}",
        r"Let $b = \arg\max_x f(x)$. Then \[\max_x f(x) - f(c) + f(b) = \min_x f(x)\]",
        r"Suppose that for all $k \ge 5$, $x_k \le 1$. \section{Next} Then \[x_0 - 1 \le 0\]",
    ],
)
def test_it_is_not_proved(findings, text):
    last = findings(text)[-1]
    assert last.verdict not in ("proved", "follows", "unreadable"), last.headline


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}[X + 2Y] = \mathbb{E}[X] + 2\mathbb{E}[Y]",
        r"\int (f(x) + g(x)) dx = \int f(x) dx + \int g(x) dx",
        r"\nabla_\theta \log p_\theta(x) = \frac{\nabla_\theta p_\theta(x)}{p_\theta(x)}",
        r"\|J(\pi) - \foo\| \le \|J(\pi) - x\| + \|x - \foo\|",
        r"\|u + v\|_\mu \le \|u\|_\mu + \|v\|_\mu",
        r"(I - \omega M) e = e - \omega M e",
        r"1 + \gamma + \dots + \gamma^{k-1} = \frac{1 - \gamma^k}{1 - \gamma}",
        r"\|Q(s,a) - \hat Q(s,a)\|_\infty = \max_{s,a} |\hat Q(s,a) - Q(s,a)|",
        r"V^\pi(s) = \mathbb{E}_{a \sim \pi(a|s)}[Q^\pi(s,a)]",
        r"V^*({\tt s}) = \max_{\tt a} Q^*({\tt s},{\tt a})",
        r"v_\pi(s) = \sum_{a} \pi(a|s) \sum_{s',r} p(s',r|s,a)[r + \gamma v_\pi(s')]",
        r"v_\pi(s) = \mathbb{E}_\pi[R_{t+1} + \gamma G_{t+1} \mid S_t = s]",
        r"\sum_{s'} \mathbb{1}[s' = s] V(s') = V(s)",
        r"\begin{cases} V(s) & \text{if } s = s' \\ 0 & \text{otherwise} \end{cases}"
        r" = \mathbb{1}[s = s'] V(s)",
        r"\binom{4}{2} = 3!",
        r"b_+ - b_- = -(b_- - b_+)",
        r"|x - y| \le |x| + |y",
        r"T(v + \epsilon \mathbf{1}) = Tv + \gamma \epsilon \mathbf{1}",
        r"Let $J(\pi) = \mathbb{E}_{s \sim d_0}[V^\pi(s)]$. Then \[J(\pi) \le J(\pi^*)\]",
        r"Let $B := T$. Then \[\|B V - B^\pi V^\pi\| \le \|TV - V^\pi\|\]",
    ],
)
def test_it_is_checked(findings, text):
    last = findings(text)[-1]
    assert last.verdict in ("proved", "follows"), last.headline


def test_a_counterexample_with_unknowns_refutes_nothing(findings):
    assert findings(r"J(\pi) - J(\pi') \le 2 D(\pi, \pi')")[-1].verdict == "open"


def test_a_proof_under_an_unnamed_law_says_that_it_is_for_finite_spaces(findings):
    (finding,) = findings(r"\mathbb{E}[X - Y] = \mathbb{E}[X] - \mathbb{E}[Y]")
    assert finding.headline == "it is proved on finite spaces"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"\gamma (J(\pi) - J(\pi')) = \gamma J(\pi) - J(\pi')", "one small change"),
        (r"2 F(s) = \sum_j P(j|s,a) F(s') + F(s)", "is free on one side only"),
        (r"c + \sum_y w(y) L(y) = c + L(y)", "the sum over y is gone"),
        (r"\mathbb{E}[X] + \sum_{y_1} F(y_1) = \mathbb{E}[X] + \sum_{y_2} F(y)", "terms are in y"),
        (r"P^\pi Q^\pi = P^\pi V^\pi", "do not fit"),
    ],
)
def test_a_slip_is_suspect_without_a_counterexample(findings, text, said):
    last = findings(text)[-1]
    assert last.verdict == "suspect"
    assert said in last.headline


def test_a_unit_vector_elsewhere_leaves_the_identity_alone(findings):
    text = r"""Write $I_{S \times A}(y)$ for a unit vector. \[ TV = TV \]
    \[ (I - \gamma P^\pi) (Q^* - Q^\pi) = (I - \gamma P^\pi) Q^* - r \]"""
    assert findings(text)[-1].verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Define the operator $I(V) = 2V$. So \[ \gamma I V = \gamma V \]",
        r"Write $I(t)$ for the inventory on day $t$. So \[ \gamma I \le \gamma \]",
        r"Write $I(V)$ for the interpolant. So \[ \|\gamma I V\| \le \gamma \|V\| \]",
    ],
)
def test_a_function_called_i_is_not_the_identity(findings, text):
    assert findings(text)[-1].verdict not in ("proved", "follows")


def test_a_slip_does_not_make_a_line_unreadable(findings):
    (finding,) = findings(r"With $\gamma$: \[q_*(s,a) = \sum_{s',r} p(s',r|s,a)[r + v_*(s')]\]")
    assert finding.verdict == "refuted"
    assert "γ" in finding.evidence.repair.claim.text


def test_the_help_gives_the_repair_and_offers_no_hypothesis_of_its_own(findings):
    text = r"Let $\pi$ be greedy for $f$. Then \[\|V^* - V^\pi\| \le \frac{\|f - Q^*\|}{1-\gamma}\]"
    (finding,) = findings(text)
    assert finding.verdict in ("refuted", "suspect")
    assert "2" in next(note for label, note in finding.notes() if label == "help")
    assert not finding.given


def test_a_hypothesis_is_offered_with_the_sentence_that_may_state_it(findings):
    (finding,) = findings(r"Act greedily on the table. Then \[T^\pi Q = TQ\]")
    assert (finding.verdict, finding.sentence) == ("needs-given", "Act greedily on the table")


def test_a_bound_with_some_probability_is_open(findings):
    text = r"With probability $1-\delta$, \[\|\hat r - r\| \le \frac{\log(1/\delta)}{n^2}\]"
    assert findings(text)[-1].verdict == "open"


def test_a_step_is_judged_once_and_the_cache_changes_no_verdict(findings, monkeypatch):
    text = (
        r"For any $V$, \begin{align} \|TV - V^*\| &= \|TV - TV^*\|"
        r" \\ &\le \gamma^3 \|V - V^*\| \end{align}"
    )
    fresh = [x.as_dict() | {"line": 0} for x in findings(text, cache=False)]
    findings(text)
    monkeypatch.setattr("derivations.documents.workers.shared_pool", None)
    assert [x.as_dict() | {"line": 0} for x in findings("\n" + text)] == fresh


def test_another_version_does_not_use_the_cache(findings, monkeypatch):
    findings(r"1 + 2 = 3")
    monkeypatch.setattr("derivations.documents.cache._program", lambda: b"another")
    monkeypatch.setattr("derivations.documents.workers.shared_pool", None)
    with pytest.raises(TypeError):
        findings(r"1 + 2 = 3")


def test_a_damaged_cache_is_no_error(findings, monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    (tmp_path / "steps.sqlite").write_text("not a database")
    assert findings(r"1 + 2 = 3")[0].verdict == "proved"


def test_read_shows_each_symbol_and_what_was_not_read(derive, tmp_path):
    (tmp_path / "a.md").write_text("$$\\|T x - v_\\pi\\| \\le c$$\n\n$$x = (y$$\n")
    shown = derive("read", "a.md").stdout
    assert "the Bellman operator (line 1)" in shown
    assert "not read: this bracket is never closed" in shown
    assert shown.endswith("2 relations: 1 read, 1 unreadable\n")
    records = map(json.loads, derive("read", "--json", "a.md").stdout.splitlines())
    assert [(x["line"], x["verdict"]) for x in records] == [(1, "read"), (3, "unreadable")]


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"q_*(s,a) = \sum_{s',r} p(s',r \mid s,a)[r + \gamma v_*(s')]", [], "proved"),
        (r"q_*(s,a) = \sum_{s',r} p(s',r \mid s,a)[r + v_*(s')]", [], "refuted"),
        (r"\|B^\pi V - B^\pi V'\| \le \gamma \|V - V'\|", ["B := T"], "proved"),
        (r"\mathbb{E}[X + Y] = \mathbb{E}[X] + \mathbb{E}[Y]", [], "proved"),
        (r"J(\pi) \le 1", [], "unreadable"),
    ],
)
def test_prove_reads_what_check_reads(claim, given, verdict):
    assert derivations.prove(claim, given, timeout=120).verdict == verdict


def test_compare_reads_what_check_reads():
    found = derivations.compare(r"1/(1-\gamma)", r"1 + \gamma + \gamma^2 + \cdots", timeout=120)
    assert found.verdict == "equivalent"


def test_a_state_is_never_to_be_declared_a_real():
    assert r"x \in S" in derivations.prove(r"V(x) \le c").message


@pytest.mark.parametrize(
    "text",
    [
        r"So \[V^\pi \le TV^\pi \le T^2 V^\pi \le \dots \le T^n V^\pi\]",
        r"So \[\gamma \|V_i - V_{i+1}\| + \gamma^2 \|V_i - V_{i+1}\| + \dots"
        r" = \frac{\gamma}{1-\gamma} \|V_i - V_{i+1}\|\]",
        r"Suppose that \[\|f(x) - f(y)\| \le L \|x - y\|, \forall x, y.\]"
        r" Then \[\|f(u) - f(w)\| \le L \|u - w\|\]",
    ],
)
def test_dots_and_general_hypotheses_carry_a_step(findings, text):
    assert findings(text)[-1].verdict in ("proved", "follows")


def test_suprema_over_policies_are_as_close_as_their_terms(findings):
    found = findings(
        r"Suppose you have already proven $\|Q^\pi - \hat Q^\pi\| \le \epsilon$ for every policy"
        r" $\pi$. Absorbing constants, \[\|\sup_\pi Q^\pi - \sup_\pi \hat Q^\pi\|"
        r" \le \sup_\pi \|Q^\pi - \hat Q^\pi\| \le \epsilon\]"
    )
    assert [finding.verdict for finding in found] == ["assumed", "proved", "follows"]


def test_a_bound_by_a_new_sequence_is_for_every_term(findings):
    found = findings(
        r"Assume $\|Q_{k+1} - TQ_k\| \le \epsilon_k$."
        r" Then \[\|Q_k - Q^*\| \le \epsilon_{k-1} + \gamma \|Q_{k-1} - Q^*\|\]"
    )
    assert found[-1].verdict == "follows"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a = \arg\max_b Q(s,b)$ and $V^*(B) \ge 0$. So \[V^*(A) = 1 + \gamma + \dots\]",
        r"Suppose $\pi$ stays, so $V^\pi(s) \ge 0$. Hence \[V^\pi(s) = \frac{\gamma}{1-\gamma}\]",
    ],
)
def test_the_values_of_an_example_are_not_refuted(findings, text):
    assert findings(text)[-1].verdict == "open"


def test_an_equation_between_states_has_no_slip_of_arithmetic():
    assert not list(neighbours(eq(s, s_prime)))


def test_a_lone_step_on_integrals_is_said_to_be_proved_on_finite_spaces():
    verdict = derivations.prove(r"\int (f(x) + g(x)) dx = \int f(x) dx + \int g(x) dx", timeout=120)
    assert (verdict.verdict, str(verdict).split("\n")[0][-16:]) == ("proved", "on finite spaces")
    assert "U+" not in verdict.reading.latex


def test_an_edit_that_makes_both_sides_of_a_bound_the_same_is_no_mend():
    x, k = Var("x", sequence(REAL)), Var("k", INTEGER)
    other = [each.claim for each in neighbours(x[k + 1] <= x[k]) if each.slip == "other"]
    assert other
    assert not any(map(is_identity, other))
