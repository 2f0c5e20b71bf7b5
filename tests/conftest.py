import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

# Property tests give the same examples in every run, however busy the machine is.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """No test reads or fills the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def derive(tmp_path):
    """Run the command in a new process, in an empty folder."""

    def run(*arguments, stdin=None, **environment):
        return subprocess.run(
            [sys.executable, "-P", "-m", "derivations", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | environment,
            timeout=900,
            check=False,
        )

    return run


@pytest.fixture
def pdflatex():
    program = shutil.which("pdflatex")
    if program is None:
        (pytest.fail if os.environ.get("DERIVE_REQUIRE_TEX") else pytest.skip)("needs pdflatex")
    return program
