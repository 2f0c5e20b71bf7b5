import pytest

from derivations import UsageError
from derivations.syntax import Notation, Scope, latex
from derivations.syntax.notation_file import load_notation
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
