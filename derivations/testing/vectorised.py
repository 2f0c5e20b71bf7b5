"""Whether a function that takes arrays treats each entry as it treats a single number."""

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from .targets import called, signature_of

Arguments = Mapping[str, float]

_LENGTHS = (3, 7)  # two, since one may by chance be that of an array within the function
_TOLERANCE = 1e-6  # NumPy may round arrays and single numbers differently


def _gathers(function: Callable[..., object], arguments: Arguments) -> bool:
    """Whether it hands NumPy a list, as in `np.max([a, b])`, which only numbers can fill."""
    found = False

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal found
        within, caller = (
            bool(f and f.f_globals.get("__name__", "").startswith("numpy"))
            for f in (frame, frame.f_back)
        )
        if event == "call" and within and not caller and frame.f_code.co_argcount:
            found |= isinstance(frame.f_locals.get(frame.f_code.co_varnames[0]), list | tuple)

    profiler = sys.getprofile()
    if profiler is not None and not callable(profiler):  # one written in C cannot be put back
        return False
    sys.setprofile(watch)
    try:
        with suppress(Exception):
            called(function, arguments)
    finally:
        sys.setprofile(profiler)
    return found


def _difference(
    function: Callable[..., object],
    single: Callable[[Arguments], float | str],
    points: Sequence[Arguments],
    varied: Sequence[str],
    rtol: float,
) -> str | None:
    """Nothing, too, if the function refuses the arrays."""
    rows = [{**points[0], **{name: point[name] for name in varied}} for point in points]
    expected = [single(row) for row in rows]
    arrays = {name: [row[name] for row in rows] for name in varied}
    try:
        passed = {**points[0], **{name: np.array(x, float) for name, x in arrays.items()}}
        returned: Any = np.asarray(called(function, passed), float).squeeze()
    except Exception:
        return None
    if any(isinstance(value, str) for value in expected):
        return None
    if returned.shape in ((), (len(rows),)):
        wanted = np.array(expected)
        if np.allclose(returned, wanted, max(rtol, _TOLERANCE), 0, equal_nan=True):
            return None
    shown = ", ".join(f"{name}={arrays.get(name, value)}" for name, value in points[0].items())
    return f"({shown}) returns {returned.tolist()}, but entry by entry it gives {expected}"


def mixing(
    function: Callable[..., object],
    single: Callable[[Arguments], float | str],
    points: Sequence[Arguments],
    rtol: float,
) -> str | None:
    """A call in which entries affect each other. `single` gives the outcome at one point."""
    parameters = signature_of(function).parameters
    names = [n for n in points[0] if parameters[n].annotation not in (float, int, "float", "int")]
    spread = [points[at * len(points) // _LENGTHS[-1]] for at in range(_LENGTHS[-1])]
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for varied in dict.fromkeys([tuple(names), *((name,) for name in names)]) if names else ():
            found = [_difference(function, single, spread[:n], varied, rtol) for n in _LENGTHS]
            if all(found) and not _gathers(function, points[0]):
                return found[0]
    return None
