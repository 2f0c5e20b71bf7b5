"""How a command ends. Status 1 is a verdict, so no accident may end with it."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NoReturn

import click

import derivations

from ..runtime.errors import FalseKeyError, UsageError, internal_error


class Status(IntEnum):
    OK = 0
    FALSE = 1
    BAD_INPUT = 2  # or any other error
    UNDECIDED = 3
    INTERRUPTED = 130  # these two are what a shell reports for SIGINT and SIGPIPE
    CLOSED_PIPE = 141


def _end(status: Status, complaint: str = "") -> NoReturn:
    for stream, text in ((sys.stdout, ""), (sys.stderr, complaint and f"error: {complaint}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:
            # Python would try again as it exits, and then change the status.
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


@contextmanager
def _clear_ending() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            print(end="", flush=True)  # a full disk may show only now
    except (click.ClickException, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        _end(Status.INTERRUPTED)
    except UsageError as error:
        _end(Status.FALSE if isinstance(error, FalseKeyError) else Status.BAD_INPUT, str(error))
    except OSError as error:
        if error.errno == errno.EPIPE:
            _end(Status.CLOSED_PIPE)
        subject = f"cannot use {error.filename}" if error.filename else "cannot write the output"
        _end(Status.BAD_INPUT, f"{subject}: {error.strerror or error}")
    except Exception as error:
        if isinstance(error, derivations.VerificationError):
            _end(Status.FALSE, str(error))
        _end(Status.BAD_INPUT, internal_error(error))


class Commands(click.Group):
    """Left to itself, Click ends with status 1 on Ctrl-C and on a closed pipe."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _clear_ending():
            return super().make_context(*arguments, **options)

    def invoke(self, context: click.Context) -> Any:
        with _clear_ending():
            return super().invoke(context)
