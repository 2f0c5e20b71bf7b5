"""The `derive` command: arguments and display. Each command imports what it needs when it runs."""

import atexit
import gc
import io
import sys

from . import (  # noqa: F401 - they add their commands
    check_command,
    homework_commands,
    library_commands,
    marking_commands,
    prove_command,
    solve_command,
)
from .app import app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no γ by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # What imports build stays to the end, and searching it for garbage adds a third to a start.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # On Windows, a claim with * or $ in it would be expanded like the name of a file.
    app(prog_name="derive", windows_expand_args=False)
