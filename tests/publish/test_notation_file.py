import pytest

from derivations import UsageError, show
from derivations.publish.relettering import remarks_on, with_macros
from derivations.syntax import Notation, Scope, latex
from derivations.syntax.notation_file import load_notation, symbol_macros
from derivations.syntax.printing import relettered, written_in

MINE = r"""version = 1
given = ['c > 0']
macros = "macros.tex"

[symbols]
T = '\mathcal{B}'
gamma = '\beta'

[aliases]
q = "Q"
"""


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(MINE.replace("\n", "\r\n").encode("utf-8-sig"))
    return path


def test_a_file_saved_on_windows(mine):
    loaded = load_notation(mine)
    assert Scope((), loaded.notation).read(r"\beta B q") == Scope().read(r"\gamma T Q")
    assert (loaded.given, loaded.macros) == (("c > 0",), (mine.with_name("macros.tex"),))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "version = 1"),
        ("version = 2", "has version 2"),
        ("version = 1\nsymbol = 3", "no setting symbol"),
        ("version = 1\nsymbols = 3", "must be a table"),
        ('version = 1\n[symbols]\ngamma = "\\beta"', "single quotes"),
        ('version = 1\n[symbols]\ngamma = "\\lambda"', "line 3.*single quotes"),
        ("version = 1\n[symbols]\nT = '\\input{x}'", "not a letter"),
        ("version = 1\n[symbols]\nT = 'B'\nQ = 'B'", "two meanings"),
        ("version = 1\n[symbols]\ngamma = 'delta'", "delta is a standard symbol"),
        ("version = 1\n[symbols]\ngiven = ['c > 0']", "must stand above"),
        ("version = 1\ngiven = ['c >']", "in given 1"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(UsageError, match=f"bad.toml: .*{message}"):
        load_notation(tmp_path / "bad.toml")


def test_typed_formulas_take_the_letters_and_words_do_not():
    with written_in(Notation({"T": "B", "gamma": r"\beta", "a": "u"})):
        typed = relettered(r"\hat T \gamma\max_a \text{a T} \Theta")
    assert typed == r"\hat {B} {\beta}\max_{u} \text{a T} \Theta"


def test_a_letter_that_the_author_takes_is_printed_as_another():
    notation = Notation({"gamma": r"\beta"}).with_room({"beta", "zeta"})
    assert latex(Scope([r"\beta > 0"]).read(r"\gamma \beta"), notation) == r"\beta \xi"


def test_the_reward_may_be_called_R():
    mine = Scope((), Notation({"r": "R"}))
    assert mine.read(r"R(s,a) \le R_{\max}") == Scope().read(r"r(s,a) \le R_{\max}")


def notation(tmp_path, entries):
    (tmp_path / "a.toml").write_text(f"version = 1\n{entries}")
    return load_notation(tmp_path / "a.toml").notation


@pytest.mark.parametrize(
    ("entry", "standard", "printed"),
    [
        (r"P = '\mathbb{P}'", "P V", r"\mathbb{P} V"),
        (r"Q_hat = '\widehat{Q}'", r"\hat Q^\pi - \hat r", r"\widehat Q^{\pi} - \hat r"),
        (r"hat = '\widehat'", r"\hat r", r"\widehat r"),
        (r"epsilon = '\varepsilon'", r"2\epsilon", r"2\varepsilon"),
        ("A = 'U'", r"|A| A^\pi", r"|U| A^{\pi}"),
        ("advantage = 'D'", r"|A| A^\pi", r"|A| D^{\pi}"),
    ],
)
def test_an_entry_is_printed_and_read_back(tmp_path, entry, standard, printed):
    mine, term = notation(tmp_path, f"[symbols]\n{entry}").with_room(), Scope().read(standard)
    assert latex(term, mine) == printed
    assert Scope((), mine).read(printed) == term


def test_the_advantage_keeps_its_letter_in_typed_formulas():
    with written_in(Notation({"A": "U", "Q_hat": r"\widehat{Q}"})):
        assert relettered(r"|A| A^\pi \hat Q \hat P") == r"|{U}| A^\pi \widehat Q \hat P"


@pytest.mark.parametrize("entries", [r"Q = '\widehat{Q}'", "eps = 'x'\nepsilon = 'y'"])
def test_an_entry_that_cannot_be_carried_out_is_refused(tmp_path, entries):
    with pytest.raises(UsageError, match=r"Q_hat|two letters"):
        notation(tmp_path, f"[symbols]\n{entries}")


def test_an_entry_for_no_letter_is_named():
    (remark,) = remarks_on(Notation({"Z": "Y", "gamma": "g"}), [], [])
    assert "entry for Z" in remark


def test_the_macros_of_a_host_are_taken_and_given_back(tmp_path):
    (tmp_path / "host.tex").write_text(r"\newcommand{\cS}{\mathcal S}\newcommand{\disc}{\gamma}")
    mine = notation(tmp_path, "macros = 'host.tex'\n[symbols]\nS = '\\cS'")
    printed = latex(Scope().read(r"\gamma |S|"), mine)
    assert with_macros(printed, symbol_macros([tmp_path / "host.tex"])) == r"\disc |\cS|"


def test_a_chain_shows_no_stand_in_whatever_is_renamed(tmp_path):
    notation(tmp_path, "[symbols]\nZ = 'Y'")
    assert show("bellman-contraction", notation=tmp_path / "a.toml") == show("bellman-contraction")
