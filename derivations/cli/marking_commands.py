"""The commands that judge one answer and one written proof."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import click

import derivations

from ..marking.proofs import PROOF_TIMEOUT
from ..runtime.errors import UsageError
from ..runtime.files import read_input, reading
from .app import (
    ON_FORMULAS,
    STATUS,
    app,
    batch_option,
    given_option,
    json_option,
    print_batch,
    print_item,
    refuse_options,
    seed_option,
    timeout_option,
)

if TYPE_CHECKING:
    from ..marking.answers import Comparison
    from ..marking.proofs import Review


def _pair(arguments: Sequence[str], wanted: str) -> tuple[str, str]:
    refuse_options(arguments)
    if len(arguments) != 2:
        raise UsageError(f"give {wanted}, each formula in quotes, or --batch FILE")
    return arguments[0], arguments[1]


def _report(result: "Comparison | Review", json: bool) -> NoReturn:
    if json:
        print_item(result.as_dict(), result.seconds)
    else:
        print(result)
    sys.exit(STATUS[result.verdict])


def _text_of(file: str) -> str:
    with reading(file):
        return read_input(file).decode("utf-8-sig")


@app.command(context_settings=ON_FORMULAS)
@click.argument("texts", nargs=-1, metavar="EXPECTED ANSWER")
@given_option
@click.option("--tolerance", metavar="SHARE", help="Relative error to accept, such as 0.01.")
@json_option
@batch_option("expected", "answer")
@seed_option
@timeout_option()
def compare(
    texts: tuple[str, ...], given: tuple[str, ...], json: bool, batch: str | None, **options: Any
) -> None:
    """Judge an answer against a key.

    EXPECTED is the key, and ANSWER what the student wrote. It is equivalent, stronger, weaker or
    different.
    """
    if batch is None:
        expected, answer = _pair(texts, "the key and the answer")
        _report(derivations.compare(expected, answer, given, **options), json)
    if texts or given:
        raise UsageError("--batch goes with no key, answer or --given")
    print_batch("Comparing", derivations.compare_batch, batch, **options)


@app.command(context_settings=ON_FORMULAS)
@click.argument("texts", nargs=-1, metavar="CLAIM PROOF_FILE")
@given_option
@click.option(
    "--allow",
    multiple=True,
    metavar="ID",
    help="Let it use only these library results. Repeatable.",
)
@json_option
@batch_option("claim", "proof")
@seed_option
@timeout_option(PROOF_TIMEOUT)
def review(
    texts: tuple[str, ...], given: tuple[str, ...], json: bool, batch: str | None, **options: Any
) -> None:
    """Judge a written proof: complete, wrong, or with a gap.

    PROOF_FILE is prose with LaTeX, or - for stdin.
    """
    allow = options.pop("allow")
    options["allowed"] = [name for name in allow if name != "none"] if allow else None
    if batch is None:
        claim, file = _pair(texts, "the claim and the file of its proof")
        _report(derivations.review(claim, _text_of(file), given, **options), json)
    if texts or given:
        raise UsageError("--batch goes with no claim, file or --given")
    print_batch("Reviewing", derivations.review_batch, batch, **options)
