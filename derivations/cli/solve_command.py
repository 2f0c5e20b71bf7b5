"""The command that inverts a bound."""

import sys
from typing import Any

import click

import derivations

from ..runtime.options import TIMEOUT
from .app import (
    ON_FORMULAS,
    STATUS,
    app,
    given_option,
    json_option,
    print_json,
    seed_option,
    timeout_option,
)
from .prove_command import the_claim


@app.command(context_settings=ON_FORMULAS)
@click.argument("statement", nargs=-1, required=True, metavar="INEQUALITY")
@click.option("--for", "symbol", required=True, metavar="SYMBOL", help="What to solve for.")
@given_option
@click.option(
    "--change",
    multiple=True,
    metavar="X=NEW",
    help="Give the factor by which this grows the bound.",
)
@json_option
@seed_option
@timeout_option(3 * TIMEOUT)
def solve(statement: tuple[str, ...], json: bool, **options: Any) -> None:
    """Solve a bound for one of its symbols, with proof."""
    solution = derivations.solve(the_claim(statement), **options)
    if json:
        print_json(solution.as_dict())
    else:
        print(solution)
    unanswered = options["change"] and solution.verdict == "proved" and solution.factor is None
    sys.exit(STATUS["open" if unanswered else solution.verdict])
