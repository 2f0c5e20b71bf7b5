"""Algorithm boxes, printed by latexify-py from the functions in `numeric_check.algorithms`.

latexify-py does not install on every Python, so its output is shipped in boxes.json. After a change
to an algorithm, `write_boxes()` writes that file again.
"""

import json
import re
from collections.abc import Callable, Collection
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ..syntax import Notation, latex
from ..terms import Var
from .document import Algorithm, Words, words


class Box(NamedTuple):
    function: str
    before: str  # the id of the first result about it
    title: str
    caption: str


BOXES = (
    Box(
        "value_iteration",
        "value-iteration",
        "Value iteration",
        r"Here $M$ is the model, and $\mathrm{bellman}$ applies its operator $T$.",
    ),
    Box(
        "policy_iteration",
        "policy-iteration.step",
        "Policy iteration",
        r"Here $\mathrm{evaluate}$ solves the linear system for $Q^\pi$ in the model $M$.",
    ),
    Box(
        "model_based_evaluation",
        "evaluation-error",
        "Model-based evaluation",
        r"Here $\mathrm{estimate}$ makes $N$ draws at each pair from the generative model $M$. "
        r"The result is $\hat Q^\pi$.",
    ),
    Box(
        "model_based_planning",
        "optimal-q-error.sampled",
        "Model-based planning",
        r"Here $\mathrm{solve}$ gives the optimal action values of a model. The result is "
        r"$\hat\pi^\star$.",
    ),
    Box(
        "fitted_q_iteration",
        "error-recursion",
        "Fitted Q-iteration",
        r"The iterates, $\hat Q_k$ in the text, start from $Q_0$. The model at step $k$ is "
        r"estimated from the same data or from new, and $\mathrm{bellman}$ applies "
        r"its operator $\hat T$.",
    ),
    Box(
        "ucb",
        "ucb-regret.round",
        "UCB, or upper confidence bounds",
        r"In the bandit $B$, the vectors $n$ and $\hat\mu$ hold each arm's number of pulls and its "
        "average reward. An arm that has not been pulled has an infinite bound, and comes first.",
    ),
)
_STATEMENT = re.compile(r"( *)\\(Function|For|State \\Return|State) ?(.*)")


def printed(function: Callable[..., object]) -> list[str]:
    """What latexify-py makes of the function, less its docstring."""
    import latexify

    source = latexify.get_latex(function, style=latexify.Style.ALGORITHMIC, use_math_symbols=False)
    return [line for line in source.splitlines()[1:-1] if r'$\textrm{"' not in line]


def all_printed() -> dict[str, list[str]]:
    from numeric_check import algorithms

    return {box.function: printed(getattr(algorithms, box.function)) for box in BOXES}


def shipped() -> dict[str, list[str]]:
    return json.loads(files(__package__).joinpath("boxes.json").read_text("utf-8"))


def _symbol(name: str) -> str:
    return latex(Var(name.replace("\\", "")), Notation())


def _tidied(source: str) -> str:
    """`mu_hat` as the symbol that it names, and a range as its members."""
    source = re.sub(r"\\mathrm\{([\w\\]+)\}", lambda found: _symbol(found[1]), source)
    source = source.replace(r" \mathopen{}\left( ", "(").replace(r" \mathclose{}\right)", ")")
    return re.sub(r"\\mathrm\{range\}\((\w)\)", r"\\{0, \\dots, \1 - 1\\}", source)


def lines_of(source: list[str]) -> tuple[tuple[int, str, Words], ...]:
    lines = []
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
        lines.append((max(0, len(indent) // 4 - 2), keyword, words(f"${math}$")))
    return tuple(lines)


def boxes_for(ids: Collection[str]) -> list[Algorithm]:
    return [
        Algorithm(
            f"algorithm-{box.function.replace('_', '-')}",
            words(box.title),
            lines_of(shipped()[box.function]),
            words(box.caption),
        )
        for box in BOXES
        if box.before in ids
    ]


def write_boxes() -> None:
    content = json.dumps(all_printed(), indent=2) + "\n"
    Path(__file__).with_name("boxes.json").write_text(content, "utf-8")
