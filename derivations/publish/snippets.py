"""Single formulas for someone else's document: bare, or as macros that take an id."""

from collections.abc import Sequence

from ..library import Result
from ..library.bounds import bound_of
from ..syntax import latex

_HEADER = r"""% From `derive notes --macros`. \input it after amsmath and amssymb.
% In math mode: \derivestatement{ID}, \derivegiven{ID} and \derivebound{ID}.
\providecommand{\deriveentry}[2]{\ifcsname derive-#1-#2\endcsname\csname derive-#1-#2\endcsname
  \else\PackageError{derive}{There is no #1 for #2}{`derive list` gives the ids.}\fi}
\providecommand{\derivestatement}[1]{\deriveentry{statement}{#1}}
\providecommand{\derivegiven}[1]{\deriveentry{given}{#1}}
\providecommand{\derivebound}[1]{\deriveentry{bound}{#1}}
"""


def macro_file(results: Sequence[Result]) -> str:
    lines = [_HEADER]
    for result in results:
        bound = bound_of(result.statement)
        entries = {
            "statement": latex(result.statement.claim),
            "given": r", \quad ".join(map(latex, result.statement.given)),
        } | ({} if bound is None else {"bound": latex(bound)})
        lines.append(f"% {result.name}: {'cited, not proved' if result.cited else 'proved'}")
        lines += [
            rf"\expandafter\def\csname derive-{kind}-{result.name}\endcsname{{{source}}}"
            for kind, source in entries.items()
        ]
    return "\n".join(lines) + "\n"
