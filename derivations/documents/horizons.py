"""Where a document leaves the discounted setting, so that its values and operators are not ours."""

from __future__ import annotations

from .cues import words

_OTHER = (
    r"(?:finite|fixed)[ -]+horizons?|undiscounted|(?:not|no|without|never) discount\w*"
    r"|average[ -]+(?:rewards?|costs?)|stochastic shortest paths?"
)
_NAMED = words(_OTHER)
_SET_UP = words(
    rf"(?:consider|now|let|assume|suppose|fix|study|turn to|work (?:in|with)|given|throughout"
    rf"|in this (?:\w+ ){{0,2}}(?:section|lecture|note|chapter|problem|paper)s?|we (?:have|are in))"
    rf"\b[^.;]{{0,60}}?(?P<named>{_OTHER})"
    rf"|(?:returns?|rewards?|costs?|problem|MDP|setting) (?:is|are) (?:\w+ )?(?P<stated>{_OTHER})"
)
_DISCOUNTED = words(r"infinite[ -]+horizons?|(?<!not )discounted (?:MDPs?|setting|case|problems?)")


class HorizonTracker:
    """Follows the headings and sentences in order. `other` quotes what set another setting."""

    def __init__(self) -> None:
        self.other = ""
        self._outer: list[
            tuple[int, str]
        ] = []  # each open heading's level, and what held before it

    def heading(self, name: str, level: int) -> None:
        while self._outer and self._outer[-1][0] >= level:
            self.other = self._outer.pop()[1]
        self._outer.append((level, self.other))
        if found := _NAMED.search(name):
            self.other = found[0]
        elif _DISCOUNTED.search(name) or words("discount\\w*").search(name):
            self.other = ""

    def sentence(self, text: str) -> None:
        found, back = _SET_UP.search(text), _DISCOUNTED.search(text)
        if found and not back:
            self.other = found["named"] or found["stated"]
        elif back and not _NAMED.search(text):
            self.other = ""
