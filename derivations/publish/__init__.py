"""Results written out for people: lecture notes, and one result in a terminal."""

from .commands import notes, show

__all__ = ["notes", "show"]
