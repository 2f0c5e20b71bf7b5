"""Algorithm boxes, printed by latexify-py from the functions in `numeric_check.algorithms`.

latexify-py does not install on every Python, so its output is shipped in boxes.json. After a change
to an algorithm, `write_boxes()` writes that file again.
"""

import json
import re
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path

from ..syntax import Notation, latex
from ..terms import Var
from .document import Words, words

FUNCTIONS = (
    "value_iteration", "policy_iteration", "model_based_evaluation", "model_based_planning",
    "fitted_q_iteration", "ucb",
)  # fmt: skip
_STATEMENT = re.compile(r"( *)\\(Function|For|State \\Return|State) ?(.*)")


def printed(function: Callable[..., object]) -> list[str]:
    """What latexify-py makes of the function, less its docstring."""
    import latexify

    source = latexify.get_latex(function, style=latexify.Style.ALGORITHMIC, use_math_symbols=False)
    return [line for line in source.splitlines()[1:-1] if r'$\textrm{"' not in line]


def all_printed() -> dict[str, list[str]]:
    from numeric_check import algorithms

    return {name: printed(getattr(algorithms, name)) for name in FUNCTIONS}


def shipped() -> dict[str, list[str]]:
    return json.loads(files(__package__).joinpath("boxes.json").read_text("utf-8"))


def _symbol(name: str) -> str:
    return latex(Var(name.replace("\\", "")), Notation())


def _tidied(source: str) -> str:
    """`mu_hat` as the symbol that it names, and a range as its members."""
    source = re.sub(r"\\mathrm\{([\w\\]+)\}", lambda found: _symbol(found[1]), source)
    source = source.replace(r" \mathopen{}\left( ", "(").replace(r" \mathclose{}\right)", ")")
    return re.sub(r"\\mathrm\{range\}\((\w)\)", r"\\{0, \\dots, \1 - 1\\}", source)


def _said(math: str, calls: Mapping[str, str]) -> str:
    """A line, or the call on its right, in the words that `calls` has for it."""
    name, _, call = math.partition(r" \gets ")
    if call in calls:
        return rf"${name} \gets {{}}${calls[call]}".replace("{}$$", "")
    return calls.get(math, f"${math}$")


def lines_of(source: list[str], calls: Mapping[str, str]) -> tuple[tuple[int, str, Words], ...]:
    """A line for which `calls` has no words at all only makes room in memory, and is left out."""
    lines, function = [], source[0].partition("{")[2].partition("}")[0].replace("\\", "")
    for line in source:
        if line.strip() in (r"\EndFunction", r"\EndFor"):
            continue
        found = _STATEMENT.fullmatch(line)
        if found is None:
            raise ValueError(f"an algorithm box has no form for {line.strip()}")
        indent, command, rest = found.groups()
        math = rest.split("$")[1]
        if command == "Function":
            keyword, math = "input", ", ".join(map(_symbol, math.split(", ")))
        else:
            keyword, math = {"For": "for", "State": ""}.get(command, "return"), _tidied(math)
        if said := calls.get(f"{function}: {keyword}", _said(math, calls)):
            lines.append((max(0, len(indent) // 4 - 2), keyword, words(said)))
    return tuple(lines)


def write_boxes() -> None:
    content = json.dumps(all_printed(), indent=2) + "\n"
    Path(__file__).with_name("boxes.json").write_text(content, "utf-8")
