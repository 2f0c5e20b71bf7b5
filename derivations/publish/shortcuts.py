"""Steps that are often written and are false. Each counterexample is computed when notes are."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from ..api.verification import Verification, VerificationError
from ..evidence import Evaluation, Law, Sequence, Unknown, refute
from ..evidence.exact.infinite import Plain
from ..library import result
from ..syntax import read
from ..terms import Statement, Term, Var
from ..terms.standard import STANDARD
from ..verdicts.prose import mdp_sizes
from ..verdicts.verdict import Printed
from .directives import givens
from .document import (
    Block,
    CheckerComment,
    Paragraph,
    ProblemBlock,
    Reference,
    Section,
    Words,
    joined,
    words,
)
from .statements import with_context

_COIN = Law((0, 1), (Fraction(1, 2), Fraction(1, 2)))
_DRAWS = r"X_i \in [0, 1] \text{ iid}"
_ERROR = r"|\frac{1}{N} \sum_{i=1}^N X_i - \mathbb{E}[X_1]|"
_ROW_IS_CLOSE = rf"\Pr(2 {_ERROR} \le 2 \sqrt{{2 \log(1/\delta)/N}})"


@dataclass(frozen=True)
class Shortcut:
    label: str
    title: str
    claim: str
    given: tuple[str, ...]
    moral: str
    correct: str  # the id of the result to use instead
    context: str = ""  # prose before the claim
    coins: tuple[dict[str, Plain], ...] = ()  # where the draws are fair coins: values to try


SHORTCUTS = (
    Shortcut(
        "hoeffding-direction",
        "Solving the tail bound the wrong way round",
        r"n \ge \frac{\log(2/\delta)}{2\epsilon^2}",
        (r"\delta \le 2 \exp(-2 n \epsilon^2)",),
        r"The premise bounds $n$ from above. It is the tail that must be at most $\delta$.",
        "hoeffding-sample-size",
    ),
    Shortcut(
        "log-ten-inside",
        r"A tenth of the risk adds $\log 10$ inside the logarithm",
        r"\log \frac{2}{\delta/10} = \log(\frac{2}{\delta} + \log 10)",
        (),
        r"The factor of 10 goes inside, which adds $\log 10$ outside.",
        "hoeffding-sample-size",
    ),
    Shortcut(
        "reward-term-log",
        "A spare factor pays for the second tail",
        rf"\Pr({_ERROR} \le 2 \sqrt{{\frac{{\log(1/\delta)}}{{2N}}}}) \ge 1 - \delta",
        (_DRAWS,),
        r"As $\delta$ nears 1 this width goes to 0. Two tails need $\log(2/\delta)$.",
        "hoeffding-sample-size.interval",
    ),
    Shortcut(
        "absorbed-constant",
        "Absorbing a term into the constant",
        rf"{_ROW_IS_CLOSE} \ge 1 - \delta",
        (_DRAWS,),
        r"Any other constant fails too, for $\delta$ still nearer 1. The constant 2 is right only "
        r"for small $\delta$, such as those up to $1/e$.",
        "l1-concentration.interval",
        r"The $\ell_1$ error of an empirical law on $d$ points is often bounded by "
        r"$c \sqrt{d \log(1/\delta)/N}$ for some constant $c$. Take the constant 2, and a law on "
        "the two points 0 and 1, whose error is twice that of the mean.",
        tuple({"N": 1, "delta": Fraction(tenths, 10)} for tenths in range(1, 10)),
    ),
    Shortcut(
        "union-bound-constants",
        "The union over pairs affects only constants",
        rf"{_ROW_IS_CLOSE}^{{|S||A|}} \ge 1 - \delta",
        (_DRAWS,),
        "A larger constant only calls for more actions: among enough rows, some row has all its "
        r"draws equal. The logarithm must be $\log(|S||A|/\delta)$.",
        "model-concentration",
        r"Keep $\log(1/\delta)$ in the bound $2 \sqrt{|S| \log(1/\delta)/N}$ on each row of "
        r"$\hat P$. With two states, and rows that are alike and sampled independently, the chance "
        "that all rows meet it is a power of the chance that one does.",
        tuple({"N": 9, "delta": Fraction(1, 3), "S": 2, "A": count} for count in range(1, 100)),
    ),
    Shortcut(
        "lim-for-limsup",
        "The errors have a limit",
        r"\lim_{k \to \infty} e_k \le \frac{\epsilon}{1 - \gamma}",
        (r"\forall k: 0 \le e_{k+1} \le \epsilon + \gamma e_k",),
        "Errors that are bounded may still swing for ever. Only the upper limit is sure to exist.",
        "fqi-limit",
    ),
    Shortcut(
        "iterates-bounded",
        "Fitted iterates are no larger than values",
        r"\|\hat Q_k\| \le \frac{R_{\max}}{1 - \gamma}",
        (r"\hat Q_0 = 0", r"\forall k: \|\hat Q_{k+1} - T \hat Q_k\| \le \epsilon"),
        "An error of fit acts like an extra reward, unless the iterates are clipped.",
        "iterate-bound",
    ),
    Shortcut(
        "q-gap-for-return",
        "The gap in action values bounds the loss",
        r"\|V^* - V^\pi\| \le \|Q^* - Q^\pi\|",
        (),
        "An action value fixes the first action, and so misses a mistake in the first step.",
        "greedy-suboptimality.b",
    ),
    Shortcut(
        "greedy-for-any-q",
        r"Every greedy policy loses at most $2\epsilon$",
        r"\|Q^* - Q^\pi\| \le 2 \epsilon",
        (r"\|Q - Q^*\| \le \epsilon", r"\pi \in \operatorname{greedy}(Q)"),
        "The policy can repeat its mistake at every step, which costs a factor of the horizon.",
        "greedy-loss",
    ),
    Shortcut(
        "hat-t-fixed-point",
        "All error comes from the transitions",
        r"\hat T \hat Q^* = \hat Q^*",
        (),
        r"The operator uses $\hat r$ and the values use $r$, so the error of the rewards stays.",
        "model-error.a-rewards",
    ),
    Shortcut(
        "shrinks-at-most",
        r"Discounting shrinks a vector by at most $\gamma^t$",
        r"\|(\gamma P^\pi)^t Q\| \ge \gamma^t \|Q\|",
        (),
        r"The vector shrinks to at most that share, and averaging can wipe it out.",
        "stochastic-nonexpansive",
    ),
    Shortcut(
        "sup-identity",
        "Maximising keeps distances",
        r"\|\max_a Q - \max_a Q'\| = \|Q - Q'\|",
        (),
        "A difference at an action that is not the best goes unseen. Only the inequality holds.",
        "sup-difference.actions",
    ),
    Shortcut(
        "sixteen-exactly",
        "Twice the horizon needs exactly 16 times the samples",
        r"(\frac{\gamma' (1 - \gamma)^2}{\gamma (1 - \gamma')^2})^2 = 16",
        (r"\gamma = 0.99", r"\gamma' = 0.995"),
        r"The factor is 16 only approximately, as the $\gamma$ in the numerator grows too.",
        "evaluation-error",
        r"The samples that suffice grow with the square of $\gamma/(1 - \gamma)^2$.",
    ),
)


@dataclass(frozen=True)
class Witness:
    values: dict[Var, Plain]
    sizes: dict[str, int]


def _candidates(shortcut: Shortcut, statement: Statement) -> Iterable[Witness]:
    for choice in shortcut.coins:
        values = {variable: choice.get(variable.name, _COIN) for variable in statement.free}
        yield Witness(values, {name: choice[name] for name in "SA" if name in choice})
    for effort in () if shortcut.coins else ("quick", "thorough"):
        if found := refute(statement, 0, effort).counterexample:
            yield Witness(found.values, found.sizes)


def witness(shortcut: Shortcut) -> Witness:
    """An instance that meets the hypotheses and breaks the claim, in exact arithmetic."""
    statement = read(shortcut.claim, shortcut.given)
    for found in _candidates(shortcut, statement):
        if Evaluation(found.values, found.sizes).breaks(statement):
            return found
    problem = "no counterexample to this shortcut was confirmed"
    raise VerificationError([Verification(shortcut.label, "failed", problems=(problem,))])


def _value(value: Plain) -> str:
    if isinstance(value, Sequence):
        return f"({', '.join(map(_value, (*value.prefix, *value.cycle * 2)))}, \\dots)"
    if isinstance(value, list):
        return _value(value[0]) if len(value) == 1 else f"({', '.join(map(_value, value))})"
    if isinstance(value, arb) or Fraction(value).denominator > 10_000:
        return f"{float(value):.4f}"
    return str(value)


def _number(value: Plain) -> Words:
    return words("about " * ("." in _value(value)), Printed(_value(value), _value(value)))


def _described(variable: Var, value: Plain) -> Words:
    if value == _COIN:
        return words("each draw is a fair coin, 0 or 1")
    if isinstance(value, Law):
        atoms = zip(value.values, value.weights, strict=True)
        return words(f"each draw is {' or '.join(f'{x} with probability {p}' for x, p in atoms)}")
    name = words(Var(variable.name))
    return words(name, " runs through " if isinstance(value, Sequence) else " is ", _number(value))


def _outcome(claim: Term, evaluation: Evaluation) -> Words:
    left, right = map(evaluation, claim.args)
    if isinstance(left, Unknown):
        return words(f"The left side is undefined, as {left.reason}.")
    return words(
        "Then the left side is ", _number(left), " and the right side ", _number(right), "."
    )


def _counterexample(statement: Statement, found: Witness) -> Words:
    """Transitions go without saying where there is one state, and a policy where one action."""
    idle = {"P", "P_hat"} if found.sizes.get("S") == 1 else set()
    idle |= {"pi"} if found.sizes.get("A") == 1 else set()
    named = statement.claim.free.union(*(given.free for given in statement.given))
    idle |= set() if STANDARD["R_max"] in named else {"R_max"}
    shown = sorted(statement.free, key=lambda v: (not v.sort.is_scalar, v.name))
    values = joined(_described(v, found.values[v]) for v in shown if v.name not in idle)
    sizes = mdp_sizes(found.sizes)
    opening = f"Take {sizes}, where " if sizes else "Take the case where "
    outcome = _outcome(statement.claim, Evaluation(found.values, found.sizes))
    return words(opening, values, ". ", outcome)


def _problem(shortcut: Shortcut) -> ProblemBlock:
    statement = read(shortcut.claim, shortcut.given)
    writer = with_context(statement)
    writer.begin("it does not follow that" if not writer.is_empty else "it is false that")
    writer.state(statement.claim, displayed=True)
    *hypotheses, claim = writer.finished()
    context = [Paragraph(words(shortcut.context))] * bool(shortcut.context)
    instead = Reference(shortcut.correct, result(shortcut.correct).title)
    answer = Paragraph(_counterexample(statement, witness(shortcut)))
    moral = Paragraph(words(shortcut.moral, " See ", instead, "."))
    question = (*givens(statement), *context, *hypotheses, CheckerComment("false"), claim)
    return ProblemBlock(
        "Shortcut",
        shortcut.label,
        words(shortcut.title),
        question,
        "Counterexample",
        (answer, moral),
    )


def shortcuts(ids: Collection[str]) -> Section:
    """Those whose correct form is among these results."""
    problems = [_problem(shortcut) for shortcut in SHORTCUTS if shortcut.correct in ids]
    introduction = words(
        "Each step below is easy to write, and false. Its counterexample was found by a search, "
        "and confirmed in exact or interval arithmetic. Matrices are listed row by row."
    )
    blocks: tuple[Block, ...] = (Paragraph(introduction), *problems) if problems else ()
    return Section("shortcuts", words("Shortcuts that are false"), blocks)
