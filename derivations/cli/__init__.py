"""The `derive` command: arguments and display. Each command imports what it needs when it runs."""

import io
import sys

from ..errors import UsageError
from ..verification import VerificationError
from . import checking, comparing, grading, library, proving, solving  # noqa: F401 - they add their commands
from .app import Status, app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no γ by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, a claim with * or $ in it would be expanded like the name of a file.
        app(prog_name="derive", windows_expand_args=False)
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Status.BAD_INPUT)
    except VerificationError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Status.FALSE)
