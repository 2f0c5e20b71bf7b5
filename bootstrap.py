"""Set up a private environment in .venv, then run `derive` or the tests in it.

python bootstrap.py lectures               any arguments of `derive`
python bootstrap.py test                   and any arguments of pytest
python bootstrap.py test --quick           without the tests that are marked slow
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras):
    """Install the package, unless that was done with the same setup.cfg."""
    stamp, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "setup.cfg").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}, which takes a minute the first time.", file=sys.stderr)
    steps = [] if PYTHON.exists() and any(ENVIRONMENT.glob("installed*")) else [_new_environment()]
    install = ["install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    # pip compiles what it installs, except for an editable package.
    compile_sources = [PYTHON, "-m", "compileall", "-q", "derivations", "numeric_check"]
    for step in [*steps, [PYTHON, "-m", "pip", *install], compile_sources]:
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit("error: the set-up failed, for the reason given above")
    stamp.write_bytes(wanted)


def _new_environment():
    return [sys.executable, "-m", "venv", ENVIRONMENT]


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - this script may be started by any Python
        sys.exit("error: derive needs Python 3.11 or later")
    if arguments[:1] == ["test"]:
        set_up("[test]")
        options = ["-mnot slow" if option == "--quick" else option for option in arguments[1:]]
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *options], cwd=ROOT)
    set_up("")
    return subprocess.call([PYTHON, "-P", "-m", "derivations", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
