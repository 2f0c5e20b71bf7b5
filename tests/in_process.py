"""The command in this process, whose library and workers are warm already."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pytest

from derivations.cli import main


def run_derive(*arguments):
    out, err, command = io.StringIO(), io.StringIO(), ["derive", *map(str, arguments)]
    with (
        mock.patch.object(sys, "argv", command),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return subprocess.CompletedProcess(command, ending.value.code, out.getvalue(), err.getvalue())
