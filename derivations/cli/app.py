"""What all commands share: options, exit statuses, JSON lines and the progress bar."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from ..runtime.errors import UsageError
from ..runtime.options import TIMEOUT, Progress
from ..verdicts.prose import listed
from .endings import Commands, Status

T = TypeVar("T")
Decorator = Callable[[Callable[..., None]], Callable[..., None]]
PATH = click.Path(path_type=Path, readable=False)  # each command says why it cannot use a file


@click.group(cls=Commands, context_settings={"show_default": True})
@click.version_option(package_name="derive", message="derive %(version)s")
def app() -> None:
    """Prove, refute and typeset the derivations of reinforcement-learning theory."""


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def timeout_option(
    default: float | None = TIMEOUT, help: str = "Limit for each item."
) -> Decorator:
    return click.option("--timeout", type=float, default=default, metavar="SECONDS", help=help)


def output_option(help: str, metavar: str = "FILE") -> Decorator:
    return click.option("--output", "-o", type=PATH, required=True, metavar=metavar, help=help)


def batch_option(*fields: str) -> Decorator:
    help = f"JSON lines with {listed(['id', 'given', *fields])}; - for stdin."
    return click.option("--batch", metavar="FILE", help=help)


json_option = flag("--json", help="Print one JSON object a line.")
seed_option = click.option("--seed", default=0, metavar="N", help="Seed of the random instances.")
given_option = click.option(
    "--given",
    multiple=True,
    metavar="G",
    help="A declaration, definition or hypothesis. Repeatable.",
)
notation_option = click.option(
    "--notation", type=PATH, metavar="FILE", help="A TOML file with your own letters."
)


def mdp_options(command: Callable[..., None]) -> Callable[..., None]:
    own = "Your own MDP: an .npz file, or an id such as FrozenLake-v1."
    command = click.option("--r-max", type=float, metavar="X", help="Its bound on rewards.")(
        command
    )
    command = click.option("--gamma", type=float, metavar="X", help="Its discount.")(command)
    return click.option("--mdp", metavar="MDP", help=own)(command)


STATUS = {
    **dict.fromkeys(("proved", "equivalent", "complete"), Status.OK),
    **dict.fromkeys(("refuted", "different", "stronger", "weaker", "wrong", "gap"), Status.FALSE),
    "unreadable": Status.BAD_INPUT,
    **dict.fromkeys(("open", "ambiguous", "vacuous", "undecided"), Status.UNDECIDED),
}

# Unknown options are let through, and there are no short ones, so a formula may start with a minus.
ON_FORMULAS = {"ignore_unknown_options": True}


def refuse_options(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if re.fullmatch(r"--[a-z][a-z-]+(=.*)?", argument):
            raise UsageError(f"there is no option {argument} (see --help)")


def print_json(record: object) -> None:
    print(json.dumps(record), flush=True)


def print_item(record: dict[str, Any], seconds: float) -> None:
    """A single item, as a batch would print it."""
    print_json({"id": None, "verdict": record["verdict"], "seconds": round(seconds, 4)} | record)


@contextmanager
def progress_bar(activity: str) -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal. It is gone when the work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        activity,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(activity, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def with_progress(
    activity: str, function: Callable[..., T], *arguments: object, **options: object
) -> T:
    """A command's options are named as its function's are, so they are handed on as they come."""
    with progress_bar(activity) as progress:
        return function(*arguments, progress=progress, **options)


def print_batch(
    activity: str, function: Callable[..., Iterator[object]], file: str, **options: object
) -> None:
    with progress_bar(activity) as progress:
        for record in function(file, progress=progress, **options):
            print_json(record)
