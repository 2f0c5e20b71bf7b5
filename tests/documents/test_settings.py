"""A step is judged in the setting, and under the conditions, that its text gives it."""

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import app

BELLMAN = r"\[ Q^\pi = r + \gamma P V^\pi \]"
UNDISCOUNTED = r"We have \[ Q^\pi(s,a) = r(s,a) + \sum_{s'} P(s'|s,a) V^\pi(s') \]"


@pytest.fixture
def last(tmp_path):
    def check(text):
        (tmp_path / "notes.tex").write_text(text, "utf-8")
        return list(derivations.check(tmp_path / "notes.tex", timeout=120))[-1].verdict

    return check


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"So \[ Q^\pi_t(s,a) = r(s,a) + \gamma \sum_{s'} P(s'|s,a) V^\pi_t(s') \]", "open"),
        (r"So \[ Q^{\pi_t} = r + \gamma P V^{\pi_t} \]", "proved"),
        (BELLMAN + r"\section{Finite horizon}" + UNDISCOUNTED, "open"),
        (r"Consider a finite-horizon MDP. \section{Values} Then " + BELLMAN, "open"),
        (r"\section{Average reward} \subsection{Values} Then " + BELLMAN, "open"),
        (r"\section{Finite horizon} Text. \section{Values} Then " + BELLMAN, "proved"),
        ("Finite-horizon problems are for next week. Then " + BELLMAN, "proved"),
        (r"We get \[ \alpha_t^0 = 1 \]", "assumed"),
        (r"We get \[ \alpha_t^i \alpha_t^k = \alpha_t^{i+k} \]", "open"),
        (r"We get \[ \gamma^0 = 1 \]", "proved"),
    ],
)
def test_stages_and_labels_are_not_read_as_something_else(last, text, verdict):
    assert last(text) == verdict


@pytest.mark.parametrize(("aim", "verdict"), [("its reward", "open"), ("its cost", "proved")])
def test_a_minimum_means_costs_only_where_the_text_speaks_of_them(last, aim, verdict):
    text = rf"The agent optimises {aim}. So \[ V^*(s) = \min_a Q^*(s,a), \] and hence"
    assert last(text + r"\[ V^*(s) \le V^\pi(s). \]") == verdict


@pytest.mark.parametrize(
    ("between", "verdict"),
    [("then", "follows"), ("all is easy. Hence", "follows"), ("all is easy. In general,", "open")],
)
def test_a_condition_holds_for_what_its_sentence_concludes(last, between, verdict):
    text = rf"If $u(s) = 0$, {between} \[ u(s) + V(s) = V(s). \]"
    assert last(text) == verdict


def test_a_condition_does_not_reach_a_later_section(last):
    text = r"If $u(s) = 0$, all is easy. \section{Next} We have \[ u(s) + V(s) = V(s). \]"
    assert last(text) == "open"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\delta = r(s,a) + \gamma V(s') - V(s)$. Then \[ |\delta| = \delta \]",
        r"Put \[ \delta = R_{t+1} + \gamma V(S_{t+1}) - V(S_t). \] Then \[ |\delta| = \delta \]",
        r"Suppose that $-1 \le r \le 1$. Then \[ |r| = r \]",
        r"Let $0 \le \gamma \le 1$. Then \[ \gamma^2 < 1 \]",
        r"For every $t > 0$ we have \[ e^{-t^2} \le e^{-t}. \]",
    ],
)
def test_no_proof_rests_on_a_default_that_the_text_has_replaced(last, text):
    assert last(text) == ("refuted" if "e^" in text else "open")


def test_nothing_follows_from_one_of_two_readings(last):
    assert last(r"Suppose that $c \le 1/2 n$. Then \[ c \le 1 \]") == "open"


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_an_ambiguous_step_fails_only_a_strict_check(tmp_path, options, status):
    (tmp_path / "notes.tex").write_text(r"So \[ 0 \le 1/2 n \le 1 \]", "utf-8")
    result = CliRunner().invoke(app, ["check", str(tmp_path / "notes.tex"), *options])
    assert "1 proved, 0 follows, 0 assumed, 0 open, 1 ambiguous" in result.stdout
    assert result.exit_code == status


CONTRACTS = r" Then \[ \|TV - TV'\| \le \gamma \|V - V'\| \]"


@pytest.mark.parametrize(
    "text",
    [
        r"Here $\|\cdot\|$ is the Euclidean norm." + CONTRACTS,
        r"Let $\|V\| = \sum_s |V(s)|$." + CONTRACTS,
        r"Logarithms are to base 2. Then \[ \log(2n) = 1 + \log n \]",
        "The discount factor is one. Then " + BELLMAN,
        "We use normalised values. Then " + BELLMAN,
        r"Let $\hat Q^*$ be a neural network. Then \[ \hat Q^* \ge 0 \]",
        r"The reward is $r : S \times A \to \mathbb{R}$. Then \[ V^* \ge 0 \]",
        r"We minimise losses. Then \[ V^* \ge V^\pi \]",
        r"Let $t$ be any real number. Then \[ e^t \ge 1 \]",
        r"Let $\epsilon$ be Gaussian noise. Then \[ |\epsilon| = \epsilon \]",
        r"Let $k$ be the Lipschitz constant. Then \[ k \le k^2 \]",
    ],
)
def test_notation_to_which_the_prose_gives_another_meaning_is_not_judged_as_ours(last, text):
    assert last(text) == "open"


def test_the_usual_norm_comes_back_with_the_next_section(last):
    text = r"\section{One} Here $\|\cdot\|$ is the Euclidean norm. \section{Two}"
    assert last(text + CONTRACTS) == "proved"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (
            "Suppose $\\gamma = 1/2$. Then $1/(1-\\gamma) = 2$.\n\nAlso \\[ \\gamma \\le 1/2 \\]",
            "open",
        ),
        (r"Suppose $V \le V'$. Now let $V$ be arbitrary. Then \[ TV \le TV' \]", "open"),
        (r"Suppose $V \le V'$. For every state, \[ TV \le TV' \]", "follows"),
        (r"\item Suppose $V \le V'$. \item Show that \[ TV \le TV' \]", "open"),
        (r"We do not assume $\hat P = P$. We have \[ \hat Q^\pi = Q^\pi \]", "open"),
    ],
)
def test_a_supposition_ends_when_the_text_lets_it_go(last, text, verdict):
    assert last(text) == verdict


@pytest.mark.parametrize("space", [r"\;\;\;", "~~~~", r"\ \ \ ", r"\quad"])
def test_an_equation_number_is_no_factor(last, space):
    assert last(rf"So $$ 2\gamma = \gamma + \gamma {space} (2) $$") == "proved"


def test_values_that_discount_the_first_reward_are_not_ours(last):
    text = r"Rewards come late, so that $V^\pi = E[\sum_{t \ge 1} \gamma^t r_t]$. Then "
    assert last(text + r"\[ \|V^\pi\| \le \gamma R_{\max}/(1-\gamma) \]") == "open"
