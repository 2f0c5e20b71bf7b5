"""The command that inverts a bound."""

from typing import Annotated

import typer

import derivations

from ..options import TIMEOUT
from .app import STATUS, Given, Json, Seed, Timeout, command_on_formulas, print_json
from .proving import the_claim


@command_on_formulas
def solve(
    statement: Annotated[list[str], typer.Argument(metavar="STATEMENT", help="An inequality.")],
    symbol: Annotated[str, typer.Option("--for", metavar="SYMBOL", help="What to solve for.")],
    given: Given = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="X=NEW", help="Give the factor by which this change grows the bound."),
    ] = None,
    json: Json = False,
    seed: Seed = 0,
    timeout: Timeout = 3 * TIMEOUT,
) -> None:
    """Solve a bound for one of its symbols, with proof."""
    solution = derivations.solve(
        the_claim(statement), symbol, given or (), change or (), seed=seed, timeout=timeout
    )
    if json:
        print_json(solution.as_dict())
    else:
        print(solution)
    unanswered = change and solution.verdict == "proved" and solution.factor is None
    raise typer.Exit(STATUS["open" if unanswered else solution.verdict])
