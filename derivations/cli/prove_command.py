"""The command that decides a statement."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..runtime.errors import UsageError
from .app import (
    ON_FORMULAS,
    PATH,
    STATUS,
    app,
    batch_option,
    given_option,
    json_option,
    mdp_options,
    notation_option,
    print_batch,
    print_item,
    refuse_options,
    seed_option,
    timeout_option,
)


def the_claim(arguments: Sequence[str]) -> str:
    refuse_options(arguments)
    for argument in arguments:
        if re.fullmatch("-[A-Za-z]", argument):  # an answer may be -x, but a claim cannot
            raise UsageError(f"there is no option {argument} (see --help)")
    if not arguments:
        raise UsageError("give a claim, or --batch FILE")
    if len(arguments) > 1:
        raise UsageError("put the claim in quotes, and each given after its own --given")
    return arguments[0]


@app.command(context_settings=ON_FORMULAS)
@click.argument("claim", nargs=-1, metavar="CLAIM")
@given_option
@json_option
@batch_option("claim")
@click.option(
    "--python", type=PATH, metavar="FILE", help="Write the counterexample, if any, as a program."
)
@notation_option
@seed_option
@timeout_option()
@mdp_options
def prove(
    claim: tuple[str, ...],
    given: tuple[str, ...],
    json: bool,
    batch: str | None,
    python: Path | None,
    **options: Any,
) -> None:
    """Prove a statement for every MDP, or find a counterexample.

    CLAIM is in LaTeX, plain text or Unicode, within quotes.
    """
    from ..api.proving import decide, in_own_mdp, prove_batch
    from ..runtime.files import check_writable
    from ..runtime.outputs import write_output
    from ..verdicts.verdict import in_every_form

    own = [options.pop(name) for name in ("mdp", "gamma", "r_max")]
    if batch is not None:
        if claim or given or python or own != [None] * 3:
            raise UsageError("--batch goes with no claim, --given, --python or --mdp")
        print_batch("Deciding", prove_batch, batch, **options)
        return
    question = the_claim(claim), given
    if python:
        check_writable(python)
    slack = in_own_mdp(question, own[0], own[1], own[2], options["seed"], options["notation"])
    (((text, record, program), seconds),) = decide([question], in_every_form, **options)
    if slack is not None:
        text, record = f"{text}\n  in your MDP: {slack}", record | {"in_mdp": slack.as_dict()}
    if json:
        print_item(record, seconds)
    else:
        print(text)
    if python and program:
        write_output(python, program.encode(), ".py")
    elif python:
        print(f"{python} was not written, as there is no counterexample", file=sys.stderr)
    sys.exit(STATUS[record["verdict"]])
