"""A confirmed counterexample as plain data, with its text, JSON and Python forms."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ..syntax import text
from ..terms import BOOL, Statement, Term, Var, ops, unbind
from ..terms.build import size
from ..terms.standard import STANDARD
from .exact import Evaluation, Law, Recurrence, Sequence, Unknown
from .exact.evaluation import PRECISION
from .exact.infinite import Plain
from .exact.inputs import as_ball
from .instances import ExactInstance
from .program import script

_LONGEST_PREFIX = 12
_LONGEST_FRACTION = 24  # characters; a longer one is shown as a decimal


@dataclass(frozen=True)
class Counterexample:
    """`values` and `sizes` are complete, and `Evaluation(values, sizes).breaks(statement)`.

    The other fields are for display. Rows over S×A come in the order (0,0), (0,1), …
    """

    statement: Statement
    values: dict[Var, Plain]
    sizes: dict[str, int]
    shown: dict[str, str]  # the quantities that matter
    failing: Term  # the part of the claim that is false or undefined
    left: str | None
    right: str | None
    undefined: str | None  # why the claim has no value, if that is its fault

    @property
    def outcome(self) -> str:
        if self.undefined is not None:
            return self.undefined
        part = "" if self.failing == self.statement.claim else f"in {text(self.failing)}, "
        if self.left is None:
            return f"{text(self.failing)} is false"
        return f"{part}the left side is {self.left}, the right side is {self.right}"

    def equations(self, unsaid: tuple[str, ...] = ()) -> list[str]:
        """The sizes of the sets that are not `unsaid`, and the quantities that matter."""
        sizes = [f"|{name}| = {size}" for name, size in self.sizes.items() if name not in unsaid]
        return sizes + [
            f"{name} ≈ {x[1:]}" if x[0] == "≈" else f"{name} {'~' if x[0] == '{' else '='} {x}"
            for name, x in self.shown.items()
        ]

    def law_of(self, variable: Var) -> str:
        return _law(self.values[variable])

    def __str__(self) -> str:
        listed = ", ".join(self.equations())
        return f"{listed}: {self.outcome}" if listed else self.outcome

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return {
            "sizes": self.sizes,
            "values": self.shown,
            "failing": text(self.failing),
            "left": self.left,
            "right": self.right,
            "undefined": self.undefined,
        }

    def python(self) -> str:
        """A program that evaluates the statement at this instance, and asserts that it fails."""
        return script(self.statement, self.values, self.sizes)


def describe(
    statement: Statement, instance: ExactInstance, idle: list[Var], steps: int
) -> Counterexample:
    evaluation = Evaluation(instance.values, instance.sizes, 2 * steps)
    failing, left, right, undefined = statement.claim, None, None, None
    outcome = evaluation(failing)
    if isinstance(outcome, Unknown):
        culprit = failing if outcome.culprit is None else outcome.culprit
        undefined = f"{text(culprit)} is undefined, as {outcome.reason}"
    else:
        while failing.op is ops.AND:
            failing = next(part for part in failing.args if evaluation(part) is False)
        if failing.op in ops.RELATIONS and failing.args[0].sort.shape is not None:
            left, right = _told_apart(*map(evaluation, failing.args))
    written = statement.claim.free.union(*(part.free for part in statement.given))
    order = list(STANDARD)
    variables = sorted(
        statement.free,
        key=lambda v: (order.index(v.name) if v.name in order else len(order), v.name),
    )
    shown = {
        text(variable): _value(instance.values[variable], variable, evaluation)
        for variable in variables
        if variable not in idle and (variable in written or instance.values[variable] != 1)
    }
    sizes = dict(sorted(instance.sizes.items(), key=lambda item: (item[0] != "S", item[0])))
    return Counterexample(statement, instance.values, sizes, shown, failing, left, right, undefined)


def _told_apart(left: Plain, right: Plain) -> tuple[str, str]:
    """Both sides, with as many digits as it takes to see that they differ."""
    for digits in (6, 12, 24, 70):
        if shown_number(left, digits, longest=0) != shown_number(right, digits, longest=0):
            break
    else:
        digits = 6
    return shown_number(left, digits), shown_number(right, digits)


def shown_number(value: Plain, digits: int = 6, longest: int = _LONGEST_FRACTION) -> str:
    if isinstance(value, list):
        return f"[{', '.join(shown_number(entry, digits, longest) for entry in value)}]"
    if isinstance(value, Term):
        return text(value)
    if not isinstance(value, arb):
        exact = Fraction(value)
        if exact.numerator.bit_length() + exact.denominator.bit_length() <= 3 * longest:
            return str(exact)
        with ctx.workprec(PRECISION):
            value = as_ball(exact)
    if value.rel_accuracy_bits() < 12:
        noise = value.rad() / 10**6  # a ball's radius is rounded up
        ends = (end if abs(end) > noise else arb(0) for end in (value.lower(), value.upper()))
        low, high = (end.str(4, radius=False) for end in ends)
        return f"between {low} and {high}"
    return f"≈{value.str(digits, radius=False)}"


def _first_values(prefix: tuple[Plain, ...]) -> str:
    shown = list(map(shown_number, prefix))
    if len(shown) > _LONGEST_PREFIX:
        shown[5:-1] = [f"{len(shown) - 6} more"]
    return "".join(f"{value}, " for value in shown)


def _law(law: Law) -> str:
    atoms = zip(law.values, law.weights, strict=True)
    return f"{{{', '.join(f'{x} with probability {p}' for x, p in atoms)}}}"


def _value(value: Plain, variable: Var, evaluation: Evaluation) -> str:
    if isinstance(value, Law):
        return _law(value)
    if isinstance(value, Recurrence):
        first = _first_values(value.prefix)
        return f"({first}then {text(unbind(value.rule)[1])})"
    if isinstance(value, Sequence):
        first, cycle = (
            _first_values(value.prefix),
            list(map(shown_number, value.cycle)),
        )
        if not value.modes:
            return f"({first}{', '.join(cycle * 2)}, …)"
        terms = [" and ".join(cycle) + " in turn" * (len(cycle) > 1)]
        for c, degree, base in value.modes:
            powers = (
                "·k" * (degree > 0) + f"^{degree}" * (degree > 1) + f"·({base})^k" * (base != 1)
            )
            terms.append((shown_number(c) + powers).removeprefix("1·"))
        formula = " + ".join(terms[terms[0] == "0" :]).replace("+ -", "- ")
        return f"({first}{'then ' * bool(first)}{formula} at each k)"
    if not isinstance(value, Term):
        return shown_number(value)
    if variable.sort.shape is not None:
        return shown_number(evaluation(variable))
    if variable.sort.parts[1:] == (BOOL,) and variable.sort.domain.is_index:
        holds: Plain = evaluation(variable)
        count: Plain = evaluation(size(variable.sort.domain))
        return f"[{', '.join(str(holds(index)).lower() for index in range(count))}]"
    return text(value)
