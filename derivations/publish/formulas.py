"""Single formulas for someone else's document: bare, or as macros that take an id."""

from collections.abc import Sequence

from ..library import Result
from ..syntax import latex
from ..tactics.naming import replacement
from ..terms import Term, ops, substitute, unbind

_HEADER = r"""% From `derive notes --macros`. \input it after amsmath and amssymb.
% In math mode: \derivestatement{ID}, \derivegiven{ID} and \derivebound{ID}.
\providecommand{\deriveentry}[2]{\ifcsname derive-#1-#2\endcsname\csname derive-#1-#2\endcsname
  \else\PackageError{derive}{There is no #1 for #2}{`derive list` gives the ids.}\fi}
\providecommand{\derivestatement}[1]{\deriveentry{statement}{#1}}
\providecommand{\derivegiven}[1]{\deriveentry{given}{#1}}
\providecommand{\derivebound}[1]{\deriveentry{bound}{#1}}
"""


def bound_of(result: Result) -> Term | None:
    """The right side of the last relation, within any likely event, with its names written out."""
    claim = result.statement.claim
    while True:
        if claim.op is ops.GE and claim.args[0].op is ops.PROBABILITY:
            claim = unbind(claim.args[0].args[0], [claim])[1]
        elif claim.op is ops.FORALL:
            claim = unbind(claim.args[0], [claim])[1]
        elif claim.op in (ops.AND, ops.IFF, ops.IMPLIES):
            claim = claim.args[-1]
        else:
            break
    if claim.op not in ops.RELATIONS:
        return None
    bound = claim.args[1].args[0] if claim.args[1].op is ops.FILL else claim.args[1]
    for given in reversed(result.statement.given):
        for name, value in replacement(given).items():
            if all(variable.sort.is_scalar for variable in (name, *value.free)):
                bound = substitute(bound, {name: value})
    return bound


def macro_file(results: Sequence[Result]) -> str:
    lines = [_HEADER]
    for result in results:
        bound = bound_of(result)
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
