"""Results written out for people: lecture notes, a bare formula, and one result in a terminal."""

from .commands import formula, notes, show

__all__ = ["formula", "notes", "show"]
